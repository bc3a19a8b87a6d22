package tally

import (
	"errors"
	"fmt"
	"slices"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/folder"
)

// gatherRows has a variant for each row at each value of the sweep. Ensembles and files draw on the others, and so come last.
func (t *Tally) gatherRows(runs store.Store) (rows []*variant, _ error) {
	for planned := t.table.Variants; len(planned) > 0; {
		var choices []*variant
		for first := planned[0]; len(planned) > 0 && planned[0].Name == first.Name && planned[0].Value == first.Value; planned = planned[1:] {
			choices = append(choices, gather(planned[0], func(cell table.Cell, _ place) (run, store.State, string) {
				return read(cell, runs.Run(cell.Run, t.Part))
			}))
		}
		switch first := choices[0]; {
		case first.Choice != nil:
			rows = append(rows, choose(choices))
		case first.Run != "":
			rows = append(rows, gatherRun(first.Variant))
		default:
			rows = append(rows, first)
		}
	}
	for i, row := range rows {
		if row.Ensemble == nil {
			continue
		}
		members := membersOf(row, rows)
		if len(members) != len(row.Ensemble.Members) || len(members) == 0 {
			return nil, fmt.Errorf("the plan is damaged: it lacks the members of the row %s", row.Name)
		}
		rows[i] = gatherEnsemble(row.Variant, members, runs)
	}
	for i, row := range rows {
		if row.Predictions != "" {
			rows[i] = gatherFile(row.Variant, rows, t.Part)
		}
	}
	return rows, nil
}

func find(rows []*variant, name, value string) *variant {
	if at := slices.IndexFunc(rows, func(v *variant) bool { return v.Name == name && v.Value == value && len(v.Cells) > 0 }); at >= 0 {
		return rows[at]
	}
	return nil
}

func failed(planned table.Variant, what string, err error) *variant {
	planned.Cells = []table.Cell{{Run: what}}
	return gather(planned, func(table.Cell, place) (run, store.State, string) { return run{}, store.Failed, err.Error() })
}

// gatherRun reads a run that was trained outside the table.
func gatherRun(planned table.Variant) *variant {
	dir := store.Run{Dir: planned.Run, Part: "test"}
	keys, err := config.Load(dir.Path(folder.Config), nil)
	if err != nil {
		return failed(planned, planned.Run, err)
	}
	planned.Cells = []table.Cell{{Run: planned.Run, Config: table.Config{Config: keys}}}
	return gather(planned, func(cell table.Cell, _ place) (run, store.State, string) { return read(cell, dir) })
}

// gatherFile marks a file of predictions on the problems of the row that it is set against, or else of the first.
func gatherFile(planned table.Variant, rows []*variant, part string) *variant {
	hasProblems := func(v *variant) bool {
		return v != nil && v.Predictions == "" && v.Value == planned.Value && len(v.Cells) > 0 && v.Cells[0].Config.Data.Split != ""
	}
	candidates := append([]*variant{find(rows, planned.Against, planned.Value)}, rows...)
	at := slices.IndexFunc(candidates, hasProblems)
	if at < 0 {
		return failed(planned, planned.Predictions, errors.New("no other row says which problems it answers"))
	}
	planned.Cells = slices.Clone(candidates[at].Cells[:candidates[at].allFolds])
	byFold, answered, err := mark(planned.Predictions, planned.Cells[0].Config.Data, part)
	if err != nil {
		return failed(planned, planned.Predictions, err)
	}
	return gather(planned, func(cell table.Cell, at place) (run, store.State, string) {
		marked := run{cell: cell, outcomes: withGold(byFold[at.fold])}
		for _, o := range marked.outcomes {
			if !answered[o.ID] {
				marked.unanswered++
			}
		}
		return marked, store.Finished, ""
	})
}

// mark takes every fold, since a file may answer more of them than the table trains.
func mark(path string, data dataset.Config, part string) (byFold [][]trainer.Outcome, answered map[string]bool, _ error) {
	predictions, _, err := dataset.ReadPredictions(path, "", "")
	if err != nil {
		return nil, nil, err
	}
	answered = map[string]bool{}
	for _, p := range predictions {
		answered[p.ID] = true
	}
	var all []dataset.Problem
	folds, places := make([][]dataset.Problem, max(data.FoldCount(), 1)), map[string]int{}
	for data.Fold = range folds {
		splits, err := dataset.Load(data)
		if err != nil {
			return nil, nil, err
		}
		folds[data.Fold] = map[string][]dataset.Problem{"valid": splits.Valid, "test": splits.Test}[part]
		earlier := len(all)
		for _, problem := range folds[data.Fold] {
			if at, met := places[problem.ID]; !met || at >= earlier { // folds share their problems if they are tested on one file
				places[problem.ID], all = len(all), append(all, problem)
			}
		}
	}
	marking, err := trainer.Mark(all, path, predictions)
	if err != nil {
		return nil, nil, err
	}
	byFold = make([][]trainer.Outcome, len(folds))
	for fold, problems := range folds {
		for _, problem := range problems {
			byFold[fold] = append(byFold[fold], marking.Outcomes[places[problem.ID]])
		}
	}
	return byFold, answered, nil
}
