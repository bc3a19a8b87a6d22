package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"mathtree/cgo"
	"mathtree/internal/safewrite"
)

// profile leaves its trace among the results.
func (k *kit) profile(dir string, r recipe) ([]string, error) {
	s, path := k.warmStepper(r, 4), filepath.Join(dir, "trace.json")
	timing := timeSteps(s, k.duration()/2)
	check(cgo.Profile(path, func() { timeSteps(s, 0) }))
	trace := must(os.ReadFile(path))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(packer.Write(trace))
	check(packer.Close())
	check(safewrite.Write(filepath.Join(k.out, "trace-"+fileName(r.name)+".json.gz"), safewrite.Bytes(packed.Bytes())))

	counts, busy := readTrace(trace)
	steps, step := float64(len(s.Batches)), 1000*timing.Seconds/float64(len(timing.Batches))
	switch {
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
func readTrace(content []byte) (counts map[string]float64, busy float64) {
	type event struct {
		Category string  `json:"cat"`
		Start    float64 `json:"ts"` // in microseconds
		Length   float64 `json:"dur"`
	}
	var trace struct{ TraceEvents []event }
	check(json.Unmarshal(content, &trace))
	slices.SortFunc(trace.TraceEvents, func(a, b event) int { return cmp.Compare(a.Start, b.Start) })
	counts, busyUntil := map[string]float64{}, 0.0
	for _, e := range trace.TraceEvents {
		counts[e.Category]++
		if end := e.Start + e.Length; end > busyUntil && slices.Contains([]string{"kernel", "gpu_memcpy", "gpu_memset"}, e.Category) {
			busy += end - max(e.Start, busyUntil)
			busyUntil = end
		}
	}
	return counts, busy / 1000
}
