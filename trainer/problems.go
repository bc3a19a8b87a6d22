package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"mathtree/dataset"
	"mathtree/internal/settings"
)

// Data is what the model was trained on, or an ensemble's first member.
func (s *Solver) Data() dataset.Config { return s.first().Config.Data }

// Rules names those of data.augment by which any member, or a model that it started from, had variants drawn.
func (s *Solver) Rules() (names []string) {
	for _, member := range s.models.Members {
		names = append(names, member.ParentRules...)
		shares, _ := member.Config.Data.Augment.Shares()
		for _, share := range shares {
			names = append(names, share.Rule)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Split loads the "train", "valid" or "test" part of that data.
func (s *Solver) Split(name string) ([]dataset.Problem, error) {
	if !slices.Contains([]string{"train", "valid", "test"}, name) {
		return nil, settings.Wrongf("there is no split %q; name train, valid or test", name)
	}
	splits, err := s.splitsOf(s.first())
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, dataset.ErrAbsent) {
		return nil, fmt.Errorf("%w; work in the folder that holds it, or name other problems with --data", err)
	} else if err != nil {
		return nil, err
	}
	problems := map[string][]dataset.Problem{"train": splits.Train, "valid": splits.Valid, "test": splits.Test}[name]
	if len(problems) == 0 {
		return nil, settings.Wrongf("this model's data has no %s part", name)
	}
	return problems, nil
}

// Read reads a file or a set with the given field names, and for the rest those of that data.
func (s *Solver) Read(path string, fields dataset.Fields) ([]dataset.Problem, dataset.Source, error) {
	own := s.Data()
	fields.ID, fields.Text = cmp.Or(fields.ID, own.Fields.ID), cmp.Or(fields.Text, own.Fields.Text)
	fields.Equation = cmp.Or(fields.Equation, own.Fields.Equation)
	fields.Answer = cmp.Or(fields.Answer, own.Fields.Answer)
	return dataset.Config{Fields: fields, Encoding: s.options.Encoding, DecimalMark: own.DecimalMark}.ReadFile(path)
}

// Reread cuts texts as the model does, or an ensemble's first member. [Solver.Evaluate] does so itself.
func (s *Solver) Reread(problems []dataset.Problem) []dataset.Problem {
	return s.first().Model.Reread(problems)
}
