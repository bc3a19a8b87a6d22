package cli

import (
	"context"
	"errors"
	"slices"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer"
)

// problemFlags choose the problems that a command works on.
type problemFlags struct {
	data, part string
	reading    dataset.Config
}

func (c command) dataFlags(f *problemFlags) {
	c.Flags().StringVar(&f.data, "data", "", "score this `file` of problems, or a named set: its test part, or all its folds")
	c.readingFlags(&f.reading)
}

func (f problemFlags) check() error {
	if f.data == "" && f.reading.Fields != (dataset.Fields{}) {
		return settings.Wrongf("names of fields have no effect on a run's own parts; add --data, or remove them")
	}
	return nil
}

type problemReader func(path string) ([]dataset.Problem, dataset.Source, error)

// read downloads a set that is absent.
func (f problemFlags) read(ctx context.Context, read problemReader) ([]dataset.Problem, dataset.Source, error) {
	problems, source, err := read(f.data)
	if errors.Is(err, dataset.ErrAbsent) {
		if err = fetch(ctx, f.data); err == nil {
			problems, source, err = read(f.data)
		}
	}
	if err == nil {
		err = logSources(f.reading.Fields, source)
	}
	return problems, source, err
}

// testProblems are those to test a model on.
type testProblems struct {
	problems []dataset.Problem
	name     string
	source   dataset.Source
	leftOut  int  // the copies of what it trained on
	named    bool // they are of a named set
}

func (f problemFlags) of(ctx context.Context, solver *trainer.Solver) (t testProblems, err error) {
	var all []dataset.Problem
	if f.data != "" {
		t.name, t.named = f.data, dataset.IsSet(f.data)
		all, t.source, err = f.read(ctx, func(path string) ([]dataset.Problem, dataset.Source, error) {
			return solver.Read(path, f.reading.Fields)
		})
	} else {
		t.name, t.named = solver.Data().String()+" "+f.part, !solver.Data().HasOwnFiles()
		all, err = solver.Split(f.part)
	}
	if t.problems = all; err == nil && f.part != "train" {
		t.problems, err = solver.Unseen(all, f.data)
	}
	t.leftOut = len(all) - len(t.problems)
	return t, err
}

// logSources says how files were read. It refuses a field that was asked for, unless one of the files has it.
func logSources(asked dataset.Fields, sources ...dataset.Source) error {
	sources = slices.DeleteFunc(sources, func(s dataset.Source) bool { return s.Path == "" })
	if len(sources) == 0 && asked != (dataset.Fields{}) {
		return settings.Wrongf("names of fields have no effect on a named set; remove them")
	}
	for _, one := range []dataset.Fields{{Text: asked.Text}, {Equation: asked.Equation}, {Answer: asked.Answer}, {ID: asked.ID}} {
		if len(sources) > 0 && !slices.ContainsFunc(sources, func(s dataset.Source) bool { return s.Require(one) == nil }) {
			return sources[0].Require(one)
		}
	}
	for _, source := range sources {
		stderr.log.Info().Msg(source.String())
	}
	return nil
}
