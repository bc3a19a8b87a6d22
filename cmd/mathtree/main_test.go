package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mathtree/internal/testkit"
)

// TestMain puts the real program on the PATH of the tests.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mathtree": main})
}

var commands = map[string]func(*testscript.TestScript, bool, []string){
	// exits CODE ARGS... runs mathtree and expects that exit code.
	"exits": func(script *testscript.TestScript, _ bool, args []string) {
		if err := script.Exec("mathtree", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
			script.Fatalf("got %v, want exit status %s", err, args[0])
		}
	},
}

func TestScripts(t *testing.T) {
	testkit.Slow(t)
	configs, err := filepath.Abs("../../configs")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: commands, Setup: func(env *testscript.Env) error {
		nowhere := httptest.NewServer(http.NotFoundHandler())
		env.Defer(nowhere.Close)
		env.Setenv("MATHTREE_MIRROR", nowhere.URL) // no script may reach the real host
		env.Setenv("HF_ENDPOINT", nowhere.URL)
		env.Setenv("HF_HOME", filepath.Join(env.WorkDir, "huggingface"))
		env.Setenv("CONFIGS", configs)
		env.Setenv("CUDA_VISIBLE_DEVICES", "")
		env.Setenv("OMP_NUM_THREADS", "1") // scripts run side by side
		return nil
	}})
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	var log strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &log)
	}
	return string(out)
}

func TestDemo(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	var result struct{ Accuracy float64 }
	if err := json.Unmarshal([]byte(output(t, "mathtree", "train", "../../configs/demo.toml", "--out", dir, "--json")), &result); err != nil {
		t.Fatal(err)
	}
	if result.Accuracy < 0.95 {
		t.Errorf("the demo scores %v", result.Accuracy)
	}
	// The model is right 98% of the time, and the CPU's rounding decides where it is not, so one miss is allowed.
	// Each language and operator is here more than once: losing any of them still fails.
	var missed []string
	for text, want := range map[string]string{
		"Mia has 17 apples. She buys 8 more apples. How many apples does she have?":         "25",
		"Tom had 30 marbles. He gave 12 marbles to his friend. How many marbles are left?":  "18",
		"There are 6 boxes. Each box holds 9 pencils. How many pencils are there in total?": "54",
		"Ann has 21 books. She gets 13 more books. How many books does she have now?":       "34",
		"Ben has 40 cookies. He eats 7 cookies. How many cookies does he have left?":        "33",
		"There are 7 bags. Each bag holds 12 oranges. How many oranges are there in all?":   "84",
		"小红有25个苹果，吃了9个，还剩多少个苹果？":                                                            "16",
		"小明有17个苹果，又买了8个，现在有多少个苹果？":                                                          "25",
	} {
		if got := output(t, "mathtree", "solve", dir, text); !strings.HasSuffix(got, " = "+want+"\n") {
			missed = append(missed, text+" gives "+got)
		}
	}
	if len(missed) > 1 {
		t.Errorf("the demo misses %d problems:\n%s", len(missed), strings.Join(missed, ""))
	}
}

func TestStartsOnOneCPU(t *testing.T) {
	t.Setenv("OMP_NUM_THREADS", "")
	allowed := strings.TrimSpace(output(t, "awk", "/Cpus_allowed_list/ {print $2 + 0}", "/proc/self/status"))
	got := output(t, "taskset", "-c", allowed, "mathtree", "bench", "../../configs/demo.toml", "--time", "10ms", "--json")
	if !strings.Contains(got, `"threads":1}`) {
		t.Errorf("the benchmark is %s", got)
	}
}

// OpenMP always complains of an empty value, though it aborts only now and then.
func TestOpenMPNeverSeesABlankThreadCount(t *testing.T) {
	for _, value := range []string{"", " "} {
		t.Setenv("OMP_NUM_THREADS", value)
		said, err := exec.Command("mathtree", "--version").CombinedOutput()
		if err != nil || strings.Contains(string(said), "OMP_NUM_THREADS") {
			t.Errorf("with %q the program gives %v, and says:\n%s", value, err, said)
		}
	}
}

func TestSignalsSaveAndExit(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	for i, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGHUP} {
		// env restores SIGHUP if the tests themselves run under nohup.
		command := exec.Command("env", "--default-signal=HUP", "mathtree", "train", "../../configs/demo.toml", "--out", dir)
		log, err := command.StderrPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		var seen string
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if seen += lines.Text() + "\n"; strings.Contains(lines.Text(), "INF training") {
				_ = command.Process.Signal(signal)
			}
		}
		_ = command.Wait()
		if got := command.ProcessState.ExitCode(); got != 128+int(signal) {
			t.Errorf("%v gives exit code %d:\n%s", signal, got, seen)
		}
		if _, err := os.Stat(filepath.Join(dir, "last.pt")); err != nil || strings.Contains(seen, "resumed") != (i > 0) {
			t.Errorf("after %v, last.pt gives error %v, and the log is:\n%s", signal, err, seen)
		}
	}
}
