package store

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// A Run is a run folder, which need not exist yet, and the part of the data that a table scores it on.
type Run struct{ Dir, Part string }

// Run finds a run by its name.
func (s Store) Run(name, part string) Run { return Run{filepath.Join(s.Dir, name), part} }

// Path is where a file of the run is.
func (r Run) Path(name string) string { return filepath.Join(r.Dir, name) }

func (r Run) has(name string) bool { return rundir.Has(r.Dir, name) }

// predictions names the file that the table's figures come from.
func (r Run) predictions() string {
	if r.Part == "valid" {
		return rundir.ValidPredictions
	}
	return rundir.Predictions
}

// Config is what the run was trained with.
func (r Run) Config() (config.Config, error) { return config.Load(r.Path(rundir.Config), nil) }

// Inspect judges the records that the table's figures come from.
func (r Run) Inspect() rundir.Findings {
	if r.Part == "valid" {
		return rundir.Inspect(r.Dir, rundir.ValidPredictions)
	}
	return rundir.Inspect(r.Dir)
}

// Finished reports whether the run is trained and scored, and its records are whole.
func (r Run) Finished() bool { return r.Inspect().Finished() }

// EpochsDone counts the finished epochs.
func (r Run) EpochsDone() int {
	metrics, _ := os.ReadFile(r.Path(rundir.Metrics))
	return bytes.Count(metrics, []byte("\n"))
}

// A State is how far a run has come.
type State string

// The states of a run.
const (
	New      State = "new"
	Running  State = "running"
	Stopped  State = "stopped"
	Failed   State = "failed"
	Finished State = "finished"
)

// State also says why a run failed.
func (r Run) State() (_ State, failure string) {
	found := r.Inspect()
	reason, unfailed := os.ReadFile(r.Path(rundir.Failure))
	switch {
	case found.Finished():
		return Finished, ""
	case rundir.IsHeld(r.Dir, rundir.Claim) || rundir.IsHeld(r.Dir, rundir.Lock):
		return Running, ""
	case unfailed == nil:
		return Failed, strings.TrimSpace(string(reason))
	case found.HasResult && (r.Part != "valid" || r.has(rundir.ValidPredictions)):
		return Failed, fmt.Sprint(found.Damage, `; repeat the table's "mathtree reproduce" `,
			"to rebuild it from the run's checkpoints")
	case r.has(rundir.Meta):
		return Stopped, ""
	}
	return New, ""
}

// Claim reserves the run, or fails with [rundir.ErrLocked]. A worker inherits the claim, so that of a killed command
// can finish its save before another starts.
func (r Run) Claim() (*rundir.Folder, error) { return rundir.Hold(r.Dir, rundir.Claim) }

// A Record is what a finished run left.
type Record struct {
	Result   trainer.Result
	Outcomes []trainer.Outcome // on the run's Part
	Epochs   []checkpoint.Epoch
	rundir.Provenance
}

// Read reads a [Finished] run, and makes sure that it is the one that was asked for. An error gives the way on.
func (r Run) Read(asked config.Config) (record Record, _ error) {
	var err1, err2, err3 error
	record.Provenance, err1 = rundir.ReadProvenance(r.Dir)
	record.Epochs, err2 = rundir.ReadLines[checkpoint.Epoch](r.Path(rundir.Metrics))
	record.Outcomes, err3 = rundir.ReadLines[trainer.Outcome](r.Path(r.predictions()))
	err4 := rundir.ReadJSON(r.Path(rundir.Result), &record.Result)
	if err := cmp.Or(err1, r.checkConfig(asked), err2, err3, err4); err != nil {
		return record, r.BeyondRepair(err)
	}
	return record, nil
}

// BeyondRepair adds the way on to what is wrong with a run.
func (r Run) BeyondRepair(fault error) error {
	return fmt.Errorf("%w; move %s away to train it anew", fault, r.Dir)
}

// checkConfig catches a run that was trained further by hand, or named under other defaults.
func (r Run) checkConfig(asked config.Config) error {
	trained, err := r.Config()
	if err != nil {
		return err
	}
	if changes := differences(asked, trained); len(changes) > 0 {
		return fmt.Errorf("it was trained with %s = %s, not %s", changes[0].Key, changes[0].New, changes[0].Old)
	}
	return nil
}
