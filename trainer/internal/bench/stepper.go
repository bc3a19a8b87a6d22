package bench

import (
	"context"
	"time"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/model"
)

// A Stepper trains a learner on some batches of its corpus, round and round.
type Stepper struct {
	Learner *model.Learner
	Corpus  *batches.Corpus
	Batches [][]dataset.Example

	taken int
	next  func() model.Planned
}

// A Timing is some steps, and the seconds until the device had done them.
type Timing struct {
	Batches  [][]dataset.Example
	Problems float64
	Seconds  float64
}

// Time takes at least so many steps, and goes on until a duration is over.
func (s *Stepper) Time(ctx context.Context, steps int, duration time.Duration) (t Timing, err error) {
	defer cgo.StayOnThread()()
	t.Seconds, err = repeat(ctx, s.Learner.Device, steps, duration, func(int) error {
		i := s.taken % len(s.Batches)
		if i == 0 {
			s.next = s.Corpus.Plans(s.Learner, s.Batches, s.taken)
		}
		s.taken++
		t.Batches, t.Problems = append(t.Batches, s.Batches[i]), t.Problems+float64(len(s.Batches[i]))
		return s.Learner.Learn(s.next())
	})
	if err == nil {
		_, err = s.Learner.LossSum() // after a divergence, steps would have skipped their updates
	}
	return t, err
}

// repeat calls work with 0, 1, 2 and so on, at least so many times and until a duration is over. It returns the
// seconds until the device was done.
func repeat(ctx context.Context, device *cgo.Device, times int, duration time.Duration, work func(int) error) (float64, error) {
	started := time.Now()
	for i := 0; i < times || time.Since(started) < duration; i++ {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		if err := work(i); err != nil {
			return 0, err
		}
	}
	err := cgo.Run(device, (*cgo.Scope).Wait)
	return time.Since(started).Seconds(), err
}
