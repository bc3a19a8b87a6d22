package tally

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
)

// gatherEnsemble joins the members' runs at each seed and fold. Of a single member, it joins the seeds at each fold.
func gatherEnsemble(planned table.Variant, members []*variant, part string, runs store.Store) (*variant, []Missing) {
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
		joined, err := join(own, *planned.Ensemble, part, runs)
		if err != nil {
			return run{}, store.Failed, err.Error()
		}
		joined.cell = cell
		return joined, store.Finished, ""
	})
}

func join(members []run, ensemble table.Ensemble, part string, runs store.Store) (run, error) {
	if len(members) == 1 {
		return run{Record: store.Record{Hashes: members[0].Hashes, Starts: members[0].Starts}, outcomes: members[0].outcomes}, nil
	}
	options, record := trainer.EnsembleOptions{Rule: ensemble.Rule}, store.Record{Hashes: members[0].Hashes}
	if ensemble.Threshold >= 0 {
		options.Threshold = &ensemble.Threshold
	}
	if members[0].cell.Config.Train.Device == "cpu" {
		options.Device = "cpu"
	}
	var folders []store.Run
	for _, member := range members {
		if !slices.EqualFunc(member.outcomes, members[0].outcomes, sameProblem) {
			return run{}, fmt.Errorf("%s and %s were scored on different problems", members[0].cell.Run, member.cell.Run)
		}
		folders = append(folders, runs.Run(member.cell.Run, part))
		record.Starts, record.StartsLost = append(record.Starts, member.Starts...), record.StartsLost || member.StartsLost
	}
	joined, err := runs.Join(folders, options)
	record.Outcomes = joined.Outcomes
	return run{Record: record, outcomes: withGold(record.Outcomes), threshold: joined.Threshold}, err
}

// describeEnsemble says what a row joins, and how.
func (t *Tally) describeEnsemble(v *variant) string {
	var labels, thresholds []string
	for _, at := range t.table.MembersOf(v.Variant) {
		labels = append(labels, t.table.Variants[at].Label)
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
