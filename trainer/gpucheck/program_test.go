package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"mathtree/internal/testkit"
	"mathtree/trainer"
	"mathtree/trainer/internal/machine"
)

// startsOf reads the meta.json of each run that matches a pattern.
func startsOf(t *testing.T, runs string) (starts []machine.Platform) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(runs, "meta.json"))
	testkit.Check(t, err)
	for _, path := range paths {
		var meta struct{ Starts []machine.Platform }
		content, err := os.ReadFile(path)
		testkit.Check(t, err)
		testkit.Check(t, json.Unmarshal(content, &meta))
		starts = append(starts, meta.Starts...)
	}
	return starts
}

func TestATableSharesTwoGPUs(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		if lastGPU(t) == "cuda:0" {
			t.Skip("skipped: needs two GPUs")
		}
		mathtree := filepath.Join(programs(t), "mathtree")
		t.Chdir(t.TempDir())
		table := "rows.gts.recipe = 'gts'\nrows.seq2tree.recipe = 'seq2tree'\nset.train.epochs = 1\n"
		testkit.Check(t, os.WriteFile("table.toml", []byte(table), 0o666))
		args := []string{"reproduce", "table.toml", "--devices", "cuda:0,cuda:1"}
		for _, override := range small {
			if !strings.Contains(override, "t-rnn") && !strings.Contains(override, "transformer") { // idle keys are refused
				args = append(args, "--set", override)
			}
		}
		if output, err := exec.Command(mathtree, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		var devices []string
		for _, start := range startsOf(t, "runs/store/*") {
			devices = append(devices, start.Device)
		}
		if slices.Sort(devices); !slices.Equal(devices, []string{"cuda:0", "cuda:1"}) {
			t.Errorf("the runs took %v", devices)
		}
	})
}

func TestARunAndABenchmarkDescribeTheDevice(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		config, err := trainer.LoadConfig("demo", append(slices.Clip(small), "train.epochs=1")...)
		testkit.Check(t, err)
		dir := t.TempDir()
		_, err = trainer.Train(context.Background(), config, trainer.Options{Dir: dir})
		testkit.Check(t, err)
		benchmark, err := trainer.Bench(context.Background(), config, time.Millisecond)
		testkit.Check(t, err)
		for name, platform := range map[string]machine.Platform{"meta.json": startsOf(t, dir)[0], "bench": benchmark.Platform} {
			if !strings.Contains(platform.GPU, "stand-in") {
				t.Errorf("%s names the GPU %q", name, platform.GPU)
			}
		}
		log, err1 := os.ReadFile(filepath.Join(dir, "log.jsonl"))
		asJSON, err2 := json.Marshal(benchmark)
		testkit.Check(t, errors.Join(err1, err2))
		for _, output := range [][]byte{log, asJSON} {
			if !regexp.MustCompile(`"peak_device_mb":[0-9.]*[1-9]`).Match(output) {
				t.Errorf("no peak of the device's memory is in %s", output)
			}
		}
	})
}
