package testkit

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mathtree/cgo"
)

const standIn = "cgo/build/standin.so"

// OnGPU runs body where "cuda" names a GPU: a real one if libtorch has CUDA, and else the stand-in. That must be
// loaded before the program starts, so the test runs again in a process of its own. Make this the test's first call.
func OnGPU(t *testing.T, body func()) {
	t.Helper()
	Slow(t)
	switch _, err := cgo.CountGPUs(); {
	case err == nil:
		body()
	case cgo.BuiltWithCUDA():
		t.Skip("skipped: needs a GPU, or a CPU-only libtorch for the stand-in:", err)
	case onStandIn():
		t.Fatal("the stand-in did not load:", err)
	default:
		repeatOnStandIn(t)
	}
}

// NeedsStandIn skips a test that is on a real GPU. Call it inside [OnGPU].
func NeedsStandIn(t *testing.T) {
	t.Helper()
	if !onStandIn() {
		t.Skip("skipped: needs the stand-in, and this GPU is real")
	}
}

// Trace is the stand-in's line for each operation and wait of work. On a real GPU it skips the test.
func Trace(t *testing.T, work func()) []string {
	t.Helper()
	NeedsStandIn(t)
	path := filepath.Join(t.TempDir(), "trace")
	t.Setenv("STANDIN_TRACE", path)
	work()
	Check(t, os.Unsetenv("STANDIN_TRACE"))
	lines, err := os.ReadFile(path)
	Check(t, err)
	return strings.Split(strings.TrimSpace(string(lines)), "\n")
}

func onStandIn() bool { return strings.Contains(os.Getenv("LD_PRELOAD"), filepath.Base(standIn)) }

func repeatOnStandIn(t *testing.T) {
	t.Helper()
	if _, err := os.Stat(InRepository(standIn)); err != nil {
		t.Skip("skipped: needs the stand-in GPU, which `make test` builds")
	}
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	// A -run that names subtests keeps its hold on them.
	asked := strings.Split(flag.Lookup("test.run").Value.String(), "/")
	for _, level := range asked[min(len(asked), strings.Count(t.Name(), "/")+1):] {
		only += "/" + level
	}
	command := exec.Command(os.Args[0], "-test.v", "-test.run="+only, "-test.timeout="+flag.Lookup("test.timeout").Value.String())
	// LD_PRELOAD would split a path at its spaces, and LD_LIBRARY_PATH does not.
	folder, name := filepath.Split(InRepository(standIn))
	command.Env = append(os.Environ(), "LD_PRELOAD="+name+" "+os.Getenv("LD_PRELOAD"),
		"LD_LIBRARY_PATH="+strings.TrimSuffix(folder+":"+os.Getenv("LD_LIBRARY_PATH"), ":"))
	output, err := command.CombinedOutput()
	// The margin keeps its lines from being read as this process's own.
	t.Log("on the stand-in:\n| " + strings.ReplaceAll(strings.TrimSpace(string(output)), "\n", "\n| "))
	ended := func(verdict string) bool { return strings.Contains(string(output), "--- "+verdict+": "+t.Name()+" (") }
	if err == nil && ended("SKIP") {
		t.SkipNow()
	} else if err != nil || !ended("PASS") {
		t.Fatal("the test did not pass on the stand-in:", err)
	}
}
