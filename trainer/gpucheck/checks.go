package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"mathtree/internal/tinybert"
	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

func (k *kit) repeatable(dir string, r recipe) (_ []string, err error) {
	_, gap := trainTwice(dir, k.brief(r).short().withTinyBERT(dir, tinybert.BERT).with("train.deterministic=true"))
	if gap != 0 {
		err = errors.New("the two runs differ")
	}
	return cellsOf("%.2g", gap), err
}

//go:embed in_python.py
var inPython string

func (k *kit) inPython(dir string, r recipe) ([]string, error) {
	run, device := filepath.Join(dir, "run"), k.Device
	r.short().withTinyBERT(dir, tinybert.BERT).train(trainer.Options{Dir: run})
	if !k.onRealGPU() { // a CPU-only Python refuses even the stand-in
		device = cpuName
	}
	output, err := command(context.Background(), k.file("cgo/build/python"), "-c", inPython, run, device).Output()
	if err != nil {
		return nil, fmt.Errorf("a Python with PyTorch must solve with the checkpoint: %w", err)
	}
	var problems, differing int
	must(fmt.Sscan(string(output), &problems, &differing))
	return cellsOf("%s|%d|%d", device, problems, differing), predictions.judge(float64(differing), device)
}

func (k *kit) signalRow(signal syscall.Signal) row {
	return row{unix.SignalName(signal), func(dir string) ([]string, error) { return k.resumeAfter(signal, dir) }}
}

// resumeAfter stops the real program in a run that would not end, and then lets it finish the epoch under way.
func (k *kit) resumeAfter(signal syscall.Signal, dir string) ([]string, error) {
	r := k.brief(k.recipe("gts")).short().with("train.deterministic=true")
	if k.hasBFloat16 { // which is where CUDA compiles kernels, and so disturbs the handlers of signals
		r = r.with("train.precision=bfloat16")
	}
	path, stopped := filepath.Join(dir, "short.toml"), filepath.Join(dir, "stopped")
	check(os.WriteFile(path, []byte(r.keys().String()), 0o666))
	train := func(epochs int, onLine func(*os.Process, string)) (exitCode int, err error) {
		args := []string{"train", path, "--out", stopped, "--set", fmt.Sprint("train.epochs=", epochs)}
		run := command(context.Background(), k.file("bin/mathtree"), args...)
		run.Stderr = nil
		log := must(run.StderrPipe())
		check(run.Start())
		for lines := bufio.NewScanner(log); lines.Scan(); {
			fmt.Fprintln(os.Stderr, lines.Text())
			onLine(run.Process, lines.Text())
		}
		err = run.Wait()
		return run.ProcessState.ExitCode(), err
	}

	exitCode, err := train(1_000_000, func(process *os.Process, line string) {
		if strings.Contains(line, " training ") && strings.Contains(line, "batch=") {
			_ = process.Signal(signal) // if it has died, the exit code says so
		}
	})
	if exitCode != 128+int(signal) {
		return nil, errors.Join(errors.New("the run did not stop cleanly"), err)
	}
	last := filepath.Join(stopped, rundir.Last)
	saved := must(checkpoint.Open(last))
	saved.Close()
	position, wentOn := saved.Members[0].Position, false
	epochs, whole := len(position.Epochs)+1, filepath.Join(dir, "whole")
	must(train(epochs, func(_ *os.Process, line string) { wentOn = wentOn || strings.Contains(line, " resumed ") }))
	if !wentOn {
		return nil, errors.New("the run began again, and did not resume")
	}
	r.with(fmt.Sprint("train.epochs=", epochs)).train(trainer.Options{Dir: whole})
	gap := worstError(weightsOf(last), weightsOf(filepath.Join(whole, rundir.Last)))
	return cellsOf("%d|%d|%.2g", exitCode, position.Step, gap), resumed.judge(gap, k.Device)
}
