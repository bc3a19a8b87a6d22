package store

import (
	"errors"
	"os"
	"testing"

	"mathtree/internal/testkit"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

func nameOf(t *testing.T, overrides ...string) string {
	t.Helper()
	c, err := config.Load("", overrides)
	testkit.Check(t, err)
	name, err := new(Namer).Name(c)
	testkit.Check(t, err)
	return name
}

func TestANameFollowsWhatARunLearns(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, content := range map[string]string{"a": "same", "b": "same", "c": "other"} {
		testkit.Check(t, os.WriteFile(file, []byte(content), 0o666))
	}
	// The SHA-256 of "train.epochs = 3". Should this change, every store would be trained again.
	got := nameOf(t, "train.epochs=3", "train.device=cuda:1", "train.threads=9")
	if got != "gts-math23k-seed1-1aa5c49d0087" {
		t.Errorf("the name is %s", got)
	}
	if a := nameOf(t, "data.train=a"); a != nameOf(t, "data.train=b") || a == nameOf(t, "data.train=c") {
		t.Error("a name follows a file's path, not its content")
	}
}

func TestAClaimExcludesOthersUntilClosed(t *testing.T) {
	run := Store{t.TempDir()}.Run("run", "test")
	claim, err := run.Claim()
	testkit.Check(t, err)
	_, err = run.Claim()
	if state, _ := run.State(); !errors.Is(err, rundir.ErrLocked) || state != Running {
		t.Errorf("a claimed run is %s, and a second claim gives %v", state, err)
	}
	claim.Close()
	if state, _ := run.State(); state != New {
		t.Errorf("a released run is %s", state)
	}
}
