package results

import (
	"fmt"
	"maps"
	"slices"

	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
)

func (v *variant) isRanked() bool {
	return slices.ContainsFunc(v.counted(), func(r run) bool { return r.ranked })
}

// searchPlainly scores ranked runs again if the table has published figures, since those are of a plain search.
func (t *Tally) searchPlainly(rows []*variant, runs store.Store) {
	cites := slices.ContainsFunc(rows, func(v *variant) bool { return v.Published != nil }) ||
		slices.ContainsFunc(t.table.Groups, func(g table.Group) bool { return len(g.Published) > 0 })
	if t.showsPlain = cites && slices.ContainsFunc(rows, (*variant).isRanked); !t.showsPlain {
		return
	}
	for _, v := range rows {
		var err error
		if v.plain, err = v.unranked(runs); err != nil {
			t.notPlain = append(t.notPlain, fmt.Sprintf("%s has no figure for a plain search: %v.", v.Title(), err))
		}
	}
}

func (v variant) unranked(runs store.Store) (*variant, error) {
	v.runs = maps.Clone(v.runs)
	for _, seed := range v.seeds {
		for _, fold := range v.folds {
			r := v.runs[place{seed, fold}]
			if !r.ranked {
				continue
			}
			r.model.Options.Plain = true
			scored, err := runs.Score(r.model, "")
			if err != nil {
				return nil, err
			}
			v.runs[place{seed, fold}] = run{outcomes: withGold(scored.Outcomes)}
		}
	}
	return &v, nil
}

// plainTrials is empty unless the table shows the plain search.
func (v *variant) plainTrials(seeds, folds []int) [][]outcome {
	if v.plain == nil {
		return nil
	}
	return v.plain.trials(seeds, folds)
}

// besidePublished is the score that a chart draws.
func (t *Tally) besidePublished(own, plain *Score) *Score {
	if t.showsPlain {
		return plain
	}
	return own
}

// plainly names such scores.
func (t *Tally) plainly(name string) string {
	if t.showsPlain {
		return name + ", plain search"
	}
	return name
}

func describeSearch(v *variant) string {
	keys := v.counted()[0].cell.Config
	switch {
	case !v.isRanked():
		return "plain"
	case v.Ensemble != nil || v.tries != nil && len(v.folds) > 1:
		return "favours round answers wherever its runs do"
	case keys.Ranker.Enabled:
		return fmt.Sprintf("a ranker weighs the beam's values, and round answers are favoured (search.prefer_round = %v)", keys.Search.PreferRound)
	}
	return fmt.Sprintf("favours round answers (search.prefer_round = %v)", keys.Search.PreferRound)
}
