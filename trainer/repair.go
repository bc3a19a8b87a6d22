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

// A find is a checkpoint of the run's folder, as a start finds it.
type find struct {
	*checkpoint.Header
	name string
	loss error // why there is no header
}

// inspect fails only where the file may be whole, as when a later build wrote it.
func (r *run) inspect(name string) (find, error) {
	err := checkpoint.Verify(r.folder.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return find{name: name, loss: fmt.Errorf("its %s is gone", name)}, nil
	case errors.Is(err, checkpoint.ErrDamaged):
		return find{name: name, loss: fmt.Errorf("its %s is %w", name, err)}, nil
	case err != nil:
		return find{}, err
	}
	file, err := checkpoint.Open(r.folder.Path(name))
	if err != nil {
		return find{}, err
	}
	file.Close()
	return find{Header: &file.Members[0].Header, name: name}, nil
}

// isOf reports whether a checkpoint was saved at the end of the last of these epochs. Their times tell runs apart.
func (f find) isOf(epochs []checkpoint.Epoch) bool {
	return f.Header != nil && reflect.DeepEqual(f.Position.Epochs, epochs)
}

// untilBest cuts a run's epochs off after the best.
func untilBest(epochs []checkpoint.Epoch) []checkpoint.Epoch {
	for len(epochs) > 0 && !epochs[len(epochs)-1].Best {
		epochs = epochs[:len(epochs)-1]
	}
	return epochs
}

// holdsBest reports whether a position is the end of the best epoch so far.
func holdsBest(position checkpoint.Position) bool {
	return position.Batch == 0 && len(position.Epochs) > 0 && position.Epochs[len(position.Epochs)-1].Best
}

// sourceOfBest names a file that has the weights of the best epoch, or is empty if none does.
func (r *run) sourceOfBest() string {
	wanted := untilBest(r.header.Position.Epochs)
	if r.best.isOf(wanted) {
		return rundir.Best
	} else if holdsBest(r.header.Position) {
		return rundir.Last
	}
	shelved, _ := fs.Glob(os.DirFS(r.options.Dir), "best-*-epochs.pt")
	for _, name := range shelved {
		if found, err := r.inspect(name); err == nil && found.isOf(wanted) {
			return name
		}
	}
	return ""
}

// mendBest makes best.pt hold the best epoch so far, or else be absent.
func (r *run) mendBest() error {
	epochs, source := r.header.Position.Epochs, r.sourceOfBest()
	if source == rundir.Best {
		return nil
	}
	// A process that was killed within a save leaves the best before this one, which is no damage.
	if source != rundir.Last || !r.best.isOf(untilBest(epochs[:len(epochs)-1])) {
		if err := r.folder.SetAside(rundir.Best); err != nil {
			return err
		}
	}
	switch {
	case source == rundir.Last:
		return cmp.Or(r.save(r.saver.publish), r.saver.wait())
	case source != "":
		return r.folder.Copy(source, rundir.Best)
	case len(epochs) > 0:
		r.log.Warn().Int("best_epoch", r.bestEpoch().Epoch).
			Msg("the best epoch's weights are lost; this run will have a result only if a later epoch does as well")
	}
	return nil
}

func (r *run) lostBest(why error) error {
	return fmt.Errorf("the run in %s has lost its best epoch, number %d: %w; eval and solve still take its last epoch, as %s; %s",
		r.options.Dir, r.bestEpoch().Epoch, cmp.Or(why, errors.New("its "+rundir.Best+" holds another")),
		r.folder.Path(rundir.Last), r.startOver())
}

func (r *run) lostLast() error {
	if r.best.loss != nil {
		return fmt.Errorf("the run in %s cannot go on: %w, and %w; %s", r.options.Dir, r.last.loss, r.best.loss, r.startOver())
	}
	return fmt.Errorf("the run in %s cannot go on without its %s: %w; %s; or start a run in another folder from epoch %d, "+
		"with --set train.init_from=%s", r.options.Dir, rundir.Last, r.last.loss, r.startOver(),
		len(r.best.Position.Epochs), r.folder.Path(rundir.Best))
}

func (r *run) startOver() string {
	return "to train it anew, move " + r.options.Dir + " away and repeat the command"
}

// recallEpochs is the run's history without last.pt: that of best.pt, and each later epoch that the log or the metrics
// still give. It ends before one that did as well, since best.pt would then not be the best.
func (r *run) recallEpochs() []checkpoint.Epoch {
	recorded := map[int]checkpoint.Epoch{}
	for _, name := range []string{rundir.Metrics, rundir.Log} {
		content, _ := os.ReadFile(r.folder.Path(name))
		for line := range bytes.Lines(content) {
			var entry struct {
				checkpoint.Epoch
				Logged float64 `json:"seconds"`
			}
			if json.Unmarshal(line, &entry) == nil && entry.ValidAccuracy != nil {
				entry.Seconds = cmp.Or(entry.Logged, entry.Seconds)
				entry.ValidInvalidTemplates = cmp.Or(entry.ValidInvalidTemplates, new(0.0))
				recorded[entry.Epoch.Epoch] = entry.Epoch
			}
		}
	}
	epochs := r.best.Position.Epochs
	best := epochs[len(epochs)-1]
	for stepsInEpoch := best.Step / len(epochs); ; {
		next, found := recorded[len(epochs)+1]
		if !found || next.Best || best.ValidAccuracy == nil || *next.ValidAccuracy >= *best.ValidAccuracy {
			return epochs
		}
		next.Step = next.Epoch * stepsInEpoch
		epochs = append(epochs, next)
	}
}

// adviseRepair adds the way on to the error of a run's checkpoint that could not be loaded, if it is damaged.
func adviseRepair(path string, failure error) error {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if name != rundir.Best && name != rundir.Last || !rundir.IsRun(dir) {
		return failure
	}
	if err := checkpoint.Verify(path); !errors.Is(err, checkpoint.ErrDamaged) {
		return failure
	}
	if name == rundir.Last {
		return fmt.Errorf("%w; for the best epoch, name %s", failure, filepath.Join(dir, rundir.Best))
	}
	return fmt.Errorf(`%w; to rebuild it, run "mathtree train %s --out %s", or for the last epoch name %s`,
		failure, filepath.Join(dir, rundir.Config), dir, filepath.Join(dir, rundir.Last))
}
