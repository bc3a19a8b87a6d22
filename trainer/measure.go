package trainer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/bench"
	"mathtree/trainer/internal/machine"
)

type (
	// An EpochEstimate is the wall time of an epoch, put together from measured rates and one measured save.
	EpochEstimate = bench.EpochEstimate
	// Platform names the software and hardware behind a figure.
	Platform machine.Platform
	// A Finding is one thing that [Diagnose] looked for.
	Finding machine.Finding
)

// A Benchmark is the speed of a recipe on this machine.
type Benchmark struct {
	// Efficiency is UsefulGFLOPS over MatmulGFLOPS. It is 0, and absent from JSON, for a model that does not count its work.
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

	Epoch EpochEstimate `json:"epoch_estimate"`
	Platform
}

// BenchOptions bound a benchmark.
type BenchOptions struct {
	// Duration is the time spent on training steps; the rest adds about half as much. 0 means 20 seconds.
	Duration time.Duration
}

// Bench times the training steps of a new run, optimiser included, then beam search, and then a save. It writes only
// to a temporary folder, which it removes, and it leaves out pretraining.
func Bench(ctx context.Context, config *Config, options BenchOptions) (Benchmark, error) {
	defer cgo.StayOnThread()()
	device, err := config.keys.Train.OpenDevice()
	if err != nil {
		return Benchmark{}, err
	}
	splits, err := dataset.Load(config.keys.Data)
	if err != nil {
		return Benchmark{}, err
	}
	sample := slices.Clone(splits.Train[:min(len(splits.Train), 4096)])
	learner, c, err := startLearner(device, config.keys, splits)
	if err != nil {
		return Benchmark{}, err
	}
	defer learner.Free()
	b, err := bench.Measure(ctx, config.keys, learner, c, sample, cmp.Or(max(options.Duration, 0), 20*time.Second))
	if err != nil {
		return Benchmark{}, err
	}
	return Benchmark{
		Efficiency: b.UsefulGFLOPS / b.MatmulGFLOPS, UsefulGFLOPS: b.UsefulGFLOPS, MatmulGFLOPS: b.MatmulGFLOPS,
		TrainPerSecond: b.TrainPerSecond, DecodePerSecond: b.DecodePerSecond, PeakMegabytes: b.PeakMegabytes,
		GFLOPPerProblem: b.GFLOPPerProblem, OperationsPerStep: b.OperationsPerStep, Steps: b.Steps, Epoch: b.Epoch,
		BatchSize: config.keys.Train.StepSize(), Beam: config.keys.Search.Beam, Data: config.keys.Data.String(),
		PeakDeviceMegabytes: b.PeakDeviceMegabytes, Platform: Platform(machine.PlatformOf(device)),
	}, nil
}

// Estimate says roughly how long [Train] takes for a new run on this machine. It times each stage on a sample, which
// takes a few seconds, and scales that up; saving is left out. It writes nothing.
func Estimate(ctx context.Context, config *Config) (time.Duration, error) {
	return new(bench.Estimator).Estimate(ctx, config.keys, 5*time.Second)
}

// Diagnose says what this machine offers. The error is for a device that is there but cannot compute.
func Diagnose() (findings []Finding, _ error) {
	all, err := machine.Diagnose()
	for _, finding := range all {
		findings = append(findings, Finding(finding))
	}
	return findings, err
}

// Version names this build, its Go and its libtorch.
func Version() string { return machine.Version() }
