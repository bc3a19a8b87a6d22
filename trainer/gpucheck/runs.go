package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"mathtree/cgo"
	"mathtree/configs"
	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
)

// The run is short, so that the rounding of a GPU's unordered sums has little time to grow.
var shortRun = []string{
	"data.name=synthetic", "encoder.embedding=64", "encoder.hidden=48", "preprocess.significance.hidden=32", "preprocess.significance.epochs=1",
	"preprocess.word2vec.epochs=1",
	"train.epochs=1", "train.batch_size=64", "train.learning_rate=0.003", "train.tf32=false",
}

// compareRuns trains on the device, once straight through and once with a stop, and opens the result on both devices.
func compareRuns(found gaps, dir, recipe, device string, overrides []string) error {
	whole, gap, err := trainTwice(dir, recipe, device, overrides)
	if err == nil && gap > resumed.limit { // a fault would outlast a fixed order of sums, and rounding at a ReLU's corner would not
		_, gap, err = trainTwice(filepath.Join(dir, "ordered"), recipe, device, append(slices.Clip(overrides), "train.deterministic=true"))
	}
	if err != nil {
		return err
	}
	onDevice, err1 := evaluate(whole.Checkpoint, device)
	opened, err2 := evaluate(whole.Checkpoint, cpuName)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}

	found[resumed], found[onCPU] = gap, math.Abs(float64(whole.Correct-opened.Correct))
	found[predictions] = 0
	written := 0.0
	for i, outcome := range opened.Outcomes {
		if !slices.Equal(outcome.Prefix, onDevice.Outcomes[i].Prefix) {
			found[predictions]++
		}
		if len(outcome.Prefix) > 0 {
			written++
		}
	}
	if written <= predictions.limit {
		return errors.New("the short run left a model that writes too few expressions to compare searches")
	}
	return nil
}

// trainTwice gives a short run, and how far from its weights another ends that is stopped and resumed.
func trainTwice(dir, recipe, device string, overrides []string) (whole trainer.Result, gap float64, err error) {
	config, err := shortConfig(recipe, device, overrides)
	if err != nil {
		return whole, 0, err
	}
	if whole, err = trainer.Train(context.Background(), config, trainer.Options{Dir: filepath.Join(dir, "whole")}); err != nil {
		return whole, 0, err
	}
	stopped, err := trainWithAStop(config, filepath.Join(dir, "resumed"))
	if err == nil {
		gap, err = gapBetween(stopped.Checkpoint, whole.Checkpoint)
	}
	return whole, gap, err
}

func shortConfig(recipe, device string, overrides []string) (*trainer.Config, error) {
	keys, err := load(recipe, overrides)
	if err != nil {
		return nil, err
	}
	warmup := fmt.Sprint("train.warmup_steps=", min(keys.Train.WarmupSteps, 5)) // a long one would outlast the run
	return trainer.LoadConfig(recipe, slices.Concat(shortRun, overrides, []string{warmup, "train.device=" + device})...)
}

func load(recipe string, overrides []string) (config.Config, error) {
	path, err := configs.Recipes.Find(recipe)
	if err != nil {
		return config.Config{}, err
	}
	return config.Load(path, overrides)
}

func trainWithAStop(config *trainer.Config, dir string) (trainer.Result, error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	result, err := trainer.Train(ctx, config, trainer.Options{Dir: dir, Progress: func(trainer.Progress) { stop() }})
	if ctx.Err() == nil { // a retrieval model has no step to stop at
		return result, err
	} else if !errors.Is(err, context.Canceled) {
		return trainer.Result{}, errors.Join(errors.New("the run did not stop when asked"), err)
	}
	return trainer.Train(context.Background(), config, trainer.Options{Dir: dir})
}

// gapBetween two checkpoints is the relative error of the worst weight.
func gapBetween(got, want string) (float64, error) {
	gotWeights, err1 := weightsOnCPU(got)
	wantWeights, err2 := weightsOnCPU(want)
	if err := errors.Join(err1, err2); err != nil {
		return 0, err
	}
	return worstError(gotWeights, wantWeights), nil
}

func weightsOnCPU(path string) (map[string][]float32, error) {
	cpu, err := cgo.OpenDevice(cgo.DeviceConfig{Name: cpuName})
	if err != nil {
		return nil, err
	}
	file, err := checkpoint.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := file.Load(cpu); err != nil {
		return nil, err
	}
	m := file.Members[0].Model
	defer m.Free()
	weights := map[string][]float32{}
	return weights, cgo.Run(cpu, func(s *cgo.Scope) {
		for name, weight := range m.Weights {
			weights[name] = weight.In(s).Floats()
		}
	})
}

func evaluate(path, device string) (trainer.Evaluation, error) {
	solver, err := trainer.Open(path, trainer.SolverOptions{Device: device})
	if err != nil {
		return trainer.Evaluation{}, err
	}
	defer solver.Close()
	problems, err := solver.Split("test")
	if err != nil {
		return trainer.Evaluation{}, err
	}
	return solver.Evaluate(context.Background(), problems)
}
