package trainer

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
	"mathtree/trainer/internal/safewrite"
)

// A Destination is a file to write. It is refused, with an error that matches [ErrConfig], if it is an input or one of
// a run's own files, or a link to either. Without Force it is also refused if it holds anything that the same call
// could not have written.
type Destination struct {
	Path  string
	Force bool
}

// ForPredictions checks the destination before any work is done, and returns the function that writes there. The
// inputs are the checkpoints and files that the work reads. With an empty Path, nothing is written.
func (d Destination) ForPredictions(inputs ...string) (write func([]Outcome) error, _ error) {
	if d.Path == "" {
		return func([]Outcome) error { return nil }, nil
	}
	guard, kind := d.guard(inputs...), safewrite.Kind{Noun: "predictions that mathtree wrote", Recognises: holdsOutcomes}
	explain := func(err error) error {
		if err != nil {
			err = fmt.Errorf("cannot write the predictions: %w", err)
		}
		return err
	}
	_, err := guard.CheckWritable(d.Path, kind)
	return func(outcomes []Outcome) error {
		lines, err := rundir.Lines(outcomes)
		if err == nil {
			err = guard.Write(d.Path, kind, lines)
		}
		return explain(err)
	}, explain(err)
}

// guard protects the inputs, and the files that any checkpoint among them was trained from.
func (d Destination) guard(inputs ...string) safewrite.Guard {
	guard := safewrite.Guard{Inputs: slices.Clone(inputs), Force: d.Force}
	for _, input := range inputs {
		path := rundir.CheckpointAt(input)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // to open a pipe is to use it up
			continue
		}
		if file, err := checkpoint.Open(path); err == nil {
			for _, member := range file.Members {
				guard.Inputs = slices.AppendSeq(guard.Inputs, maps.Values(member.Config.Inputs()))
				guard.Inputs = append(guard.Inputs, filesIn(member.Config.Encoder.Pretrained.Model)...)
				guard.Hashes = slices.AppendSeq(guard.Hashes, maps.Values(member.Data))
			}
			file.Close()
		}
	}
	return guard
}

// filesIn is empty unless dir is a folder.
func filesIn(dir string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// holdsOutcomes demands of each line a few keys that every build has written, and none that a user has added.
func holdsOutcomes(file *os.File) bool {
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	for first := true; first || decoder.More(); first = false {
		var line struct {
			Outcome
			Tokens     json.RawMessage `json:"tokens"`
			Prefix     json.RawMessage `json:"prefix"`
			ExactMatch *bool           `json:"exact_match"`
		}
		if decoder.Decode(&line) != nil || line.Tokens == nil || line.Prefix == nil || line.ExactMatch == nil {
			return false
		}
	}
	return true
}
