package results

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
)

// gatherEnsemble joins the members' runs at each seed and fold. Of a single member, it joins the seeds at each fold.
func gatherEnsemble(planned table.Variant, members []*variant, runs store.Store) *variant {
	first, seeds := members[0], 1
	planned.Cells = slices.Clone(first.Cells)
	if len(members) == 1 {
		planned.Cells, seeds = planned.Cells[:first.allFolds], len(first.Cells)/first.allFolds
	}
	for i := range planned.Cells {
		planned.Cells[i].Run = "the ensemble with " + planned.Cells[i].Run
	}
	return gather(planned, func(cell table.Cell, at place) (run, store.State, string) {
		var own []run
		for _, member := range members {
			for seed := range seeds {
				finished, found := member.runs[place{at.seed + seed, at.fold}]
				if !found {
					return run{}, store.New, ""
				}
				own = append(own, finished)
			}
		}
		joined, err := join(own, *planned.Ensemble, runs)
		if err != nil {
			return run{}, store.Failed, err.Error()
		}
		joined.cell = cell
		return joined, store.Finished, ""
	})
}

func membersOf(ensemble *variant, rows []*variant) (members []*variant) {
	for _, name := range ensemble.Ensemble.Members {
		if member := find(rows, name, ensemble.Value); member != nil {
			members = append(members, member)
		}
	}
	return members
}

func join(members []run, ensemble table.Ensemble, runs store.Store) (run, error) {
	joined := run{Record: store.Record{Hashes: members[0].Hashes}}
	joined.model.Options = trainer.EnsembleOptions{Device: members[0].model.Options.Device, Rule: ensemble.Rule}
	if ensemble.Threshold >= 0 {
		joined.model.Options.Threshold = &ensemble.Threshold
	}
	for _, member := range members {
		if !slices.EqualFunc(member.outcomes, members[0].outcomes, sameProblem) {
			return run{}, fmt.Errorf("%s and %s were scored on different problems", members[0].cell.Run, member.cell.Run)
		}
		joined.model.Runs = append(joined.model.Runs, member.model.Runs...)
		joined.ranked = joined.ranked || member.ranked
		joined.Starts, joined.StartsLost = append(joined.Starts, member.Starts...), joined.StartsLost || member.StartsLost
	}
	scored, err := runs.Score(joined.model, "")
	joined.outcomes, joined.threshold = withGold(scored.Outcomes), scored.Threshold
	joined.model.Options.Threshold = scored.Threshold // so that other tests need not choose it again
	return joined, err
}

// describeEnsemble says what a row joins, and how.
func (t *Tally) describeEnsemble(v *variant) string {
	var labels, thresholds []string
	for _, name := range v.Ensemble.Members {
		labels = append(labels, t.Rows[slices.IndexFunc(t.Rows, func(row Row) bool { return row.Name == name })].Label)
	}
	if len(labels) == 1 {
		labels[0] = "the seeds of " + labels[0]
	}
	text := fmt.Sprintf("%s joins %s, by the rule %q.", v.Title(), strings.Join(labels, " and "), v.Ensemble.Rule)
	for _, r := range v.counted() {
		if r.threshold != nil {
			thresholds = distinct(thresholds, fmt.Sprintf("%.3g", *r.threshold))
		}
	}
	if len(thresholds) == 0 {
		return text
	}
	text += " Retrieval answers above a similarity of " + strings.Join(thresholds, ", ")
	switch {
	case v.Ensemble.Threshold >= 0:
		return text + "."
	case t.Part == "valid":
		return text + ", chosen on these same problems, which flatters the figure."
	}
	return text + ", chosen on the validation part."
}
