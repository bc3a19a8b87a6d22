package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mathtree/dataset"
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
		return usageError("names of fields have no effect on a split; add --data, or remove them")
	}
	return nil
}

type problemReader func(path string, fields dataset.Fields) ([]dataset.Problem, dataset.Source, error)

// readerOf is for a command that has no model, whose own fields would come first.
func readerOf(encoding string) problemReader {
	return func(path string, fields dataset.Fields) ([]dataset.Problem, dataset.Source, error) {
		return dataset.Config{Fields: fields, Encoding: encoding}.ReadFile(path)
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

// of gives the problems for a model, and their name.
func (f problemFlags) of(ctx context.Context, solver *trainer.Solver) (_ []dataset.Problem, name string, _ dataset.Source, _ error) {
	if f.data != "" {
		problems, source, err := f.read(ctx, solver.Read)
		return problems, f.data, source, err
	}
	problems, err := solver.Split(f.split)
	return problems, solver.DataName() + " " + f.split, dataset.Source{}, adviseFieldFlags(err)
}

func addPredictionsFlag(command *cobra.Command, to *trainer.Destination) {
	command.Flags().StringVar(&to.Path, "predictions", "", "write a JSON line for each problem to this `file`")
	addForceFlag(command, &to.Force)
}
