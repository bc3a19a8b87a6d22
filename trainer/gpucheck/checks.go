package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"mathtree/internal/tinybert"
	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

var small = []string{
	"data.name=synthetic", "data.train_limit=384", "encoder.embedding=12", "encoder.hidden=16",
	"preprocess.significance.hidden=8", "train.batch_size=16", "train.learning_rate=0.03", "search.max_nodes=7",
	"decoder.t-rnn.answer.hidden=8", "encoder.transformer.heads=2", "decoder.transformer.heads=2", "decoder.transformer.layers=1",
}

// sized puts the overrides of --small before others.
func (k *kit) sized(overrides ...string) []string {
	if k.Small {
		return slices.Concat(small, overrides)
	}
	return overrides
}

// brief is sized for a model that need not learn enough to write expressions.
func (k *kit) brief(overrides ...string) []string {
	if k.Small {
		overrides = append(overrides, "data.train_limit=64", "search.max_nodes=3")
	}
	return k.sized(overrides...)
}

func (k *kit) againstCPU(dir, recipe string) ([]string, error) {
	found, err := compare(dir, recipe, k.Data, k.Device, k.sized()...)
	return found.cells(), err
}

func (k *kit) repeatable(dir, recipe string) ([]string, error) {
	if err := tinybert.Write(dir, tinybert.BERT); err != nil {
		return nil, err
	}
	_, gap, err := trainTwice(dir, recipe, k.Device, k.brief("train.deterministic=true", "encoder.pretrained.model="+dir))
	if err != nil {
		return nil, err
	} else if gap != 0 {
		err = errors.New("the two runs differ")
	}
	return cellsOf("%.2g", gap), err
}

//go:embed in_python.py
var inPython string

func (k *kit) inPython(dir, recipe string) ([]string, error) {
	if err := tinybert.Write(dir, tinybert.BERT); err != nil {
		return nil, err
	}
	config, err := shortConfig(recipe, k.Device, k.sized("encoder.pretrained.model="+dir))
	if err != nil {
		return nil, err
	}
	run, device := filepath.Join(dir, "run"), k.Device
	if _, err := trainer.Train(context.Background(), config, trainer.Options{Dir: run}); err != nil {
		return nil, err
	}
	if !k.onRealGPU() { // a CPU-only Python refuses even the stand-in
		device = cpuName
	}
	output, err := command(context.Background(), k.file("cgo/build/python"), "-c", inPython, run, device).Output()
	if err != nil {
		return nil, fmt.Errorf("a Python with PyTorch must solve with the checkpoint: %w", err)
	}
	var problems, differing int
	if _, err := fmt.Sscan(string(output), &problems, &differing); err != nil {
		return nil, err
	}
	return cellsOf("%s|%d|%d", device, problems, differing), predictions.check(float64(differing), device)
}

func (k *kit) signalRows() (rows []row) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		rows = append(rows, row{unix.SignalName(signal), func(dir string) ([]string, error) { return k.resumeAfter(signal, dir) }})
	}
	return rows
}

// resumeAfter stops the real program in a run that would not end, and then lets it finish the epoch under way.
func (k *kit) resumeAfter(signal syscall.Signal, dir string) ([]string, error) {
	overrides := k.brief("train.deterministic=true")
	if k.hasBFloat16 { // which is where CUDA compiles kernels, and so disturbs the handlers of signals
		overrides = append(overrides, "train.precision=bfloat16")
	}
	config, err := shortConfig("gts", k.Device, overrides)
	if err != nil {
		return nil, err
	}
	recipe, stopped, whole := filepath.Join(dir, "short.toml"), filepath.Join(dir, "stopped"), filepath.Join(dir, "whole")
	if err := os.WriteFile(recipe, []byte(config.String()), 0o666); err != nil {
		return nil, err
	}
	train := func(out string, epochs int, onLine func(*os.Process, string)) (exitCode int, err error) {
		run := command(context.Background(), k.file("bin/mathtree"), "train", recipe, "--out", out, "--set", fmt.Sprint("train.epochs=", epochs))
		run.Stderr = nil
		log, err := run.StderrPipe()
		if err = errors.Join(err, run.Start()); err != nil {
			return -1, err
		}
		for lines := bufio.NewScanner(log); lines.Scan(); {
			fmt.Fprintln(os.Stderr, lines.Text())
			onLine(run.Process, lines.Text())
		}
		err = run.Wait()
		return run.ProcessState.ExitCode(), err
	}

	exitCode, err := train(stopped, 1_000_000, func(process *os.Process, line string) {
		if strings.Contains(line, " training ") && strings.Contains(line, "batch=") {
			_ = process.Signal(signal) // if it has died, the exit code says so
		}
	})
	if exitCode != 128+int(signal) {
		return nil, errors.Join(errors.New("the run did not stop cleanly"), err)
	}
	saved, err := checkpoint.Open(filepath.Join(stopped, rundir.Last))
	if err != nil {
		return nil, err
	}
	saved.Close()
	epochs, wentOn := len(saved.Members[0].Position.Epochs)+1, false
	_, err1 := train(stopped, epochs, func(_ *os.Process, line string) { wentOn = wentOn || strings.Contains(line, " resumed ") })
	_, err2 := train(whole, epochs, func(*os.Process, string) {})
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	} else if !wentOn {
		return nil, errors.New("the run began again, and did not resume")
	}
	gap, err := gapBetween(filepath.Join(stopped, rundir.Last), filepath.Join(whole, rundir.Last))
	if err != nil {
		return nil, err
	}
	return cellsOf("%d|%d|%.2g", exitCode, saved.Members[0].Position.Step, gap), resumed.check(gap, k.Device)
}
