package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

type submitted struct {
	Job, Script string
	Indices     []int
	Arrays      []submitted
}

// mockSlurm is a federated cluster that takes two arrays of two tasks, as jobs 42 and 43. It notes what it is told to do.
func mockSlurm(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	for name, body := range map[string]string{
		"sbatch": `echo "$@" >>sbatch.txt; job=$((41 + $(wc -l <sbatch.txt))); for script; do :; done
			[ "$1" = --parsable ] && [ -s "$script" ] && [ $job -le 43 ] && echo "$job;cluster"`,
		"scontrol": `if [ "$*" = "show config" ]; then echo "MaxArraySize = 2"; else echo "$@" >>scontrol.txt; fi`,
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o777))
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func task(script string, index, restarts int) *exec.Cmd {
	command := exec.Command("bash", script)
	command.Dir = "/"
	command.Env = append(os.Environ(), "SLURM_JOB_ID=42", "SLURM_ARRAY_JOB_ID=42",
		fmt.Sprint("SLURM_ARRAY_TASK_ID=", index), fmt.Sprint("SLURM_RESTART_COUNT=", restarts))
	return command
}

func TestASlurmTaskSavesAndRequeuesWhenWarned(t *testing.T) {
	testkit.Slow(t)
	workshop(t, "slurm = { gpus = 0, cpus = 1, max_requeues = 1 }\n"+twoRows+"train.epochs = 20")
	mockSlurm(t)
	array := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm")
	if array.Job != "42" || !slices.Equal(array.Indices, []int{0, 1}) {
		t.Fatalf("the submission is %+v", array)
	}
	check(t, os.Rename("table.toml", "edited.toml")) // the tasks must not need it

	for i, turn := range []struct {
		signal             syscall.Signal
		restarts, exitCode int
	}{
		{syscall.SIGUSR1, 0, 0},
		{syscall.SIGTERM, 0, 143}, // as from scancel
		{syscall.SIGUSR1, 1, 143},
	} {
		before := epochsDone("runs/store")
		shell := begin(t, task(array.Script, 1, turn.restarts))
		waitFor(t, "an epoch", func() bool { return epochsDone("runs/store") > before })
		check(t, shell.Process.Signal(turn.signal))
		_ = shell.Wait()
		calls, _ := os.ReadFile("scontrol.txt")
		saves := strings.Count(inRuns("runs/store", "log.jsonl"), "stopped and saved")
		if shell.ProcessState.ExitCode() != turn.exitCode || string(calls) != "requeue 42_1\n" || saves != i+1 {
			t.Errorf("after %+v: %v, %d saves, and scontrol got %q", turn, shell.ProcessState, saves, calls)
		}
	}
	check(t, task(array.Script, 1, 1).Run())
	if again := jsonOf[submitted](t, "reproduce", "edited.toml", "--slurm"); !slices.Equal(again.Indices, []int{0}) {
		t.Errorf("with run 1 finished, the submission is %+v", again)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func TestATablePastSlurmsLimitIsSplit(t *testing.T) {
	testkit.Slow(t)
	workshop(t, "slurm = { gpus = 0, cpus = 1, max_running = 1 }\ngrid.seeds = 2\n"+twoRows)
	mockSlurm(t)
	all := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm")
	if len(all.Arrays) != 2 || all.Job != "42" || all.Script != all.Arrays[0].Script || len(all.Indices) != 4 {
		t.Fatalf("the submission is %+v", all)
	}
	second := all.Arrays[1].Script
	wantIn(t, output(t, "cat", "sbatch.txt"), "--parsable "+all.Script, "--parsable --dependency=afterany:42 "+second)
	wantIn(t, output(t, "cat", second), "--array=0-1%1\n", "/%A_2+%a.log")

	check(t, task(second, 1, 0).Run())
	check(t, os.Remove("sbatch.txt"))
	again := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm", "--set", "slurm.max_running=0")
	if calls := output(t, "cat", "sbatch.txt"); !slices.Equal(again.Indices, []int{0, 1, 2}) || strings.Contains(calls, "after") {
		t.Errorf("with run 3 finished and no max_running, the submission is %+v, by\n%s", again, calls)
	}
}

func TestARefusedArrayNamesThoseThatWentIn(t *testing.T) {
	workshop(t, "slurm.gpus = 0\ngrid.seeds = 3\n"+twoRows)
	mockSlurm(t)
	failure(t, 1, `(?s)sbatch refused .*3of3.sh.*job 42, for 2 of 6.*job 43`, plainly, "reproduce", "table.toml", "--slurm")
}

func TestOnlyACUDABuildSubmitsGPUTasks(t *testing.T) {
	testkit.Slow(t)
	workshop(t, twoRows) // which hides any GPU, as a login node has none
	mockSlurm(t)
	if cgo.BuiltWithCUDA() {
		script := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm").Script
		wantIn(t, output(t, "cat", script), "--gres=gpu:1", "--devices=cuda")
		return
	}
	t.Setenv("MATHTREE_DATA", "data")
	failure(t, 2, "MATHTREE_CUDA=1.*slurm.gpus=0", plainly, "reproduce", "gts-table3", "--slurm")
	if files := output(t, "ls"); files != "problems.csv\ntable.toml\ntiny.toml\n" {
		t.Errorf("the refusal leaves\n%s", files)
	}

	output(t, "mathtree", "reproduce", "table.toml")
	wantIn(t, output(t, "mathtree", "reproduce", "table.toml", "--slurm"), "Nothing was submitted")
}

func TestASlurmTaskKnowsTheDataFolder(t *testing.T) {
	testkit.Slow(t)
	workshop(t, "slurm.gpus = 0\n"+twoRows)
	mockSlurm(t)
	here, err := os.Getwd()
	check(t, err)
	t.Setenv("XDG_CACHE_HOME", here)
	for data, want := range map[string]string{"my data": here + "/my data", "": here + "/mathtree/data"} {
		t.Setenv("MATHTREE_DATA", data)
		script := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm").Script
		// With no variables, as under SBATCH_EXPORT=NONE.
		got := output(t, "env", "-i", "bash", "-c", `trap "printenv MATHTREE_DATA" EXIT; . "$0" >&2`, script)
		wantIn(t, got, want+"\n")
	}
}

// The time limit is cut once the long run is under way, so that Slurm's own timer warns it after every start.
func TestRealSlurm(t *testing.T) {
	if os.Getenv("MATHTREE_TEST_SLURM") == "" {
		t.Skip("skipped: needs the Slurm that `make test-slurm` starts")
	}
	const probeEpochs, longRun = 200, 70 * time.Second // Slurm looks at its timers every 30 s
	workshop(t, `
slurm = { partition = "test", gpus = 0, cpus = 1, memory = "2G", time = "0:30:00", warn_seconds = 180 }
rows.short.recipe = "tiny.toml"
rows.long.recipe = "long.toml"
`)
	started := time.Now()
	output(t, "mathtree", "train", "tiny.toml", "--set", fmt.Sprint("train.epochs=", probeEpochs))
	long := fmt.Sprintf("extends = 'tiny.toml'\ntrain.epochs = %d", int(probeEpochs*longRun/time.Since(started)))
	check(t, os.WriteFile("long.toml", []byte(long), 0o666))
	calm := begin(t, exec.Command("mathtree", "reproduce", "table.toml", "--out", "calm"))

	job := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm").Job
	waitFor(t, "the long run to start", func() bool { return epochsDone("runs/store") > 2 })
	output(t, "scontrol", "update", "JobId="+job+"_1", "TimeLimit=3")
	waitFor(t, "the queue to empty", func() bool {
		time.Sleep(time.Second)
		return output(t, "squeue", "--noheader") == ""
	})

	log, err := os.ReadFile(filepath.Join("runs/tables/table/slurm", job+"_1.log"))
	check(t, err)
	requeues := strings.Count(string(log), "stopped and saved")
	t.Logf("%s\n%s", output(t, "sbatch", "--version"), log)
	if !jsonOf[tabled](t, "report", "runs/tables/table").Complete || requeues < 2 || starts() != 2+requeues {
		t.Errorf("two runs took %d starts and %d requeues", starts(), requeues)
	}
	check(t, calm.Wait())
	wantSameRuns(t, "runs/store", "calm/runs")
}
