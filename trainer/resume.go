package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// findEarlierWork refuses a folder that holds a run of another config, or too little of this one.
func (r *run) findEarlierWork() (err error) {
	if r.last, err = r.inspect(rundir.Last); err != nil {
		return err
	}
	if r.best, err = r.inspect(rundir.Best); err != nil {
		return err
	}
	if !r.resumes() {
		if slices.ContainsFunc([]string{rundir.Last, rundir.Best, rundir.Result}, r.folder.Has) {
			return r.lostLast()
		}
	} else if changes := changes(*r.earlier(), r.header); len(changes) > 0 {
		return r.differentRun(changes)
	}
	return nil
}

func (r *run) differentRun(changes []string) error {
	return settings.Wrongf("%s holds a different run; undo these changes, or choose another folder:\n  %s",
		r.options.Dir, strings.Join(changes, "\n  "))
}

// earlier is nil for a new run. A finished one may have had its large last.pt deleted.
func (r *run) earlier() *checkpoint.Header { return cmp.Or(r.last.Header, r.best.Header) }

// checkEarlierWork changes nothing. It gives the result if the run is finished, and else notes where to go on from.
func (r *run) checkEarlierWork() (finished *Result, err error) {
	earlier := r.earlier()
	if earlier == nil {
		return nil, nil
	}
	r.header.Position = earlier.Position
	if r.last.Header == nil && holdsBest(earlier.Position) {
		epochs := r.recallEpochs()
		r.header.Position = checkpoint.Position{Epochs: epochs, Step: epochs[len(epochs)-1].Step}
	}

	var result Result
	epochs := r.header.LastEpoch()
	trained := len(r.header.Position.Epochs) == epochs
	if r.folder.Has(rundir.Result) {
		r.damage = rundir.Audit(r.options.Dir)
		_, changed := rundir.CheckSeal(r.options.Dir, rundir.Result)
		stands := changed == nil && rundir.ReadJSON(r.folder.Path(rundir.Result), &result) == nil &&
			result.Epochs == epochs && result.BestEpoch == r.bestEpoch().Epoch && r.sourceOfBest() == rundir.Best
		if stands && (trained && r.damage == nil || !trained && r.last.Header == nil) { // nothing to mend, or to mend it from
			return &result, nil
		}
	}
	switch {
	case !trained && r.last.Header == nil:
		return nil, r.lostLast()
	case trained && r.sourceOfBest() == "":
		return nil, r.lostBest(r.best.loss)
	}
	return nil, nil
}

func (r *run) resumes() bool { return r.earlier() != nil }

// changes lists what would make a resumed run another run. Any number of epochs or patience that it has not passed
// does not, unless the schedule counts back from the last epoch.
func changes(earlier, now checkpoint.Header) []string {
	var changes []string
	begun := len(earlier.Position.Epochs) + min(earlier.Position.Batch, 1)
	now.Position = earlier.Position
	for _, d := range settings.Diff(earlier.Config, now.Config) {
		change := fmt.Sprintf("%s was %s and is now %s", d.Key, d.Old, d.New)
		reachable := (d.Key == "train.epochs" || d.Key == "train.patience") && now.LastEpoch() >= begun
		moved := slices.Contains(config.PathKeys, d.Key) && earlier.Data[d.Key] != "" && d.New != `""` // its hash is checked later
		if d.Key == "data.encoding" && earlier.Config.Data.Encoding == "" && earlier.Cut.Digest == "" {
			continue // what an earlier release guessed may now have to be stated
		}
		if reachable && d.Key == "train.epochs" && now.Config.Train.DecayShare > 0 {
			changes = append(changes, change+", which would move the decay of train.decay_share")
		} else if !reachable && !moved && !slices.Contains(slices.Concat(config.MachineKeys, config.RoundingKeys), d.Key) {
			changes = append(changes, change)
		}
	}
	return changes
}

// resume needs no last.pt if all that is left to do is to write the run's records.
func (r *run) resume(splits *dataset.Splits) error {
	from := r.last
	if from.Header == nil {
		from = r.best
	}
	file, err := checkpoint.Open(r.folder.Path(from.name))
	if err != nil {
		return err
	}
	defer file.Close()
	saved := &file.Members[0]
	r.header.TrainedOn, r.header.ParentUnknown = saved.TrainedOn, saved.ParentUnknown
	saved.Config = r.header.Config // which differs only in keys that may change
	if err := file.Load(r.device); err != nil {
		return err
	}
	m := saved.Model
	if r.learner, r.corpus, err = batches.NewLearner(r.device, r.header.Config, splits, batches.Origin{Stopped: m}); err != nil {
		return err
	}
	if from.name == rundir.Last {
		if err := file.Fill(r.device, r.learner.OptimiserState()); err != nil {
			return err
		}
	}
	return r.learner.SetLossSum(saved.Position.Sums)
}

// restoreFiles writes again what follows from the checkpoints, and reopens a finished run that is to go on.
func (r *run) restoreFiles(ctx context.Context) error {
	for i, epoch := range r.header.Position.Epochs { // those that recallEpochs found in the log have no rate
		r.header.Position.Epochs[i].LearningRate = cmp.Or(epoch.LearningRate, r.corpus.Step(max(epoch.Step, 1)).LearningRate)
	}
	for _, damage := range []error{r.damage, r.best.loss} {
		if damage != nil && r.folder.Has(rundir.Result) {
			r.log.Warn().Err(damage).Msg("rebuilding the run's files from its checkpoints")
		}
	}
	if err := r.mendBest(); err != nil {
		return err
	}
	if err := r.saver.writeMetrics(r.header.Position.Epochs); err != nil {
		return err
	}
	if !r.folder.Has(rundir.Result) || len(r.header.Position.Epochs) == r.header.LastEpoch() {
		return nil
	}
	if r.damage != nil && r.folder.Has(rundir.Best) {
		if _, err := r.test(ctx); err != nil {
			return err
		}
	}
	return r.shelveResult()
}

// shelveResult keeps what a finished run had reached under names that give its length.
func (r *run) shelveResult() error {
	var result Result
	if rundir.ReadJSON(r.folder.Path(rundir.Result), &result) != nil || result.Epochs != len(r.header.Position.Epochs) {
		return r.folder.SetAside(rundir.Result)
	}
	shelved := func(name string) string {
		return strings.Replace(name, ".", fmt.Sprintf("-%d-epochs.", result.Epochs), 1)
	}
	for _, name := range []string{rundir.Best, rundir.Predictions} {
		if err := r.folder.Copy(name, shelved(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	result.Checkpoint = shelved(rundir.Best)
	if err := r.folder.WriteJSON(shelved(rundir.Result), result); err != nil {
		return err
	}
	if err := r.folder.Remove(rundir.Result); err != nil {
		return err
	}
	return r.folder.Remove(rundir.Predictions)
}
