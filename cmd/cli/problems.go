package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer"
)

// problemFlags choose the problems that a command scores.
type problemFlags struct {
	data, split string
	fields      dataset.Fields
}

func (f *problemFlags) add(command *cobra.Command, encoding *string) {
	command.Flags().StringVar(&f.data, "data", "", "score this `file` of problems, or a named set: its test part, or all its folds")
	addFieldFlags(command, &f.fields)
	addEncodingFlag(command, encoding)
}

func (f *problemFlags) addWithSplit(command *cobra.Command, encoding *string) {
	f.add(command, encoding)
	command.Flags().StringVar(&f.split, "split", "test", "train, valid or test")
	command.MarkFlagsMutuallyExclusive("data", "split")
}

func (f problemFlags) check() error {
	if f.data == "" && f.fields != (dataset.Fields{}) {
		return settings.Wrongf("names of fields have no effect on a split; add --data, or remove them")
	}
	return nil
}

type problemReader func(path string, fields dataset.Fields) ([]dataset.Problem, dataset.Source, error)

// readerOf is for a command that has no model, whose own fields would come first.
func readerOf(encoding, decimalMark string) problemReader {
	return func(path string, fields dataset.Fields) ([]dataset.Problem, dataset.Source, error) {
		return dataset.Config{Fields: fields, Encoding: encoding, DecimalMark: decimalMark}.ReadFile(path)
	}
}

// read downloads a set that is absent.
func (f problemFlags) read(ctx context.Context, read problemReader) ([]dataset.Problem, dataset.Source, error) {
	problems, source, err := read(f.data, f.fields)
	if errors.Is(err, dataset.ErrAbsent) {
		if err = fetch(ctx, f.data); err == nil {
			problems, source, err = read(f.data, f.fields)
		}
	}
	if err == nil {
		err = logSources(f.fields, source)
	}
	return problems, source, adviseFieldFlags(err)
}

// chosen are the problems to test a model on.
type chosen struct {
	problems []dataset.Problem
	name     string
	source   dataset.Source
	leftOut  int // the copies of what it trained on
}

func (f problemFlags) of(ctx context.Context, solver *trainer.Solver) (c chosen, err error) {
	var all []dataset.Problem
	if c.name = f.data; f.data != "" {
		all, c.source, err = f.read(ctx, solver.Read)
	} else {
		all, err = solver.Split(f.split)
		c.name, err = solver.Data().String()+" "+f.split, adviseFieldFlags(err)
	}
	if c.problems = all; err == nil && f.split != "train" {
		c.problems, err = solver.Unseen(all, f.data)
	}
	c.leftOut = len(all) - len(c.problems)
	return c, err
}

func addPredictionsFlag(command *cobra.Command, to *trainer.Destination) {
	command.Flags().StringVar(&to.Path, "predictions", "", "write a JSON line for each problem to this `file`")
	addForceFlag(command, &to.Force)
}
