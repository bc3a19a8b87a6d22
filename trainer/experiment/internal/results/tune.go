package results

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
)

// A Try is one choice of settings for a tuned row. It has no test score.
type Try struct {
	Settings []string `json:"settings"`
	// Validation is the accuracy there, as the mean over seeds, for each fold whose seeds are all finished.
	Validation map[int]float64 `json:"validation_by_fold"`
	ChosenFor  []int           `json:"chosen_for_folds"`
}

// choose takes for each fold the runs of the choice that validates best, the first on a tie, once all are finished.
// Each fold chooses alone, since its test problems are among those that the other folds validate on.
func choose(choices []*variant) *variant {
	planned := choices[0].Variant
	planned.Choice = nil
	tries, best := make([]Try, len(choices)), map[int]*variant{}
	for i, choice := range choices {
		tries[i] = Try{Settings: choice.Choice, Validation: choice.validation()}
	}
	for _, fold := range slices.Sorted(maps.Keys(tries[0].Validation)) {
		winner := 0
		for i, try := range tries {
			if accuracy, finished := try.Validation[fold]; !finished {
				winner = -1
				break
			} else if accuracy > tries[winner].Validation[fold] {
				winner = i
			}
		}
		if winner >= 0 {
			best[fold], tries[winner].ChosenFor = choices[winner], append(tries[winner].ChosenFor, fold)
		}
	}
	v := gather(planned, func(_ table.Cell, at place) (run, store.State, string) {
		if best[at.fold] == nil {
			return run{}, store.New, ""
		}
		return best[at.fold].runs[at], store.Finished, ""
	})
	v.tries, v.missing = tries, nil
	for _, choice := range choices {
		for _, m := range choice.missing {
			m.Variant = planned.Title()
			v.missing = append(v.missing, m)
		}
	}
	return v
}

func (v *variant) validation() map[int]float64 {
	byFold, means := map[int][]float64{}, map[int]float64{}
	for at, r := range v.runs {
		byFold[at.fold] = append(byFold[at.fold], *cmp.Or(r.Result.ValidAccuracy, new(0.0)))
	}
	for fold, accuracies := range byFold {
		if slices.Sort(accuracies); len(accuracies)*v.allFolds == len(v.Cells) {
			mean, _ := meanAndSD(accuracies)
			means[fold] = math.Round(mean*1e12) / 1e12 // or rounding would break a tie
		}
	}
	return means
}
