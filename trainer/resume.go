package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

// resume restores the learner. It needs no last.pt if all that is left to do is to write the run's records.
func (r *run) resume(d decision, searching func(done, total int) error) error {
	file, err := checkpoint.Open(r.folder.Path(d.from.name))
	if err != nil {
		return err
	}
	defer file.Close()
	saved := &file.Members[0]
	r.header.Position, r.header.TrainedOn = d.position, saved.TrainedOn
	r.header.ParentUnknown, r.header.ParentRules = saved.ParentUnknown, saved.ParentRules
	saved.Config = r.header.Config // which differs only in keys that may change
	if err := file.Load(r.device); err != nil {
		return err
	}
	origin := batches.Origin{Stopped: saved.Model, Searching: searching}
	if r.learner, r.corpus, err = batches.NewLearner(r.device, saved.Config, r.splits, origin); err != nil {
		return err
	}
	if d.from.name == rundir.Last {
		if err := file.Fill(r.device, r.learner.OptimiserState()); err != nil {
			return err
		}
	}
	for i, epoch := range d.position.Epochs { // those that were recalled from the log have no rate
		d.position.Epochs[i].LearningRate = cmp.Or(epoch.LearningRate, r.corpus.Step(max(epoch.Step, 1)).LearningRate)
	}
	return r.learner.SetLossSum(saved.Position.Sums)
}

// restoreFiles writes again what follows from the checkpoints, and reopens a finished run that is to go on.
func (r *run) restoreFiles(ctx context.Context, found findings, bestFrom string) error {
	if damage := errors.Join(found.Damage, found.best.loss); damage != nil && found.HasResult {
		r.log.Warn().Err(damage).Msg("rebuilding the run's files from its checkpoints")
	}
	if err := r.mendBest(found.best, bestFrom); err != nil {
		return err
	}
	epochs := len(r.header.Position.Epochs)
	if !found.HasResult || epochs == r.header.LastEpoch() {
		return nil
	}
	if found.Damage != nil && r.folder.Has(rundir.Best) {
		if _, err := r.test(ctx); err != nil {
			return err
		}
	}
	return shelveResult(r.folder, epochs)
}

// mendBest makes best.pt hold the best epoch so far, or else be absent.
func (r *run) mendBest(best find, source string) error {
	if source == rundir.Best {
		return nil
	}
	// A process that was killed within a save leaves the best before this one, which is no damage.
	epochs := r.header.Position.Epochs
	if source != rundir.Last || !best.isOf(untilBest(epochs[:len(epochs)-1])) {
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
		r.log.Warn().Int("best_epoch", bestOf(epochs).Epoch).
			Msg("the best epoch's weights are lost; this run will have a result only if a later epoch does as well")
	}
	return nil
}

// shelveResult keeps what a finished run had reached under names that give its length.
func shelveResult(folder *rundir.Folder, epochs int) error {
	var result Result
	if rundir.ReadJSON(folder.Path(rundir.Result), &result) != nil || result.Epochs != epochs {
		return folder.SetAside(rundir.Result)
	}
	shelved := func(name string) string {
		return strings.Replace(name, ".", fmt.Sprintf("-%d-epochs.", result.Epochs), 1)
	}
	for _, name := range []string{rundir.Best, rundir.Predictions} {
		if err := folder.Copy(name, shelved(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	result.Checkpoint = shelved(rundir.Best)
	if err := rundir.WriteJSON(folder.Write, shelved(rundir.Result), result); err != nil {
		return err
	}
	return folder.Remove(rundir.Result, rundir.Predictions)
}

// adviseRepair adds the way on to the error of a run's checkpoint that could not be loaded, if it is damaged.
func adviseRepair(path string, failure error) error {
	dir, name := filepath.Dir(path), filepath.Base(path)
	isOfRun := (name == rundir.Best || name == rundir.Last) && rundir.IsRun(dir)
	if !isOfRun || !errors.Is(checkpoint.Verify(path), checkpoint.ErrDamaged) {
		return failure
	} else if name == rundir.Last {
		return fmt.Errorf("%w; for the best epoch, name %s", failure, filepath.Join(dir, rundir.Best))
	}
	return fmt.Errorf(`%w; to rebuild it, run "mathtree train %s --out %s", or for the last epoch name %s`,
		failure, filepath.Join(dir, rundir.Config), dir, filepath.Join(dir, rundir.Last))
}
