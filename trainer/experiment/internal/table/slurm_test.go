package table

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

func TestScriptAsksForWhatTheConfigSays(t *testing.T) {
	array := JobArray{
		Slurm: Slurm{
			Partition: "gpu", GPUs: 1, CPUs: 4, Memory: "8G", Time: "1-00:00:00", WarnSeconds: 90, MaxRunning: 3,
			Options: "--account=lab",
		},
		Name: "table", Indices: []int{0, 1, 2, 5, 7, 8}, LogDir: "/a 100%",
	}
	script, err := array.Script()
	testkit.Check(t, err)
	head, _, _ := strings.Cut(string(script), "\n\n")
	for _, option := range []string{
		"--array=0-2,5,7-8%3", "--partition=gpu", "--gres=gpu:1", "--cpus-per-task=4", "--mem=8G", "--time=1-00:00:00",
		"--signal=B:USR1@90", "--requeue", "--open-mode=append", `--output="/a 100%%/%A_%a.log"`, "--account=lab",
	} {
		if !strings.Contains(head+"\n", "\n#SBATCH "+option+"\n") {
			t.Errorf("%s is not in\n%s", option, head)
		}
	}

	array.LogDir = "/a\nb"
	_, err = array.Script()
	testkit.WantError(t, err, "rename it")
	array.Time = "4h"
	testkit.WantError(t, array.Validate(), "must look like")
}

func TestSplitKeepsToTheClustersLimits(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	split := func(config string) ([]JobArray, error) {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "scontrol"), []byte("#!/bin/sh\necho '"+config+"'\n"), 0o777))
		return JobArray{Indices: []int{0, 1, 2, 1000, 1001, 1002, 5000}}.Split(t.Context())
	}
	for config, want := range map[string]string{
		"":                     "0+[0 1 2 1000] 1001+[0 1] 4004+[996] ",
		"MaxArraySize  = 5001": "0+[0 1 2 1000 1001 1002 5000] ",
		"MaxArraySize  = 5000": "0+[0 1 2 1000 1001 1002] 5000+[0] ",
		"MaxArraySize  = 1002\nSchedulerParameters = bf_continue,max_array_tasks=3": "0+[0 1 2] 0+[1000 1001] 1002+[0] 4008+[992] ",
	} {
		parts, err := split(config)
		testkit.Check(t, err)
		got := ""
		for _, part := range parts {
			got += fmt.Sprintf("%d+%v ", part.Offset, part.TaskIDs())
		}
		if got != want {
			t.Errorf("with %q the offsets and ids are %s, want %s", config, got, want)
		}
	}
	_, err := split("MaxArraySize = 0")
	testkit.WantError(t, err, "allows no job arrays")
}

func TestSubmitSaysWhyItCannot(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	_, err := Submit(t.Context(), "job.sh")
	testkit.WantError(t, err, "no sbatch on the PATH")
	refusal := "#!/bin/sh\necho 'invalid partition' >&2; exit 1\n"
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "sbatch"), []byte(refusal), 0o777))
	_, err = Submit(t.Context(), "job.sh")
	testkit.WantError(t, err, "invalid partition")
}
