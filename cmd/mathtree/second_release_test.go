package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The second release, c46a4e6, wrote this archive, with its own results under recorded/. Never write it again.
// Its problems repeat and have numbers such as 12.0, so a new rule of splitting or reading must leave these models alone.
const secondRelease = "second-release.tar.xz"

type predictionLine struct {
	ID, Expression string
	Tokens         []string
	Probability    float64
	Member         int
	Correct        bool
}

// wantRecorded compares two files of JSON lines. The tolerance is for the rounding of other CPUs and kernels.
func wantRecorded[Line any](t *testing.T, recorded, today string) {
	t.Helper()
	want := linesIn[Line](t, recorded)
	if diff := cmp.Diff(want, linesIn[Line](t, today), cmpopts.EquateApprox(1e-3, 0)); diff != "" || len(want) == 0 {
		t.Errorf("%s (-) and %s (+) differ:\n%s", recorded, today, diff)
	}
}

func TestSecondReleasesModelsPredictAsRecorded(t *testing.T) {
	unpack(t, secondRelease)
	for args, recorded := range map[string]string{
		"finished":                  "finished/predictions.jsonl",
		"finished/last.pt":          "finished/predictions.jsonl",
		"finished --prefer-round 1": "recorded/plain.jsonl",
		"exported":                  "finished/predictions.jsonl",
		"hybrid.pt":                 "recorded/hybrid.jsonl",
		"summed.safetensors":        "recorded/summed.jsonl",
	} {
		t.Run(args, func(t *testing.T) {
			today := filepath.Join(t.TempDir(), "today.jsonl")
			output(t, "mathtree", append([]string{"eval", "--predictions", today}, strings.Fields(args)...)...)
			wantRecorded[predictionLine](t, recorded, today)
		})
	}
}

// The run was stopped at step 42 of 80, when its ranker had learned twice. It has no dropout, and "finished" is its twin.
func TestSecondReleasesRankedRunResumes(t *testing.T) {
	unpack(t, secondRelease)
	output(t, "mathtree", "train", "ranked.toml", "--out", "stopped")
	wantIn(t, string(contentOf(t, "stopped", "meta.json")), `"step": 42,`)
	wantRecorded[epochLine](t, "finished/metrics.jsonl", "stopped/metrics.jsonl")
	wantRecorded[predictionLine](t, "finished/predictions.jsonl", "stopped/predictions.jsonl")
}

func TestSecondReleasesFinishedRunIsLeftAlone(t *testing.T) {
	unpack(t, secondRelease)
	files := func() string {
		return output(t, "sh", "-c", "cd finished && cksum *.pt metrics.jsonl predictions.jsonl result.json")
	}
	before := files()
	result := jsonOf[struct{ Correct, Total int }](t, "train", "ranked.toml", "--out", "finished")
	if after := files(); after != before || result.Correct != 10 || result.Total != 12 {
		t.Errorf("the result is %+v. The files were\n%s\nand are\n%s", result, before, after)
	}
}

func TestSecondReleasesExportIsReplacedUnlessEdited(t *testing.T) {
	unpack(t, secondRelease)
	check(t, os.CopyFS("edited", os.DirFS("exported")))
	check(t, os.WriteFile("edited/README.md", []byte("mine"), 0o666))
	failure(t, 2, "README.md exists", plainly, "export", "hybrid.pt", "-o", "edited/")
	output(t, "mathtree", "export", "hybrid.pt", "-o", "exported/")
	output(t, "mathtree", "eval", "exported", "--predictions", "today.jsonl")
	wantRecorded[predictionLine](t, "recorded/hybrid.jsonl", "today.jsonl")
}

func TestSecondReleasesTunedTableReportsFromItsStore(t *testing.T) {
	for _, args := range [][]string{{"report", "runs/tables/table"}, {"reproduce", "table.toml"}} {
		t.Run(args[0], func(t *testing.T) {
			unpack(t, secondRelease)
			// Without these, only scored/ has the figures of the ensemble and of the further test file.
			output(t, "sh", "-c", "rm runs/store/*/best.pt")
			wantReportedWithoutTraining(t, "recorded/table.json", 3, args...)
		})
	}
}
