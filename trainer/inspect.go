package trainer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

// findings are all that a start knows of the work before it.
type findings struct {
	rundir.Findings
	dir        string
	result     Result // zero unless it is whole
	last, best find
	shelved    []find                   // read only if best.pt is not the best of last.pt's epochs
	logged     map[int]checkpoint.Epoch // read only if last.pt is lost
}

// A find is a checkpoint of the run's folder.
type find struct {
	*checkpoint.Header
	name string
	loss error // why there is no header
}

// isOf reports whether a checkpoint was saved at the end of the last of these epochs. Their times tell runs apart.
func (f find) isOf(epochs []checkpoint.Epoch) bool {
	return f.Header != nil && reflect.DeepEqual(f.Position.Epochs, epochs)
}

func inspect(dir string) (findings, error) {
	f := findings{Findings: rundir.Inspect(dir), dir: dir}
	if f.ResultDamage == nil && rundir.ReadJSON(filepath.Join(dir, rundir.Result), &f.result) != nil {
		f.result = Result{}
	}
	var err1, err2 error
	f.last, err1 = findCheckpoint(dir, rundir.Last)
	f.best, err2 = findCheckpoint(dir, rundir.Best)
	if f.last.Header == nil {
		f.logged = loggedEpochs(dir)
	} else if !f.best.isOf(untilBest(f.last.Position.Epochs)) {
		names, _ := fs.Glob(os.DirFS(dir), "best-*-epochs.pt")
		for _, name := range names {
			shelved, _ := findCheckpoint(dir, name) // one that cannot be read is of no epoch
			f.shelved = append(f.shelved, shelved)
		}
	}
	return f, cmp.Or(err1, err2)
}

// findCheckpoint fails only where the file may be whole, as when a later build wrote it.
func findCheckpoint(dir, name string) (find, error) {
	path := filepath.Join(dir, name)
	switch err := checkpoint.Verify(path); {
	case errors.Is(err, fs.ErrNotExist):
		return find{loss: fmt.Errorf("its %s is gone", name)}, nil
	case errors.Is(err, checkpoint.ErrDamaged):
		return find{loss: fmt.Errorf("its %s is %w", name, err)}, nil
	case err != nil:
		return find{}, err
	}
	file, err := checkpoint.Open(path)
	if err != nil {
		return find{}, err
	}
	file.Close()
	return find{Header: &file.Members[0].Header, name: name}, nil
}

// loggedEpochs are the validated epochs that the metrics or the log still give, by their numbers.
func loggedEpochs(dir string) map[int]checkpoint.Epoch {
	epochs := map[int]checkpoint.Epoch{}
	for _, name := range []string{rundir.Metrics, rundir.Log} {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		for line := range bytes.Lines(content) {
			var entry struct {
				checkpoint.Epoch
				Logged float64 `json:"seconds"`
			}
			if json.Unmarshal(line, &entry) == nil && entry.ValidAccuracy != nil {
				entry.Seconds = cmp.Or(entry.Logged, entry.Seconds)
				entry.ValidInvalidTemplates = cmp.Or(entry.ValidInvalidTemplates, new(0.0))
				epochs[entry.Epoch.Epoch] = entry.Epoch
			}
		}
	}
	return epochs
}
