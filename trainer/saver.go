package trainer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rundir"
)

// A saver writes one snapshot at a time while training goes on. It sees nothing of the run but that snapshot.
type saver struct {
	folder   *rundir.Folder
	problems int                     // in an epoch
	began    time.Time               // the run's first start
	stopRun  context.CancelCauseFunc // called when a write fails

	writing sync.WaitGroup
	failure error
}

// A write stores something of a snapshot.
type write func(checkpoint.Snapshot) error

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

// start does the writes in order in the background, and frees the snapshot. Call it only after wait has returned nil.
func (s *saver) start(snapshot checkpoint.Snapshot, writes []write) {
	s.writing.Go(func() {
		defer func() {
			if cause := recover(); cause != nil { // no caller could catch it on this goroutine
				s.failure = fmt.Errorf("cannot save step %d: %v", snapshot.Position.Step, cause)
			}
			if snapshot.Free(); s.failure != nil {
				s.stopRun(s.failure)
			}
		}()
		for _, write := range writes {
			if s.failure = write(snapshot); s.failure != nil {
				return
			}
		}
	})
}

// wait returns when nothing is being written. After a failure it always returns that.
func (s *saver) wait() error {
	s.writing.Wait()
	return s.failure
}

func (s *saver) writeLast(snapshot checkpoint.Snapshot) error {
	return s.folder.Fill(rundir.Last, snapshot.Write)
}

// publish writes the files that follow from last.pt. A resume writes any that are behind, so a process killed between
// the two loses nothing.
func (s *saver) publish(snapshot checkpoint.Snapshot) error {
	if holdsBest(snapshot.Position) {
		if err := s.folder.Fill(rundir.Best, snapshot.WriteWeights); err != nil {
			return err
		}
	}
	return s.writeMetrics(snapshot.Position.Epochs)
}

func (s *saver) writeMetrics(epochs []checkpoint.Epoch) error {
	if err := s.writeEvents(epochs); err != nil {
		return err
	}
	return rundir.WriteLines(s.folder, rundir.Metrics, epochs)
}

// writeEvents gives TensorBoard the finished epochs. Their clock is the run's first start plus the time spent training,
// so that a resumed run arrives at the same points.
func (s *saver) writeEvents(epochs []checkpoint.Epoch) error {
	if err := s.folder.Check(); err != nil {
		return err
	}
	var points []rundir.Point
	clock := s.began
	for _, epoch := range epochs {
		clock = clock.Add(time.Duration(epoch.Seconds * float64(time.Second)))
		add := func(tag string, value float64) {
			points = append(points, rundir.Point{Tag: tag, Step: epoch.Step, Value: value, Time: clock})
		}
		if epoch.Step > 0 { // a retrieval model takes no steps
			add("train/loss", epoch.Loss)
			add("train/learning_rate", epoch.LearningRate)
			add("train/problems_per_s", float64(s.problems)/epoch.Seconds)
		}
		for _, name := range slices.Sorted(maps.Keys(epoch.LossTerms)) {
			add("train/loss_terms/"+name, epoch.LossTerms[name])
		}
		if epoch.ValidLoss != nil {
			add("valid/loss", *epoch.ValidLoss)
		}
		if epoch.ValidAccuracy != nil {
			add("valid/accuracy", *epoch.ValidAccuracy)
		}
		if epoch.ValidInvalidTemplates != nil {
			add("valid/invalid_templates", *epoch.ValidInvalidTemplates)
		}
	}
	return rundir.WriteEvents(s.folder.Path(rundir.Events), points)
}
