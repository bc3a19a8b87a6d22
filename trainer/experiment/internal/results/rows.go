package results

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
	"mathtree/trainer/internal/config"
)

// gatherRows has a variant for each row at each value of the sweep. Ensembles and files draw on the others, and so come last.
func gatherRows(whole table.Table, runs store.Store) (rows []*variant, err error) {
	for planned := whole.Variants; len(planned) > 0; {
		var choices []*variant
		for first := planned[0]; len(planned) > 0 && planned[0].Name == first.Name && planned[0].Value == first.Value; planned = planned[1:] {
			choices = append(choices, gather(planned[0], func(cell table.Cell, _ place) (run, store.State, string) {
				return read(cell, runs.Run(cell.Run, whole.Part))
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
		var members []*variant
		for _, name := range row.Ensemble.Members {
			isMember := func(v *variant) bool { return v.Name == name && v.Value == row.Value && len(v.Cells) > 0 }
			if at := slices.IndexFunc(rows, isMember); at >= 0 {
				members = append(members, rows[at])
			}
		}
		if len(members) != len(row.Ensemble.Members) || len(members) == 0 {
			return nil, fmt.Errorf("the plan is damaged: it lacks the members of the row %s", row.Name)
		}
		rows[i] = gatherEnsemble(row.Variant, members, runs)
	}
	for i, row := range rows {
		if row.Predictions != "" {
			if rows[i], err = gatherFile(row, rows, whole.Part); err != nil {
				return nil, fmt.Errorf("the row %s: %w", row.Name, err)
			}
		}
	}
	return rows, nil
}

// reference is the row that v is set against, or else the first at its value of the sweep, among those that fit.
// It is nil if none does.
func reference(rows []*variant, v *variant, fits func(*variant) bool) (first *variant) {
	for _, other := range rows {
		if other.Value != v.Value || !fits(other) {
			continue
		} else if other.Name == v.Against {
			return other
		}
		first = cmp.Or(first, other)
	}
	return first
}

// hasProblems finds a row whose config says what it is scored on.
func (v *variant) hasProblems() bool {
	return v.Predictions == "" && len(v.Cells) > 0 && v.Cells[0].Config.Data.Split != ""
}

func failed(planned table.Variant, what string, err error) *variant {
	planned.Cells = []table.Cell{{Run: what}}
	return gather(planned, func(table.Cell, place) (run, store.State, string) { return run{}, store.Failed, err.Error() })
}

// gatherRun reads a run that was trained outside the table.
func gatherRun(planned table.Variant) *variant {
	dir := store.Run{Dir: planned.Run, Part: "test"}
	keys, err := dir.Config()
	if err != nil {
		return failed(planned, planned.Run, err)
	}
	planned.Cells = []table.Cell{{Run: planned.Run, Config: table.Config{Config: keys}}}
	return gather(planned, func(cell table.Cell, _ place) (run, store.State, string) { return read(cell, dir) })
}

// gatherFile marks a file of predictions on the problems of the row that it is set against, or else of the first.
// It is an error if those are no longer to be had.
func gatherFile(row *variant, rows []*variant, part string) (*variant, error) {
	planned, other := row.Variant, reference(rows, row, (*variant).hasProblems)
	if other == nil {
		return failed(planned, planned.Predictions, errors.New("no other row says which problems it answers")), nil
	}
	planned.Cells = slices.Clone(other.Cells[:other.allFolds])
	folds, err := other.problems(part)
	if err != nil {
		return nil, err
	}
	byFold, err := mark(trainer.PredictionFile(planned.File()), folds)
	if err != nil {
		return failed(planned, planned.Predictions, err), nil
	}
	return gather(planned, func(cell table.Cell, at place) (run, store.State, string) {
		return run{cell: cell, Record: store.Record{Outcomes: byFold[at.fold]}}, store.Finished, ""
	}), nil
}

// problems gives a part as the row's finished runs have it. It takes every fold, since a file may answer more of them
// than the table trains.
func (v *variant) problems(part string) (folds [][]dataset.Problem, _ error) {
	keys := v.Cells[0].Config.Config
	for keys.Data.Fold = range max(keys.Data.FoldCount(), 1) {
		load := func(keys config.Config) (*dataset.Splits, error) { return dataset.Load(keys.Data) }
		for at, r := range v.runs {
			if at.fold == keys.Data.Fold {
				load = r.model.Runs[0].Splits
			}
		}
		splits, err := load(keys)
		if err != nil {
			return nil, err
		}
		folds = append(folds, map[string][]dataset.Problem{"valid": splits.Valid, "test": splits.Test}[part])
	}
	return folds, nil
}

func mark(file trainer.PredictionFile, folds [][]dataset.Problem) (byFold [][]trainer.Outcome, _ error) {
	var all []dataset.Problem
	places, met := make([][]int, len(folds)), map[string]int{}
	for fold, problems := range folds {
		earlier := len(all)
		for _, problem := range problems {
			if at, found := met[problem.ID]; !found || at >= earlier { // folds share their problems if they are tested on one file
				met[problem.ID], all = len(all), append(all, problem)
			}
			places[fold] = append(places[fold], met[problem.ID])
		}
	}
	marking, err := file.Score(all)
	if err != nil {
		return nil, err
	}
	byFold = make([][]trainer.Outcome, len(folds))
	for fold := range folds {
		for _, at := range places[fold] {
			byFold[fold] = append(byFold[fold], marking.Outcomes[at])
		}
	}
	return byFold, nil
}
