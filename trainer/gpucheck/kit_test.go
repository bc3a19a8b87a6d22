package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mathtree/cmd/cli"
	"mathtree/dataset"
	"mathtree/internal/testkit"
)

// TestMain lets this binary be either program of the kit, which saves linking them.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "mathtree":
		cli.Main()
	case "gpucheck":
		main()
	default:
		m.Run()
	}
}

// programs is the bin of a kit.
func programs(t *testing.T) string {
	t.Helper()
	bin := filepath.Join(t.TempDir(), "a kit", "bin")
	self, err := os.ReadFile("/proc/self/exe")
	testkit.Check(t, errors.Join(err, os.MkdirAll(bin, 0o777)))
	testkit.Check(t, os.WriteFile(filepath.Join(bin, "gpucheck"), self, 0o777))
	testkit.Check(t, os.Link(filepath.Join(bin, "gpucheck"), filepath.Join(bin, "mathtree")))
	return bin
}

// "make check-kit" runs every stage, from the packed kit.
func TestTheKitGoesOnAfterAFailureAndInALaterCommand(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		bin, out := programs(t), filepath.Join(t.TempDir(), "its results")
		check := func(args string, exitCode int, want ...string) {
			t.Helper()
			kit := exec.Command(filepath.Join(bin, "gpucheck"), append(strings.Fields(args), "--small", "--jobs=2", "--out", out)...)
			output, _ := kit.CombinedOutput()
			page, err := os.ReadFile(filepath.Join(out, pageFile))
			if err != nil || kit.ProcessState.ExitCode() != exitCode {
				t.Fatalf("%s ended with %v, want %d; the page: %v\n%s", args, kit.ProcessState, exitCode, err, output)
			}
			for _, pattern := range want {
				if !regexp.MustCompile(pattern).Match(page) {
					t.Errorf("after %s, the page lacks %s:\n%s", args, pattern, page)
				}
			}
			if onStandIn := strings.Contains(string(output), "The GPUs are a stand-in"); onStandIn != strings.Contains(string(page), "the stand-in, not a GPU") {
				t.Errorf("the page mistakes the device:\n%s", page)
			}
		}
		const profiled = `device idle .*\n.*\n\| retrieval-jaccard .* \*\*failed\*\* \|\n\| gts \| \d.* ok \|`
		check("--stages profile --recipes retrieval-jaccard,gts", 1, profiled, "takes no steps", "not run: gts, recipes, speed, signal,")
		check("--stages throughput --at-once 2 --row-limit 1ns", 1, `gts, 2 failed: it took longer than --row-limit`)
		check("--stages gts,signal,profile,throughput --recipes gts --at-once 2", 0, profiled, "`check.sh --stages gts,signal",
			`on cpu .*\n.*\n\| gts \| \d.* ok \|`, `valid accuracy .*\n.*\n\| gts \| \d.* ok \|`,
			`SIGTERM \| 143 .* ok \|`, `SIGINT \| 130 .* ok \|`, `gts, 2 \| [1-9].* ok on try 2 \|`)
	})
}

func TestATimedRowRunsAloneAndOthersTogether(t *testing.T) {
	timed := task{table: table{timed: true}}
	tasks := []task{{}, {}, timed, timed, {}, {}}
	var pairs [2]sync.WaitGroup
	pairs[0].Add(2)
	pairs[1].Add(2)
	var started, ended atomic.Int32
	sideBySide(context.Background(), 4, tasks, func(i int) {
		defer ended.Add(1)
		if started.Add(1); !tasks[i].table.timed {
			pairs[i/4].Done()
			pairs[i/4].Wait() // for ever, unless the two run at once
		}
		time.Sleep(10 * time.Millisecond) // a chance for a wrong start
		if tasks[i].table.timed && (int(ended.Load()) != i || int(started.Load()) != i+1) {
			t.Errorf("timed row %d had company", i)
		}
	})
	if int(ended.Load()) != len(tasks) {
		t.Errorf("%d rows ended", ended.Load())
	}
}

func TestTheKitTakesMath23KOnlyWhole(t *testing.T) {
	testkit.OnGPU(t, func() {
		t.Setenv("MATHTREE_DATA", t.TempDir())
		files := slices.DeleteFunc(dataset.PublishedFiles(), func(path string) bool { return filepath.Base(filepath.Dir(path)) != "math23k" })
		var taken []string
		for _, path := range files {
			testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
			testkit.Check(t, os.WriteFile(path, nil, 0o666))
			k, err := parse(nil)
			testkit.Check(t, err)
			taken = append(taken, k.Data)
		}
		if want := []string{"synthetic", "synthetic", "math23k"}; !slices.Equal(taken, want) {
			t.Errorf("as the files arrive, the kit takes %v, want %v", taken, want)
		}
	})
}

func TestTheKitRefusesWrongArguments(t *testing.T) {
	for args, want := range map[string]string{
		"cpu speed": "name one device", "cpu --stages sped": "choose from gts, recipes", "cpu --recipes gst": "shipped recipe",
		"cpu --jobs 0": "above 0", "cpu --at-once 4,0": "above 0", "gpu": "name auto, cpu",
	} {
		_, err := parse(strings.Fields(args))
		testkit.WantError(t, err, want)
	}
}

func TestAFolderHoldsTheResultsOfOneSetting(t *testing.T) {
	dir, tables := t.TempDir(), []table{{title: "Sums", columns: []string{"gap"}, rows: []row{{name: "gts"}}}}
	r, err := openResults(dir, setting{}, tables)
	testkit.Check(t, err)
	_, err = r.plan(tables)
	testkit.Check(t, err)
	if page, _ := os.ReadFile(filepath.Join(dir, pageFile)); !strings.Contains(string(page), "| gts |  | not run |") {
		t.Errorf("a kill before the first result would leave this page:\n%s", page)
	}
	_, err = openResults(dir, setting{}, tables)
	testkit.WantError(t, err, "wait for it")
	r.folder.Close()
	_, err = openResults(dir, setting{Small: true}, tables)
	testkit.WantError(t, err, "has the results of")
	testkit.Check(t, os.Remove(filepath.Join(dir, resultsFile)))
	_, err = openResults(dir, setting{}, tables)
	testkit.WantError(t, err, "cannot go on from")
}

func TestKernelsThatOverlapKeepTheDeviceBusyOnce(t *testing.T) {
	counts, busy := readTrace([]byte(`{"traceEvents": [
		{"ph": "M", "name": "process_name", "ts": 0},
		{"cat": "cpu_op", "ts": 0, "dur": 9000},
		{"cat": "gpu_memcpy", "ts": 7000, "dur": 500},
		{"cat": "kernel", "ts": 1000, "dur": 2000},
		{"cat": "kernel", "ts": 1500, "dur": 100},
		{"cat": "kernel", "ts": 2000, "dur": 2000}]}`))
	if counts["kernel"] != 3 || busy != 3.5 {
		t.Errorf("the counts are %v and the device was busy for %g ms, want 3 kernels and 3.5", counts, busy)
	}
}
