// Package bench measures the speed of a recipe, and estimates the time of a run.
package bench

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/machine"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rank"
)

// A Benchmark is what was measured. The trainer's type of that name explains each field.
type Benchmark struct {
	TrainPerSecond, DecodePerSecond                                float64
	PeakMegabytes, PeakDeviceMegabytes                             float64
	UsefulGFLOPS, MatmulGFLOPS, GFLOPPerProblem, OperationsPerStep float64
	Steps                                                          int
	Epoch                                                          EpochEstimate
}

// Measure times a learner's steps for about a duration, then its search on a sample of problems, and then a save.
func Measure(
	ctx context.Context, keys config.Config, learner *model.Learner, c *batches.Corpus, sample []dataset.Problem, duration time.Duration,
) (Benchmark, error) {
	b := &bench{keys: keys, duration: duration, corpus: c, sample: sample, learner: learner}
	// The reference is timed on both sides of training, in case the machine's speed drifts.
	for _, measure := range []func(context.Context) error{
		b.timeMatmul, b.timeTraining, b.timeMatmul, b.timeDecoding, b.countOperations, b.estimateEpoch,
	} {
		if err := measure(ctx); err != nil {
			return Benchmark{}, err
		}
	}
	return b.Benchmark, nil
}

type bench struct {
	Benchmark
	keys     config.Config
	duration time.Duration
	corpus   *batches.Corpus
	sample   []dataset.Problem // to decode
	learner  *model.Learner
}

// repeat calls work with 0, 1, 2 and so on for about a duration, and returns the seconds until the device was done.
func (b *bench) repeat(ctx context.Context, duration time.Duration, work func(int) error) (float64, error) {
	started := time.Now()
	for i := 0; i == 0 || time.Since(started) < duration; i++ {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		if err := work(i); err != nil {
			return 0, err
		}
	}
	err := cgo.Run(b.learner.Device, (*cgo.Scope).Wait)
	return time.Since(started).Seconds(), err
}

// referenceMatrix is random, and converted or packed once for all its products, so that they run as fast as they can.
func referenceMatrix(device *cgo.Device, size int) (matrix cgo.Tensor, err error) {
	err = cgo.Train(device, func(s *cgo.Scope) {
		converted, _ := s.Reused(s.Normal(size, size), cgo.Tensor{})
		matrix = converted.Keep()
	})
	return matrix, err
}

// timeMatmul multiplies in a training scope, since no other has bfloat16.
func (b *bench) timeMatmul(ctx context.Context) error {
	const size, rounds = 2048, 8
	matrix, err := referenceMatrix(b.learner.Device, size)
	if err != nil {
		return err
	}
	defer matrix.Free()
	started := time.Now()
	for round := 0; round < rounds && (round == 0 || time.Since(started) < b.duration); round++ {
		products := 0
		seconds, err := b.repeat(ctx, b.duration/400, func(int) error {
			products++
			return cgo.Train(b.learner.Device, func(s *cgo.Scope) { matrix.In(s).Linear(matrix, cgo.Tensor{}) })
		})
		if err != nil {
			return err
		}
		b.MatmulGFLOPS = max(b.MatmulGFLOPS, float64(products)*2*size*size*size/seconds/1e9)
	}
	return nil
}

func (b *bench) timeTraining(ctx context.Context) error {
	epoch := b.corpus.Batches(0)
	if len(epoch) == 0 {
		return nil
	}
	var learned [][]dataset.Example
	var next func() model.Planned
	learn := func(int) error {
		if len(learned)%len(epoch) == 0 {
			next = b.corpus.Plans(b.learner, epoch, len(learned))
		}
		learned = append(learned, epoch[len(learned)%len(epoch)])
		return b.learner.Learn(next())
	}
	for _, duration := range []time.Duration{0, b.duration / 10} { // on a GPU, the first step alone may take that long
		if _, err := b.repeat(ctx, duration, learn); err != nil {
			return err
		}
	}
	warmUp := len(learned)
	seconds, err := b.repeat(ctx, b.duration, learn)
	if err != nil {
		return err
	}

	var problems, gflop float64
	for _, batch := range learned[warmUp:] {
		for _, example := range batch {
			problems++
			gflop += b.learner.UsefulFLOP(example) / 1e9
		}
	}
	b.Steps = len(learned) - warmUp
	b.TrainPerSecond, b.UsefulGFLOPS, b.GFLOPPerProblem = problems/seconds, gflop/seconds, gflop/problems
	_, err = b.learner.LossSum() // after a divergence, steps would have skipped their updates
	return err
}

// countOperations reads the peak of memory first, since CUDA's route takes more than the CPU's.
func (b *bench) countOperations(context.Context) (err error) {
	b.PeakMegabytes = peakMegabytes()
	if b.PeakDeviceMegabytes, err = b.learner.Device.PeakMegabytes(); err != nil {
		return err
	}
	batches := b.corpus.Batches(0)
	batches = batches[:min(len(batches), 2)]
	for i, batch := range batches {
		cost, err := b.learner.Count(b.learner.Plan(batch, b.corpus.Step(i+1)))
		if err != nil {
			return err
		}
		b.OperationsPerStep += float64(cost.Operations) / float64(len(batches))
	}
	return nil
}

func (b *bench) timeDecoding(ctx context.Context) error {
	batches := slices.Collect(slices.Chunk(b.sample, model.SearchBatch(b.keys.Search)))
	if err := b.decode(spread(b.sample, 8)); err != nil { // CUDA loads each kernel when it is first used
		return err
	}
	problems := 0
	seconds, err := b.repeat(ctx, b.duration/5, func(i int) error {
		problems += len(batches[i%len(batches)])
		return b.decode(batches[i%len(batches)])
	})
	b.DecodePerSecond = float64(problems) / seconds
	return err
}

func (b *bench) decode(problems []dataset.Problem) error {
	beams, err := b.learner.Predict(b.learner.Reread(problems), b.keys.Search)
	for _, beam := range beams {
		rank.Rank(nil, beam)
	}
	return err
}

func peakMegabytes() float64 {
	kibibytes, _ := strconv.ParseFloat(strings.TrimSuffix(machine.ProcField("/proc/self/status", "VmHWM"), " kB"), 64)
	return kibibytes * 1024 / 1e6
}
