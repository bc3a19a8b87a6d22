package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/internal/safewrite"
	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

const scoredFormat = 1

// A Model is the best checkpoint of a finished run, or those of several as an ensemble.
type Model struct {
	Runs    []Run
	Options trainer.EnsembleOptions
}

// Scored is what a model gives on some problems.
type Scored struct {
	Format    int               `json:"format"`
	Threshold *float64          `json:"threshold,omitempty"`       // of retrieval, in an ensemble
	LeftOut   *int              `json:"copies_left_out,omitempty"` // from a further test; nil where an earlier build kept them
	Outcomes  []trainer.Outcome `json:"outcomes"`
}

// Score solves a set or a file, or if data is empty, the runs' own part. The store keeps the result under a name that
// follows from the runs' predictions, so a run that is trained anew is scored anew.
func (s Store) Score(m Model, data string) (scored Scored, _ error) {
	var files []string
	key := fmt.Appendln(nil, m.Options.Rule, m.Runs[0].Part)
	if m.Options.Threshold != nil {
		key = fmt.Appendln(key, *m.Options.Threshold)
	}
	if m.Options.Plain {
		key = fmt.Appendln(key, "plain")
	}
	if dataset.IsSet(data) {
		key = fmt.Appendln(key, data)
	} else if data != "" {
		files = append(files, data)
	}
	for _, r := range m.Runs {
		files = append(files, r.Path(r.predictions()), r.Path(rundir.Metrics))
	}
	for _, path := range files {
		hash, err := hashOf(path)
		if err != nil {
			return scored, err
		}
		key = fmt.Appendln(key, hash)
	}
	path := filepath.Join(s.Dir, "scored", fmt.Sprintf("%.12x.json", sha256.Sum256(key)))
	var shown struct{ Outcomes []checkpoint.Prediction }
	if rundir.ReadVersioned(path, scoredFormat, &scored) == nil && rundir.ReadJSON(path, &shown) == nil &&
		m.stillHolds(data, shown.Outcomes, scored.LeftOut != nil) {
		return scored, nil
	}
	scored, err := m.score(data)
	if err == nil && os.MkdirAll(filepath.Dir(path), 0o777) == nil { // a read-only store is scored anew each time
		_ = safewrite.Write(path, func(file *os.File) error { return json.NewEncoder(file).Encode(scored) })
	}
	return scored, err
}

// read takes a further test as the runs took their own files.
func (m Model) read(data string) ([]dataset.Problem, config.Config, error) {
	c, err := m.Runs[0].Config()
	if err != nil {
		return nil, c, err
	}
	reader := dataset.Config{Fields: c.Data.Fields, Encoding: c.Data.Encoding, DecimalMark: c.Data.DecimalMark}
	problems, _, err := reader.ReadFile(data)
	return problems, c, err
}

// stillHolds is false if an earlier build read a further test otherwise, or counted copies of training problems in it.
func (m Model) stillHolds(data string, stored []checkpoint.Prediction, leftOutCopies bool) bool {
	if data == "" || dataset.IsSet(data) && leftOutCopies {
		return true
	}
	problems, c, err := m.read(data)
	switch {
	case err != nil:
		return true // no run is scored on a file that is now refused
	case !dataset.IsSet(data) && !checkpoint.ReadAlike(stored, problems):
		return false
	case leftOutCopies:
		return true
	}
	splits, err := m.Runs[0].Splits(c)
	if err != nil {
		return false
	}
	trainedOn := audit.Fingerprints{}.With(splits.Train)
	return !slices.ContainsFunc(problems, func(p dataset.Problem) bool { _, isCopy := trainedOn.Find(p); return isCopy })
}

func (m Model) open() (*trainer.Solver, error) {
	var dirs []string
	for _, r := range m.Runs {
		if r.OtherBuild() {
			return nil, fmt.Errorf("another build of your own model trained %s; see reproduce --redo and --trust", r.Dir)
		}
		dirs = append(dirs, r.Dir)
	}
	if len(dirs) > 1 {
		return trainer.Join(context.Background(), dirs, m.Options)
	}
	options := trainer.SolverOptions{Device: m.Options.Device}
	if m.Options.Plain {
		options.PreferRound = 1
	}
	return trainer.Open(dirs[0], options)
}

func (m Model) score(data string) (Scored, error) {
	solver, err := m.open()
	if err != nil {
		return Scored{}, err
	}
	defer solver.Close()
	scored := Scored{Format: scoredFormat}
	var all, problems []dataset.Problem
	if data == "" {
		problems, err = solver.Split(m.Runs[0].Part)
	} else if all, _, err = m.read(data); err == nil {
		problems, err = solver.Unseen(all, data)
		scored.LeftOut = new(len(all) - len(problems))
	}
	if err != nil {
		return Scored{}, err
	}
	evaluation, err := solver.Evaluate(context.Background(), problems)
	if err == nil && evaluation.Unscorable == evaluation.Total {
		err = fmt.Errorf("no record of %s has an answer and a text that can be read", data)
	}
	scored.Outcomes = evaluation.Outcomes
	if threshold, exists := solver.Threshold(); exists {
		scored.Threshold = &threshold
	}
	return scored, err
}
