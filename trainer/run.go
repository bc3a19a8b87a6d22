package trainer

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rundir"
)

// A run is one process's turn at a run folder.
type run struct {
	options Options
	folder  *rundir.Folder
	device  *cgo.Device
	header  checkpoint.Header // as the next save will store it
	corpus  *batches.Corpus
	learner *model.Learner
	saver   saver
	savedAt time.Time

	last, best find  // as this process found them
	damage     error // to the records of a run that had finished

	logFile      *os.File
	log, fileLog zerolog.Logger
}

// start makes or restores the model and the optimiser, and records this start in the folder.
func (r *run) start(ctx context.Context, splits *dataset.Splits) (err error) {
	if r.resumes() {
		err = r.resume(splits)
	} else {
		r.learner, r.corpus, err = startLearner(r.device, r.header.Config, splits)
	}
	if err != nil {
		return err
	}
	if err := checkpoint.CheckScript(r.header, r.learner.Model); err != nil {
		return err
	}
	r.header.ParentUnknown = r.header.ParentUnknown || r.corpus.ParentUnknown
	r.header.TrainedOn = slices.Concat(r.header.TrainedOn, r.corpus.Inherited).With(splits.Train)
	if err := r.recordStart(); err != nil {
		return err
	}
	r.saver.problems, r.savedAt = len(r.corpus.Examples), time.Now()
	r.announce()
	r.announceParts(splits)
	if r.resumes() {
		return r.restoreFiles(ctx)
	}
	if err := r.saver.writeMetrics(nil); err != nil {
		return err
	}
	return r.pretrain(ctx)
}

// close keeps the folder locked until the last write is done, however the run ended.
func (r *run) close() {
	defer r.folder.Close()
	_ = r.saver.wait() // a run that has not seen this failure is ending with one of its own
	if r.learner != nil {
		r.learner.Free()
	}
	if r.logFile != nil {
		r.logFile.Close()
	}
}

func (r *run) recordStart() (err error) {
	if err := r.folder.TakeOver(); err != nil {
		return err
	}
	r.log = newLogger(r.options.Log) // until meta.json has made this a run's folder
	r.folder.OnSetAside = func(kept string) { r.log.Warn().Str("kept_as", kept).Msg("the file that was there is set aside") }
	if err := r.writeMeta(); err != nil {
		return err
	}
	if err := r.folder.Write(rundir.Config, []byte(r.header.Config.String())); err != nil {
		return err
	}
	if r.logFile, err = r.folder.Append(rundir.Log); err != nil {
		return err
	}
	r.log, r.fileLog = newLogger(r.logFile, r.options.Log), newLogger(r.logFile)
	return nil
}

func newLogger(outputs ...io.Writer) zerolog.Logger {
	var present []io.Writer
	for _, output := range outputs {
		if output != nil {
			present = append(present, output)
		}
	}
	return zerolog.New(zerolog.MultiLevelWriter(present...)).With().Timestamp().Logger()
}

func (r *run) announce() {
	c, vocabulary, position := r.corpus, r.learner.Vocabulary, r.header.Position
	r.log.Info().Stringer("device", r.device).Str("asked", r.header.Config.Train.Device).
		Int("threads", r.device.Threads()).Str("libtorch", cgo.LibtorchVersion()).Msg("device chosen")
	if err := cgo.WhyAutoTakesCPU(); err != nil && r.header.Config.Train.Device == "auto" {
		r.log.Warn().Err(err).Msg("this machine has NVIDIA's driver, but the run takes the CPU")
	}
	r.log.Info().Stringer("data", r.header.Config.Data).
		Int("train", len(c.Examples)).Int("valid", len(c.Valid)).Int("test", len(c.Test)).
		Int("words", len(vocabulary.Words)).Strs("constants", vocabulary.Constants).Msg("data loaded")
	for _, source := range c.Sources {
		r.log.Info().Msg(source.String())
	}
	if source := r.learner.Pretrained; source != nil {
		r.log.Info().Str("model", source.Name).Str("revision", source.Revision).Msg("pretrained encoder")
	} else if r.header.Config.Encoder.Pretrained.Model != "" {
		r.log.Warn().Msg(`encoder.pretrained.model has no effect without encoder.name = "pretrained"`)
	}
	r.warnOf(c.Skipped, "training problems left out")
	r.warnOf(c.Faults(), "bad validation and test records; they still count in the score")
	if inherited := r.learner.Inherited; inherited.Weights > 0 {
		r.log.Info().Str("checkpoint", r.header.Config.Train.InitFrom).Int("weights", inherited.Weights).
			Int("new_words", inherited.NewWords).Strs("fresh_weights", inherited.Fresh).
			Strs("unused_weights", inherited.Unused).Msg("started from a checkpoint")
	}
	if r.learner.Inherited.OtherEncoder {
		r.log.Warn().Msg("train.init_from has another encoder or pretrained model, so this run's encoder starts afresh")
	}
	r.warnOfLeaks()
	if position.Step > 0 {
		r.log.Info().Int("epochs_done", len(position.Epochs)).Int("step", position.Step).Msg("resumed")
	}
}

// warnOf gives the first few reasons to whoever watches, and all of them to the log file.
func (r *run) warnOf(reasons []error, what string) {
	const shown = 5
	for i, reason := range reasons {
		if i < shown {
			r.log.Warn().Msg(reason.Error())
		} else {
			r.fileLog.Warn().Msg(reason.Error())
		}
	}
	if len(reasons) > 0 {
		r.log.Warn().Int("count", len(reasons)).Str("reasons", r.folder.Path(rundir.Log)).Msg(what)
	}
}

// save waits for the save before it, takes a snapshot, and leaves the writes to the background. It writes nothing
// once training has diverged or a write has failed.
func (r *run) save(writes ...write) (err error) {
	if err := r.saver.wait(); err != nil {
		return err
	}
	if r.header.Position.Sums, err = r.lossSum(); err != nil {
		return err
	}
	snapshot, err := checkpoint.Take(r.header, r.learner.Model, r.learner.OptimiserState())
	if err != nil {
		return err
	}
	r.saver.start(snapshot, writes)
	r.savedAt = time.Now()
	return nil
}

func (r *run) lossSum() (model.Sums, error) {
	sum, err := r.learner.LossSum()
	if err != nil {
		return sum, fmt.Errorf("by step %d: %w", r.header.Position.Step, err)
	}
	return sum, nil
}

// bestEpoch is the zero Epoch until one is finished.
func (r *run) bestEpoch() (best checkpoint.Epoch) {
	for _, epoch := range r.header.Position.Epochs {
		if epoch.Best {
			best = epoch
		}
	}
	return best
}
