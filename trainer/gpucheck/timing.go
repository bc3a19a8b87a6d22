package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"time"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/tinybert"
	"mathtree/trainer"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/model"
)

// duration is how long steps are timed.
func (k *kit) duration() time.Duration {
	if k.Small {
		return 100 * time.Millisecond
	}
	return 4 * time.Second
}

// toTime is the overrides for timing a recipe. One random BERT serves all the rows of a command.
func (k *kit) toTime(recipe string, more ...string) ([]string, error) {
	overrides := k.brief(append(more, "data.name="+k.Data, "train.device="+k.Device)...)
	keys, err := load(recipe, overrides)
	if err != nil || keys.Encoder.Name != "pretrained" {
		return overrides, err
	}
	bert := filepath.Join(os.TempDir(), "random-bert")
	if _, absent := os.Stat(bert); absent != nil && k.Small {
		err = tinybert.Write(bert, tinybert.BERT)
	} else if absent != nil {
		err = tinybert.WriteFullSize(bert)
	}
	return append(overrides, "encoder.pretrained.model="+bert), err
}

func (k *kit) configToTime(recipe string, more ...string) (*trainer.Config, error) {
	overrides, err := k.toTime(recipe, more...)
	if err != nil {
		return nil, err
	}
	return trainer.LoadConfig(recipe, overrides...)
}

// threeEpochs has a middle one, which neither loads the kernels nor waits for the last save.
func (k *kit) threeEpochs(dir, recipe string) ([]string, error) {
	config, err := k.configToTime(recipe, "train.epochs=3")
	if err != nil {
		return nil, err
	}
	var log bytes.Buffer
	if _, err := trainer.Train(context.Background(), config, trainer.Options{Dir: dir, Log: io.MultiWriter(&log, os.Stderr)}); err != nil {
		return nil, err
	}
	var epochs []map[string]any
	for line := range bytes.Lines(log.Bytes()) {
		if event := map[string]any{}; json.Unmarshal(line, &event) == nil && event["message"] == "epoch finished" {
			epochs = append(epochs, event)
		}
	}
	if len(epochs) != 3 {
		return nil, fmt.Errorf("the run had %d epochs", len(epochs))
	}
	figure := func(epoch int, name string) float64 {
		value, _ := epochs[epoch-1][name].(float64)
		return value
	}
	return cellsOf("%.2f|%.2f|%.2f|%.0f|%.0f|%.3f", figure(1, "wall_seconds"), figure(2, "wall_seconds"), figure(2, "seconds"),
		figure(2, "problems_per_s"), figure(3, "peak_device_mb"), figure(3, "valid_accuracy")), nil
}

// speed takes the mode float32, tf32, bfloat16 or deterministic.
func (k *kit) speed(recipe, mode string) ([]string, error) {
	precision := "float32"
	if mode == "bfloat16" {
		precision = mode
	}
	config, err := k.configToTime(recipe, "train.precision="+precision,
		fmt.Sprint("train.tf32=", mode == "tf32"), fmt.Sprint("train.deterministic=", mode == "deterministic"))
	if err != nil {
		return nil, err
	}
	b, err := trainer.Bench(context.Background(), config, trainer.BenchOptions{Duration: k.duration()})
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(os.Stderr, "%+v\n", b)
	return cellsOf("%.0f|%.1f|%.0f|%.2f|%.3f|%.0f", b.TrainPerSecond, 1000*float64(b.BatchSize)/b.TrainPerSecond,
		b.DecodePerSecond, b.Epoch.WallSeconds, b.Efficiency, b.PeakDeviceMegabytes), nil
}

// A stepper trains a new model on the first few batches of an epoch, again and again. It lasts as long as the process.
type stepper struct {
	learner *model.Learner
	batches [][]dataset.Example
	corpus  *batches.Corpus
	taken   int
}

// newStepper has been through its batches once, so the kernels are loaded and the memory is allocated.
func (k *kit) newStepper(recipe string, count int) (*stepper, error) {
	overrides, err := k.toTime(recipe)
	if err != nil {
		return nil, err
	}
	keys, err := load(recipe, overrides)
	if err != nil {
		return nil, err
	} else if !keys.Learns() {
		return nil, errors.New("this model takes no steps")
	}
	device, err1 := keys.Train.OpenDevice()
	splits, err2 := dataset.Load(keys.Data)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	learner, c, err := batches.NewLearner(device, keys, splits, batches.Origin{})
	if err != nil {
		return nil, err
	}
	all := c.Batches(0)
	s := &stepper{learner: learner, corpus: c, batches: all[:min(count, len(all))]}
	_, _, err = s.passes(0)
	return s, err
}

// passes goes through the batches at least once, and until a duration is over. It waits for the device after each pass.
func (s *stepper) passes(duration time.Duration) (stepsPerSecond, problemsPerSecond float64, err error) {
	defer cgo.StayOnThread()()
	started, steps, problems := time.Now(), 0, 0
	for steps == 0 || time.Since(started) < duration {
		next := s.corpus.Plans(s.learner, s.batches, s.taken)
		for _, batch := range s.batches {
			s.taken, steps, problems = s.taken+1, steps+1, problems+len(batch)
			if err := s.learner.Learn(next()); err != nil {
				return 0, 0, err
			}
		}
		if _, err := s.learner.LossSum(); err != nil {
			return 0, 0, err
		}
	}
	seconds := time.Since(started).Seconds()
	return float64(steps) / seconds, float64(problems) / seconds, nil
}

// throughput starts the runs' clocks together, by closing their input once all are ready.
func (k *kit) throughput(recipe string, runs int) ([]string, error) {
	if _, err := k.toTime(recipe); err != nil { // or each run would write the BERT
		return nil, err
	}
	wait, start, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer wait.Close()
	var outputs []*bufio.Reader
	for range runs {
		run := k.again(context.Background(), max(k.Cores/runs, 1), "--runner", recipe)
		run.Stdin = wait
		output, err := run.StdoutPipe()
		if err = errors.Join(err, run.Start()); err != nil {
			return nil, err
		}
		defer run.Wait()         //nolint:errcheck // it must have left the device before the next row starts
		defer run.Process.Kill() //nolint:errcheck // it may have ended
		outputs = append(outputs, bufio.NewReader(output))
	}
	for _, output := range outputs {
		if _, err := output.ReadString('\n'); err != nil {
			return nil, errors.New("a run failed as it started")
		}
	}
	start.Close()
	total, slowest, memory := 0.0, math.Inf(1), 0.0
	for _, output := range outputs {
		var rate, peak float64
		if _, err := fmt.Fscan(output, &rate, &peak); err != nil {
			return nil, errors.New("a run failed in its steps")
		}
		total, slowest, memory = total+rate, min(slowest, rate), memory+peak
	}
	return cellsOf("%.0f|%.0f|%.0f", total, slowest, memory), nil
}

// runBesideOthers goes on after it has given its rate, so that a slower run never has the device to itself.
func (k *kit) runBesideOthers() error {
	s, err := k.newStepper(k.runner, 8)
	if err != nil {
		return err
	}
	fmt.Println("ready")
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		return err
	}
	_, rate, err1 := s.passes(k.duration())
	peak, err2 := s.learner.Device.PeakMegabytes()
	if err = errors.Join(err1, err2); err == nil {
		fmt.Println(rate, peak)
		_, _, err = s.passes(k.rowLimit)
	}
	return err
}
