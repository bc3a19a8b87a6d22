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
	"time"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/bench"
)

// duration is how long steps are timed.
func (k *kit) duration() time.Duration {
	if k.Small {
		return 100 * time.Millisecond
	}
	return 4 * time.Second
}

// threeEpochs has a middle one, which neither loads the kernels nor waits for the last save.
func (k *kit) threeEpochs(dir string, r recipe) ([]string, error) {
	var log bytes.Buffer
	k.toTime(r).with("train.epochs=3").train(trainer.Options{Dir: dir, Log: io.MultiWriter(&log, os.Stderr)})
	var epochs []map[string]any
	for line := range bytes.Lines(log.Bytes()) {
		event := map[string]any{"peak_device_mb": 0.0, "valid_accuracy": 0.0, "problems_per_s": 0.0} // it may lack these
		if json.Unmarshal(line, &event) == nil && event["message"] == "epoch finished" {
			epochs = append(epochs, event)
		}
	}
	if len(epochs) != 3 {
		return nil, fmt.Errorf("the run had %d epochs", len(epochs))
	}
	first, second, last := epochs[0], epochs[1], epochs[2]
	return cellsOf("%.2f|%.2f|%.2f|%.0f|%.0f|%.3f", first["wall_seconds"], second["wall_seconds"], second["seconds"],
		second["problems_per_s"], last["peak_device_mb"], last["valid_accuracy"]), nil
}

// speed takes the mode float32, tf32, bfloat16 or deterministic.
func (k *kit) speed(r recipe, mode string) ([]string, error) {
	r = k.toTime(r).with("train.precision=float32", "train.tf32=false", "train.deterministic=false")
	if mode == "tf32" || mode == "deterministic" {
		r = r.with("train." + mode + "=true")
	} else {
		r = r.with("train.precision=" + mode)
	}
	b := must(trainer.Bench(context.Background(), r.config(), k.duration()))
	fmt.Fprintf(os.Stderr, "%+v\n", b)
	return cellsOf("%.0f|%.1f|%.0f|%.2f|%.3f|%.0f", b.TrainPerSecond, 1000*float64(b.BatchSize)/b.TrainPerSecond,
		b.DecodePerSecond, b.Epoch.WallSeconds, b.Efficiency, b.PeakDeviceMegabytes), nil
}

// warmStepper has been through the first few batches of a run once, so the kernels are loaded and the memory is
// allocated. It lasts as long as the process.
func (k *kit) warmStepper(r recipe, count int) *bench.Stepper {
	keys := k.toTime(r).keys()
	if !keys.Learns() {
		check(errors.New("this model takes no steps"))
	}
	device, splits := must(keys.Train.OpenDevice()), must(dataset.Load(keys.Data))
	learner, corpus, err := batches.NewLearner(device, keys, splits, batches.Origin{})
	check(err)
	epoch := corpus.Batches(0)
	s := &bench.Stepper{Learner: learner, Corpus: corpus, Batches: epoch[:min(count, len(epoch))]}
	timeSteps(s, 0)
	return s
}

// timeSteps goes through the batches at least once, and on until a duration is over.
func timeSteps(s *bench.Stepper, duration time.Duration) bench.Timing {
	return must(s.Time(context.Background(), len(s.Batches), duration))
}

// throughput starts the runs' clocks together, by closing their input once all are ready.
func (k *kit) throughput(r recipe, runs int) ([]string, error) {
	k.toTime(r) // or each run would write the BERT
	wait, start, err := os.Pipe()
	check(err)
	defer wait.Close()
	var outputs []*bufio.Reader
	for range runs {
		run := k.again(context.Background(), max(k.Cores/runs, 1), "--runner", r.name)
		run.Stdin = wait
		outputs = append(outputs, bufio.NewReader(must(run.StdoutPipe())))
		check(run.Start())
		defer run.Wait()         //nolint:errcheck // it must have left the device before the next row starts
		defer run.Process.Kill() //nolint:errcheck // it may have ended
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
func (k *kit) runBesideOthers() {
	s := k.warmStepper(k.recipe(k.runner), 8)
	fmt.Println("ready")
	must(io.Copy(io.Discard, os.Stdin))
	timing := timeSteps(s, k.duration())
	fmt.Println(timing.Problems/timing.Seconds, must(s.Learner.Device.PeakMegabytes()))
	timeSteps(s, k.rowLimit)
}
