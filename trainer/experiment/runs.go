package experiment

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/settings"
	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// progress is how far a run has come.
type progress struct {
	Dir        string      `json:"dir"`
	State      store.State `json:"state"`
	Failure    string      `json:"failure,omitempty"`
	EpochsDone int         `json:"epochs_done"`
	Epochs     int         `json:"epochs"`
}

func progressOf(r store.Run, epochs int) progress {
	state, failure := r.State()
	return progress{r.Dir, state, failure, r.EpochsDone(), epochs}
}

func (p progress) epochs() report.Cell {
	return report.Text("Epochs", fmt.Sprintf("%d/%d", p.EpochsDone, p.Epochs))
}

type foundRun struct {
	progress
	ValidAccuracy    *float64 `json:"valid_accuracy"` // the best so far
	Accuracy         *float64 `json:"accuracy"`
	UnleakedAccuracy *float64 `json:"unleaked_accuracy"`
	// Keys has each key in which the runs differ, with this run's value as in TOML.
	Keys map[string]string `json:"keys"`

	keys *config.Config
}

// Runs lists the runs in a folder and below it.
func Runs(dir string) (Output, error) {
	runs := []*foundRun{}
	if err := filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if entry == nil { // the folder itself cannot be read
			return err
		} else if entry.Type().IsRegular() || !rundir.IsRun(path) {
			return nil
		}
		if runs = append(runs, readRun(filepath.Clean(path))); entry.IsDir() {
			return fs.SkipDir
		}
		return nil // a link to a run
	}); err != nil {
		return Output{}, fmt.Errorf("cannot list the runs: %w", err)
	}
	defaults, err := config.Load("", nil)
	if err != nil {
		return Output{}, err
	}
	varying := varyingKeys(runs)
	var table report.Table
	notes := []string{"A key in which the runs differ is left out where it has its default."}
	for _, r := range runs {
		var shown []string
		if r.keys != nil {
			for _, key := range varying {
				r.Keys[key] = settings.Value(*r.keys, key)
				if r.Keys[key] != settings.Value(defaults, key) {
					shown = append(shown, key+"="+r.Keys[key])
				}
			}
		}
		if r.Failure != "" {
			notes = append(notes, r.Dir+": "+r.Failure)
		}
		table = append(table, []report.Cell{
			report.Text("Run", r.Dir), report.Text("State", string(r.State)), r.epochs(),
			report.Percent("Validation (%)", r.ValidAccuracy), report.Percent("Test (%)", r.Accuracy),
			report.Percent("Leak-free (%)", r.UnleakedAccuracy), report.Text("Keys that differ", strings.Join(shown, " ")),
		})
	}
	document := report.Document{Title: "No runs in " + dir}
	if len(runs) > 0 {
		document = report.Document{Title: "Runs in " + dir, Sections: []report.Section{{Table: table, Notes: notes}}}
	}
	return Output{Text: document.String(), Data: map[string]any{"runs": runs}}, nil
}

func readRun(dir string) *foundRun {
	run := store.Run{Dir: dir, Part: "test"}
	listed := &foundRun{progress: progressOf(run, 0), Keys: map[string]string{}}
	if keys, err := run.Config(); err == nil {
		listed.keys, listed.Epochs = &keys, keys.Train.Epochs
	} else if listed.Failure == "" {
		listed.Failure = err.Error()
	}
	epochs, _ := rundir.ReadLines[checkpoint.Epoch](run.Path(rundir.Metrics)) // the state tells of damage
	for _, epoch := range epochs {
		if epoch.Best {
			listed.ValidAccuracy = epoch.ValidAccuracy
		}
	}
	var result trainer.Result
	if listed.State == store.Finished && rundir.ReadJSON(run.Path(rundir.Result), &result) == nil && result.Total > 0 {
		listed.Accuracy = &result.Accuracy
		outcomes, _ := rundir.ReadLines[trainer.Outcome](run.Path(rundir.Predictions)) // which older runs have too
		if leaks := trainer.LeaksAmong(outcomes); leaks != nil {
			listed.UnleakedAccuracy = leaks.UnleakedAccuracy
		}
	}
	return listed
}

// varyingKeys leaves out those that say where a run trained.
func varyingKeys(runs []*foundRun) (keys []string) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *foundRun) bool { return r.keys == nil })
	for _, r := range runs {
		for _, d := range settings.Diff(*runs[0].keys, *r.keys) {
			if !slices.Contains(keys, d.Key) && !slices.Contains(config.MachineKeys, d.Key) {
				keys = append(keys, d.Key)
			}
		}
	}
	return slices.Sorted(slices.Values(keys))
}
