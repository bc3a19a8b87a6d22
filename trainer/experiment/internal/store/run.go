package store

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mathtree/trainer/internal/rundir"
)

// A Run is a run folder, which need not exist yet, and the part of the data that a table scores it on.
type Run struct{ Dir, Part string }

// Run finds a run by its name.
func (s Store) Run(name, part string) Run { return Run{filepath.Join(s.Dir, name), part} }

// Path is where a file of the run is.
func (r Run) Path(name string) string { return filepath.Join(r.Dir, name) }

func (r Run) has(name string) bool {
	_, err := os.Stat(r.Path(name))
	return err == nil
}

// predictions names the file that the table's figures come from.
func (r Run) predictions() string {
	if r.Part == "valid" {
		return rundir.ValidPredictions
	}
	return rundir.Predictions
}

// Audit says which file of a finished run is absent or damaged.
func (r Run) Audit() error {
	_, err := rundir.CheckSeal(r.Dir, r.predictions())
	return cmp.Or(rundir.Audit(r.Dir), err)
}

// Finished reports whether the run is trained and scored, and its records are whole.
func (r Run) Finished() bool { return r.has(rundir.Result) && r.Audit() == nil }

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
	if r.Finished() {
		return Finished, ""
	}
	if rundir.IsHeld(r.Dir, rundir.Claim) || rundir.IsHeld(r.Dir, rundir.Lock) {
		return Running, ""
	}
	if failure, err := os.ReadFile(r.Path(rundir.Failure)); err == nil {
		return Failed, strings.TrimSpace(string(failure))
	}
	if r.has(rundir.Result) && (r.Part != "valid" || r.has(rundir.ValidPredictions)) {
		return Failed, fmt.Sprint(r.Audit(), rebuild)
	}
	if r.has(rundir.Meta) {
		return Stopped, ""
	}
	return New, ""
}

const rebuild = `; repeat the table's "mathtree reproduce" to rebuild it from the run's checkpoints`

// Claim reserves the run, or fails with [folder.ErrLocked]. A worker inherits the claim, so that of a killed command
// can finish its save before another starts.
func (r Run) Claim() (*rundir.Folder, error) { return rundir.Hold(r.Dir, rundir.Claim) }
