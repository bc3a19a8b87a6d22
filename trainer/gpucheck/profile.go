package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mathtree/cgo"
)

// profile leaves its trace among the results.
func (k *kit) profile(dir, recipe string) ([]string, error) {
	s, err := k.newStepper(recipe, 4)
	if err != nil {
		return nil, err
	}
	stepsPerSecond, _, err := s.passes(k.duration() / 2)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "trace.json")
	if err := cgo.Profile(path, func() error { _, _, err := s.passes(0); return err }); err != nil {
		return nil, err
	}
	trace, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(trace)
	path = filepath.Join(k.out, "trace-"+fileName(recipe)+".json.gz")
	if err := errors.Join(err, packer.Close(), os.WriteFile(path, packed.Bytes(), 0o666)); err != nil {
		return nil, err
	}
	counts, busy, err := readTrace(trace)
	steps, step := float64(len(s.batches)), 1000/stepsPerSecond
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	case counts["cpu_op"] == 0:
		return nil, errors.New("the profiler recorded no operation")
	case !k.onRealGPU():
		return cellsOf("%.1f|-|-|-|-", step), nil
	case counts["kernel"] == 0:
		return nil, errors.New("the profiler recorded no kernel; it needs NVIDIA's CUPTI, which this machine may forbid")
	}
	return cellsOf("%.1f|%.0f|%.0f|%.1f|%.0f%%", step, counts["kernel"]/steps, (counts["gpu_memcpy"]+counts["gpu_memset"])/steps,
		busy/steps, 100*max(1-busy/steps/step, 0)), nil
}

// readTrace counts the events of each category, and the milliseconds in which the device had any work. cuDNN's streams overlap.
func readTrace(content []byte) (counts map[string]float64, busy float64, err error) {
	type event struct {
		Category string  `json:"cat"`
		Start    float64 `json:"ts"` // in microseconds
		Length   float64 `json:"dur"`
	}
	var trace struct{ TraceEvents []event }
	if err := json.Unmarshal(content, &trace); err != nil {
		return nil, 0, err
	}
	slices.SortFunc(trace.TraceEvents, func(a, b event) int { return cmp.Compare(a.Start, b.Start) })
	counts, busyUntil := map[string]float64{}, 0.0
	for _, e := range trace.TraceEvents {
		counts[e.Category]++
		if end := e.Start + e.Length; end > busyUntil && slices.Contains([]string{"kernel", "gpu_memcpy", "gpu_memset"}, e.Category) {
			busy += end - max(e.Start, busyUntil)
			busyUntil = end
		}
	}
	return counts, busy / 1000, nil
}
