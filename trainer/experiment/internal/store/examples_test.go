package store

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"mathtree/internal/testkit"
	"mathtree/trainer"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// bare is a finished run of the first release, without its checkpoints.
func bare(t *testing.T, name string, outcomes ...trainer.Outcome) Run {
	t.Helper()
	r := Store{"store"}.Run(name, "test")
	lines, err := rundir.Lines(outcomes)
	testkit.Check(t, err)
	testkit.Check(t, os.MkdirAll(r.Dir, 0o777))
	for file, content := range map[string][]byte{rundir.Result: []byte("{}"), rundir.Predictions: lines} {
		testkit.Check(t, os.WriteFile(r.Path(file), content, 0o666))
	}
	return r
}

func TestRunsOfOtherExamplesAreNeverPooled(t *testing.T) {
	t.Chdir(t.TempDir())
	const rows = "question,equation\nAdd 1 and 2.,1+2\nJoin 3 and 4.,3+4\nSum 5 and 6.,5+6\n"
	testkit.Check(t, os.WriteFile("plain.csv", []byte(rows), 0o666))
	testkit.Check(t, os.WriteFile("dozen.csv", []byte(rows+"Add two hundred and 1.,200+1\nAdd a dozen and 2.,12+2\n"), 0o666))
	testkit.Check(t, os.WriteFile("time.csv", []byte(rows+"At 8:30 add 1 and 2.,1+2\n"), 0o666))
	misread := trainer.Outcome{ID: "3", Tokens: []string{"Sum", "5", ",", "6", "0"}, GoldAnswer: new(11.0)}
	for name, c := range map[string]struct {
		keys           []string
		outcomes       []trainer.Outcome
		noted, refused bool
	}{
		"read alike":       {keys: []string{"data.train=plain.csv"}},
		"another reading":  {[]string{"data.train=dozen.csv"}, nil, true, true},
		"a time of day":    {[]string{"data.train=time.csv"}, nil, true, true},
		"a test text":      {[]string{"data.train=plain.csv", "data.split_seed=0"}, []trainer.Outcome{misread}, true, true},
		"a published set":  {keys: []string{"data.name=svamp"}},
		"the data is gone": {keys: []string{"data.train=gone.csv"}, refused: true},
	} {
		keys, err := config.Load("", c.keys)
		testkit.Check(t, err)
		old := Entry{"ours", bare(t, name, c.outcomes...), keys}
		if notes, err := CheckExamples([]Entry{old}); err != nil || (len(notes) > 0) != c.noted {
			t.Errorf("%s: alone, it gets the notes %q and the error %v", name, notes, err)
		}
		_, err = CheckExamples([]Entry{old, {"ours", Store{"store"}.Run("new", "test"), keys}})
		if (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "ours") {
			t.Errorf("%s: beside a new run, it gets the error %v", name, err)
		}
	}
}

func TestAReleasedRunIsRefusedOnlyForAWarmUpThatIsNowShorter(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ key, metrics, want string }{
		{"search.prefer_round=4", `{"step":3}`, "An earlier release trained runs of old"},
		{"train.warmup_steps=10", `{"step":3}`, ""},
		{"train.warmup_steps=11", `{"step":3}`, "--redo old"},
		{"train.warmup_steps=12", "", ""}, // stopped in its first epoch
	} {
		keys, err := config.Load("", []string{"data.name=svamp", "train.epochs=10", c.key})
		testkit.Check(t, err)
		old := Entry{"old", bare(t, c.key), keys}
		testkit.Check(t, os.WriteFile(old.Run.Path(rundir.Metrics), []byte(c.metrics+"\n"), 0o666))
		notes, err := CheckExamples([]Entry{old, {"another row", Store{"store"}.Run("new", "test"), keys}})
		if got := fmt.Sprint(notes, err); !strings.Contains(got, cmp.Or(c.want, "[] <nil>")) {
			t.Errorf("%s gives %s", c.key, got)
		}
	}
}

func TestADiscardedRunIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, kept := range []string{"store/replaced/run-1", "store/replaced/run-2"} {
		r := bare(t, "run")
		claim, err := r.Claim()
		testkit.Check(t, err)
		if r.Discard() == nil {
			t.Error("a run is discarded while another process has it")
		}
		claim.Close()
		testkit.Check(t, r.Discard())
		if state, _ := r.State(); state != New || !(Run{Dir: kept}).has(rundir.Result) {
			t.Errorf("the run is %s, or is not in %s", state, kept)
		}
	}
}
