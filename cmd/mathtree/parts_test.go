package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

func TestARunIsTestedOnWordingsThatItNeverSaw(t *testing.T) {
	workshop(t, "")
	problems := "question,equation\n"
	for i := range 60 {
		problems += fmt.Sprintf("Team %c has %d pens and gets 3.,%[2]d+3\n", 'a'+i%20, 10+i%40)
	}
	check(t, os.WriteFile("problems.csv", []byte(problems), 0o666))
	type result struct {
		Total, Parameters int
		Leaked            *int
	}
	got := jsonOf[result](t, "train", "tiny.toml", "--out", "run")
	if got.Total != 6 || got.Leaked == nil || *got.Leaked != 0 || got.Parameters < 1000 {
		t.Errorf("the result is %+v", got)
	}
	// An export does not say which problems went where, but finds them again.
	output(t, "mathtree", "export", "run", "-o", "model.safetensors")
	if !strings.Contains(record(t, "run/best.pt", "mathtree.json"), `"members"`) || strings.Contains(string(contentOf(t, "model.safetensors")), "members") {
		t.Error("the membership of the parts is not in the run alone")
	}
	output(t, "mathtree", "eval", "model.safetensors", "--predictions", "again.jsonl")
	wantRecorded[predictionLine](t, "run/predictions.jsonl", "again.jsonl")
}

func TestReleasedRunsOfOtherPartsAreNeverPooled(t *testing.T) {
	unpack(t, secondRelease)
	wantIn(t, output(t, "mathtree", "report", "runs/tables/table"), "The examples have changed")
	failure(t, 2, "--redo long --redo short", plainly, "reproduce", "table.toml", "--set", "grid.seeds=2")
	if starts() != 3 {
		t.Errorf("the store has %d starts", starts())
	}
}

func TestReleasedRunsOfTheSameExamplesTakeAnotherSeed(t *testing.T) {
	testkit.Slow(t)
	unpack(t, "table.tar.xz")
	if got := jsonOf[tabled](t, "reproduce", "table.toml", "--set", "grid.seeds=2"); !got.Complete || starts() != 4 {
		t.Errorf("the table is %+v, after %d starts", got, starts())
	}
}

func TestAReleasedRunSaysThatItsExamplesHaveChanged(t *testing.T) {
	unpack(t, secondRelease)
	said := func() string { return output(t, "sh", "-c", "mathtree eval finished 2>&1") }
	if got := said(); strings.Contains(got, "examples have changed") {
		t.Errorf("a run whose file is read as it was gives\n%s", got)
	}
	// As if that release had found one more number in the first test problem.
	output(t, "sed", "-i", `1s/"tokens":\[/&"7",/`, "finished/predictions.jsonl")
	wantIn(t, said(), "examples have changed", "(10 of 12)")
}
