package trainer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

// Options say where a run goes and who watches it.
type Options struct {
	Dir      string         // the run folder
	Log      io.Writer      // if set, gets a copy of each line of log.jsonl
	Progress func(Progress) // if set, called a few times a second, and after an epoch's last batch
}

// A Result is how the best checkpoint of a finished run scores on the test part.
type Result struct {
	Score
	*Leaks                 // nil if they cannot be told
	Data          string   `json:"data"`
	Epochs        int      `json:"epochs"`
	BestEpoch     int      `json:"best_epoch"`
	ValidAccuracy *float64 `json:"valid_accuracy,omitempty"` // of the best epoch; nil without a validation part
	TrainSeconds  float64  `json:"train_seconds"`
	Parameters    int      `json:"parameters,omitempty"` // the count of weights that learn
	Checkpoint    string   `json:"checkpoint"`
}

// Train starts a run in a folder, or resumes the one there, or returns the result of a finished one.
// It saves in the background, but returns only when that is done. When ctx ends it saves within a step and returns
// the context's cause. It never uses the network: an error that matches [dataset.ErrAbsent] or
// [mathtree/internal/hub.ErrAbsent] asks for one of [Config.Downloads].
func Train(ctx context.Context, config *Config, options Options) (Result, error) {
	if options.Dir == "" {
		return Result{}, settings.Wrongf("a run needs a folder")
	}
	defer cgo.StayOnThread()()
	r, splits, err := openRun(config, options)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	result, err := r.execute(ctx, splits)
	if err != nil {
		err = cmp.Or(r.folder.Check(), err) // whatever failed, that is why
	}
	result.Checkpoint = filepath.Join(options.Dir, result.Checkpoint)
	return result, err
}

// openRun locks the folder, after whatever can fail without touching it.
func openRun(config *Config, options Options) (*run, *dataset.Splits, error) {
	if _, err := rundir.Guard(false).Protect(options.Dir); err != nil {
		return nil, nil, err
	}
	device, err := config.keys.Train.OpenDevice()
	if err != nil {
		return nil, nil, err
	}
	var splits *dataset.Splits
	if !rundir.IsRun(options.Dir) {
		if splits, err = dataset.Load(config.keys.Data); err != nil {
			return nil, nil, err
		}
	}
	dir, err := rundir.Open(options.Dir)
	if err != nil {
		return nil, nil, err
	}
	r := &run{options: options, folder: dir, device: device, saver: saver{folder: dir}}
	r.header.Config = config.keys
	return r, splits, nil
}

// execute takes the parts of a new run, if they are loaded.
func (r *run) execute(ctx context.Context, splits *dataset.Splits) (result Result, err error) {
	if err := r.findEarlierWork(); err != nil {
		return Result{}, err
	}
	splits, lostParts := r.loadParts(splits)
	if lostParts != nil && !errors.Is(lostParts, dataset.ErrOtherParts) {
		return Result{}, lostParts
	}
	finished, err := r.checkEarlierWork()
	if err != nil {
		return Result{}, err
	}
	if lostParts != nil && finished == nil {
		return Result{}, lostParts
	}
	if finished != nil {
		log := newLogger(r.options.Log)
		if lostParts != nil || splits.Changed {
			log.Warn().Msg(examplesChanged)
		}
		if errors.Is(r.last.loss, checkpoint.ErrDamaged) {
			r.damage = errors.Join(r.damage, r.last.loss)
		}
		if r.damage != nil {
			log.Warn().Err(r.damage).Msg("a file cannot be rebuilt, but the result stands")
		}
		advice := "raise train.epochs to go on"
		if train := r.header.Config.Train; r.last.loss == nil && finished.Epochs < train.Epochs {
			advice = "raise train.patience to go on"
		} else if train.DecayShare > 0 || r.last.loss != nil {
			advice = "train.init_from starts a new one from it"
		}
		log.Info().Str("folder", r.options.Dir).Msg("this run is finished; " + advice)
		return *finished, nil
	}
	untilFailure, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.saver.stopRun = stop
	if err := r.start(untilFailure, splits); err != nil {
		return Result{}, err
	}
	if err = r.loop(untilFailure); err == nil {
		result, err = r.test(ctx)
	}
	if err != nil && !errors.Is(err, context.Cause(ctx)) {
		r.fileLog.Error().Err(err).Msg("failed")
	}
	return result, err
}

// test scores the best checkpoint as it is on disk, and finishes the run.
func (r *run) test(ctx context.Context) (Result, error) {
	epochs, best := r.header.Position.Epochs, r.bestEpoch()
	if found, err := r.inspect(rundir.Best); err != nil || !found.isOf(untilBest(epochs)) {
		return Result{}, cmp.Or(err, r.lostBest(found.loss))
	}
	solver, err := open(r.folder.Path(rundir.Best), r.device)
	if err != nil {
		return Result{}, err
	}
	defer solver.Close()
	evaluation, err := solver.Evaluate(ctx, r.corpus.Test)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Score: evaluation.Score, Leaks: evaluation.Leaks, Data: r.header.Config.Data.String(), Parameters: r.learner.Parameters(),
		Epochs: len(epochs), BestEpoch: best.Epoch, ValidAccuracy: best.ValidAccuracy, Checkpoint: rundir.Best,
	}
	for _, epoch := range epochs {
		result.TrainSeconds += epoch.Seconds
	}
	if err := rundir.WriteLines(r.folder, rundir.Predictions, evaluation.Outcomes); err != nil {
		return Result{}, err
	}
	event := r.log.Info().Int("best_epoch", best.Epoch)
	if result.Total > 0 {
		event = event.Float64("test_accuracy", result.Accuracy)
	}
	event.Msg("finished")
	encoded, err := rundir.Indented(result)
	if err == nil {
		err = r.folder.Extend(rundir.Result, encoded)
	}
	if err != nil {
		return Result{}, err
	}
	return result, r.folder.Seal(rundir.Records...)
}
