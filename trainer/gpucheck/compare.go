package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/tinybert"
	"mathtree/trainer"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
)

const cpuName = "cpu"

// A comparison is one of a device with the CPU, and has a limit, the largest gap that passes.
type comparison struct {
	name  string
	limit float64
}

var (
	loss        = comparison{"loss", 1e-4}
	gradient    = comparison{"gradient", 1e-3}
	bfloat16    = comparison{"bfloat16", 5e-2}
	resumed     = comparison{"resumed", 1e-2}
	predictions = comparison{"predictions", 2}
	onCPU       = comparison{"on cpu", 2}

	comparisons = []comparison{loss, gradient, bfloat16, resumed, predictions, onCPU}
)

func (c comparison) judge(gap float64, device string) error {
	if exact := c == resumed && device == cpuName; !(gap <= c.limit) || exact && gap != 0 {
		return fmt.Errorf("%s is over its limit", c.name)
	}
	return nil
}

// gaps are a recipe's measured differences.
type gaps map[comparison]float64

// againstCPU makes every comparison even if another fails: time on a GPU is short.
func (k *kit) againstCPU(dir string, r recipe) (cells []string, err error) {
	r, found := r.withTinyBERT(filepath.Join(dir, "pretrained"), tinybert.RoBERTa), gaps{}
	err = errors.Join(
		cgo.Try(func() { found.ofAStep(r.with("data.name="+k.Data), k.Device) }),
		cgo.Try(func() { found.ofRuns(dir, r.short(), k.Device) }),
	)
	for _, c := range comparisons {
		cell := "-"
		if gap, measured := found[c]; measured {
			cell, err = fmt.Sprintf("%.2g", gap), errors.Join(err, c.judge(gap, k.Device))
		}
		cells = append(cells, cell)
	}
	return cells, err
}

// ofAStep compares the loss and gradients of one batch. Dropout is off, since devices draw different masks. A model's
// own tokens could differ by a float tie, so they are not fed.
func (g gaps) ofAStep(r recipe, name string) {
	r = r.with(model.NoDropout()...).with("decoder.seq2tree.teacher_forcing=1", "decoder.sequence.teacher_forcing=1")
	keys := r.keys()
	if !keys.Learns() {
		return
	}
	splits := must(dataset.Load(keys.Data))
	stepOn := func(device *cgo.Device) ([]float32, map[string][]float32) {
		learner, corpus, err := batches.NewLearner(device, keys, splits, batches.Origin{})
		check(err)
		defer learner.Free()
		value, gradients, err := learner.Gradients(mixedBatch(corpus.Examples))
		check(err)
		return []float32{value}, gradients
	}
	reference, exact, rounding := comparedDevices(name)
	wantLoss, want := stepOn(reference)
	gotLoss, got := stepOn(exact)
	g[loss], g[gradient] = model.RelativeError(gotLoss, wantLoss), worstError(got, want)
	if rounding.HasBFloat16() {
		_, got = stepOn(rounding)
		g[bfloat16] = model.RelativeError(model.Joined(got), model.Joined(want))
	}
}

// comparedDevices are the CPU, and then the device in float32 and in bfloat16.
func comparedDevices(name string) (reference, exact, rounding *cgo.Device) {
	return must(cgo.OpenDevice(cgo.DeviceConfig{Name: cpuName, SmoothReLU: true})),
		must(cgo.OpenDevice(cgo.DeviceConfig{Name: name, SmoothReLU: true, Portable: true})),
		must(cgo.OpenDevice(cgo.DeviceConfig{Name: name, SmoothReLU: true, Portable: true, BFloat16: true}))
}

// mixedBatch has problems that repeat a number, which take a path of their own, and ordinary ones.
func mixedBatch(examples []dataset.Example) (batch []dataset.Example) {
	room := map[bool]int{true: 4, false: 20}
	for _, example := range examples {
		if repeats := slices.ContainsFunc(example.Target, func(t []int) bool { return len(t) > 1 }); room[repeats] > 0 {
			room[repeats]--
			batch = append(batch, example)
		}
	}
	return batch
}

// ofRuns trains on the device, once straight through and once with a stop, and opens the result on both devices.
func (g gaps) ofRuns(dir string, r recipe, device string) {
	whole, gap := trainTwice(dir, r)
	if gap > resumed.limit { // a fault would outlast a fixed order of sums, and rounding at a ReLU's corner would not
		_, gap = trainTwice(filepath.Join(dir, "ordered"), r.with("train.deterministic=true"))
	}
	onDevice, opened := evaluate(whole.Checkpoint, device), evaluate(whole.Checkpoint, cpuName)
	g[resumed], g[onCPU], g[predictions] = gap, math.Abs(float64(whole.Correct-opened.Correct)), 0
	written := 0.0
	for i, outcome := range opened.Outcomes {
		if !slices.Equal(outcome.Prefix, onDevice.Outcomes[i].Prefix) {
			g[predictions]++
		}
		if len(outcome.Prefix) > 0 {
			written++
		}
	}
	if written <= predictions.limit {
		check(errors.New("the short run left a model that writes too few expressions to compare searches"))
	}
}

// trainTwice gives a run, and how far from its weights another ends that is stopped at its first report and resumed.
func trainTwice(dir string, r recipe) (whole trainer.Result, gap float64) {
	whole, dir = r.train(trainer.Options{Dir: filepath.Join(dir, "whole")}), filepath.Join(dir, "resumed")
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	again, err := trainer.Train(ctx, r.config(), trainer.Options{Dir: dir, Progress: func(trainer.Progress) { stop() }})
	switch {
	case ctx.Err() == nil: // a retrieval model has no step to stop at
		check(err)
	case errors.Is(err, context.Canceled):
		again = r.train(trainer.Options{Dir: dir})
	default:
		check(errors.Join(errors.New("the run did not stop when asked"), err))
	}
	return whole, worstError(weightsOf(again.Checkpoint), weightsOf(whole.Checkpoint))
}

// worstError is the relative error of the worst weight.
func worstError(got, want map[string][]float32) (worst float64) {
	for name := range want {
		worst = max(worst, model.RelativeError(got[name], want[name]))
	}
	return worst
}

func weightsOf(path string) map[string][]float32 {
	cpu, file := must(cgo.OpenDevice(cgo.DeviceConfig{Name: cpuName})), must(checkpoint.Open(path))
	defer file.Close()
	check(file.Load(cpu))
	defer file.Free()
	weights := map[string][]float32{}
	check(cgo.Run(cpu, func(s *cgo.Scope) {
		for name, weight := range file.Members[0].Model.Weights {
			weights[name] = weight.In(s).Floats()
		}
	}))
	return weights
}

func evaluate(path, device string) trainer.Evaluation {
	solver := must(trainer.Open(path, trainer.SolverOptions{Device: device}))
	defer solver.Close()
	return must(solver.Evaluate(context.Background(), must(solver.Split("test"))))
}
