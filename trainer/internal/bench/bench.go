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

// A Benchmark is the speed of a recipe on this machine.
type Benchmark struct {
	// Efficiency is UsefulGFLOPS over MatmulGFLOPS. It is 0, and absent from JSON, for a model that takes no steps.
	Efficiency      float64 `json:"efficiency,omitempty"`
	TrainPerSecond  float64 `json:"train_per_s"`
	DecodePerSecond float64 `json:"decode_per_s"` // of the barely trained model that the timed steps leave
	PeakMegabytes   float64 `json:"peak_rss_mb"`  // of training and decoding, without a save's snapshot
	UsefulGFLOPS    float64 `json:"useful_gflops,omitempty"`
	MatmulGFLOPS    float64 `json:"matmul_gflops"` // the best rate seen for a 2048³ product in the run's precision
	GFLOPPerProblem float64 `json:"gflop_per_problem,omitempty"`
	// PeakDeviceMegabytes is [cgo.Device.PeakMegabytes]. It is 0, and absent from JSON, on the CPU.
	PeakDeviceMegabytes float64 `json:"peak_device_mb,omitempty"`
	// OperationsPerStep is the mean [cgo.Cost.Operations] of two steps: what bounds the speed on a GPU.
	OperationsPerStep float64 `json:"ops_per_step"`
	Steps             int     `json:"steps"`
	BatchSize         int     `json:"batch_size"`
	Beam              int     `json:"beam"`
	Data              string  `json:"data"`

	Epoch Epoch `json:"epoch_estimate"`
	machine.Platform
}

// Measure times a learner's steps for about a duration, then its search on a sample of problems, and then a save.
func Measure(
	ctx context.Context, keys config.Config, learner *model.Learner, c *batches.Corpus, sample []dataset.Problem, duration time.Duration,
) (Benchmark, error) {
	b := &bench{keys: keys, duration: duration, corpus: c, sample: sample, learner: learner}
	b.BatchSize, b.Beam, b.Data = keys.Train.StepSize(), keys.Search.Beam, keys.Data.String()
	b.Platform = machine.PlatformOf(learner.Device)
	// The reference is timed on both sides of training, in case the machine's speed drifts. Memory is read before
	// anything is counted, since CUDA's route takes more than the CPU's.
	for _, measure := range []func(context.Context) error{
		b.timeMatmul, b.timeTraining, b.timeMatmul, b.timeDecoding, b.readPeaks, b.count, b.estimateEpoch,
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
	learner  *model.Learner
	corpus   *batches.Corpus
	sample   []dataset.Problem // to decode
	training Timing
	pace     pace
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
		seconds, err := repeat(ctx, b.learner.Device, 1, b.duration/400, func(int) error {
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

func (b *bench) timeTraining(ctx context.Context) (err error) {
	if !b.keys.Learns() {
		return nil
	}
	stepper := Stepper{Learner: b.learner, Corpus: b.corpus, Batches: b.corpus.Batches(0)}
	// The first two warm up. On a GPU, the first step alone may take as long as the second of them.
	for _, duration := range []time.Duration{0, b.duration / 10, b.duration} {
		if b.training, err = stepper.Time(ctx, 1, duration); err != nil {
			return err
		}
	}
	b.pace.training = b.training.Seconds / b.training.Problems
	b.Steps, b.TrainPerSecond = len(b.training.Batches), 1/b.pace.training
	return nil
}

func (b *bench) timeDecoding(ctx context.Context) error {
	if err := decode(b.learner, spread(b.sample, 8), b.keys); err != nil { // CUDA loads each kernel when it is first used
		return err
	}
	batches, problems := slices.Collect(slices.Chunk(b.sample, model.SearchBatch(b.keys.Search))), 0
	seconds, err := repeat(ctx, b.learner.Device, 1, b.duration/5, func(i int) error {
		problems += len(batches[i%len(batches)])
		return decode(b.learner, batches[i%len(batches)], b.keys)
	})
	b.pace.decoding, b.DecodePerSecond = seconds/float64(problems), float64(problems)/seconds
	return err
}

func decode(learner *model.Learner, problems []dataset.Problem, keys config.Config) error {
	beams, err := learner.Predict(learner.Reread(problems), keys.Search)
	for _, beam := range beams {
		rank.Rank(nil, beam)
	}
	return err
}

func (b *bench) readPeaks(context.Context) (err error) {
	kibibytes, _ := strconv.ParseFloat(strings.TrimSuffix(machine.ProcField("/proc/self/status", "VmHWM"), " kB"), 64)
	b.PeakMegabytes = kibibytes * 1024 / 1e6
	b.PeakDeviceMegabytes, err = b.learner.Device.PeakMegabytes()
	return err
}

// count takes the operations from the first two steps of a run. It takes the useful work from two steps whose
// problems are spread over those that were timed, from the shortest to the longest.
func (b *bench) count(context.Context) error {
	if !b.keys.Learns() {
		return nil
	}
	epoch, timed := b.corpus.Batches(0), slices.Concat(b.training.Batches...)
	slices.SortStableFunc(timed, func(a, b dataset.Example) int { return len(a.Words) - len(b.Words) })
	first, typical := epoch[:min(len(epoch), 2)], spread(timed, 2*b.BatchSize)
	for i, batch := range slices.AppendSeq(slices.Clip(first), slices.Chunk(typical, b.BatchSize)) {
		cost, err := b.learner.Count(b.learner.Plan(batch, b.corpus.Step(i+1)))
		if err != nil {
			return err
		} else if i < len(first) {
			b.OperationsPerStep += float64(cost.Operations) / float64(len(first))
		} else { // a multiply-add is two operations, done once forward and twice backward
			b.GFLOPPerProblem += 6 * float64(cost.MultiplyAdds) / float64(len(typical)) / 1e9
		}
	}
	b.UsefulGFLOPS = b.GFLOPPerProblem * b.TrainPerSecond
	b.Efficiency = b.UsefulGFLOPS / b.MatmulGFLOPS
	return nil
}
