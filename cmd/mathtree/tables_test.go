package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mathtree/trainer"
)

func put(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(content), 0o666))
}

// reportFiles gives every file of the default report by its path.
func reportFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(defaultReport), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(contentOf(t, defaultReport, name))
		}
		return err
	}))
	return files
}

const defaultReport = "runs/tables/table/report"

func TestKeysWithNoEffectStartNoRun(t *testing.T) {
	const key = "decoder.seq2tree.parent_feed"
	workshop(t, "rows.gts.recipe = 'tiny'\nrows.b = { recipe = 'tiny', against = 'gts', set."+key+" = false }")
	failure(t, 2, `table.toml:2: in the row b, `+key+` has no effect with decoder.name = "gts"`, plainly, "reproduce", "table.toml")
	failure(t, 2, key+" has no effect", plainly, "train", "tiny.toml", "--set", key+"=false")
	failure(t, 2, "ranker.problems has no effect", plainly, "bench", "tiny.toml", "--set", "ranker.problems=9")
	failure(t, 2, "nothing to choose from with search.beam = 1", plainly, "train", "tiny.toml", "--set", "search.prefer_round=4")
	put(t, "deep.toml", "a = "+strings.Repeat("{a = ", 1000)+"1"+strings.Repeat("}", 1000))
	failure(t, 2, "deep.toml:1: this is nested", plainly, "reproduce", "deep.toml")
	if _, err := os.Stat("runs"); err == nil {
		t.Error("a refused command left a folder")
	}
}

func TestARunThatBeganWithSuchKeysGoesOn(t *testing.T) {
	workshop(t, "")
	// As the released program started it.
	overrides := []string{"search.prefer_round=4", "ranker.problems=9"}
	config, err := trainer.LoadConfig("tiny.toml", overrides...)
	check(t, err)
	_, err = trainer.Train(t.Context(), config, trainer.Options{Dir: "run"})
	check(t, err)
	failure(t, 0, "resumed", plainly, "train", "tiny.toml", "--out", "run", "--set", overrides[0], "--set", overrides[1], "--set", "train.epochs=2")
}

// The released store has ranked runs and no plain figures.
func TestThePlainSearchStandsBesideAPublishedFigure(t *testing.T) {
	unpack(t, secondRelease)
	put(t, "table.toml", `
rows.long = { recipe = "ranked.toml", published = 50 }
rows.short = { recipe = "ranked.toml", set.train.epochs = 2, against = "long", published = 40 }
rows.both.ensemble.members = ["long", "short"]`)
	type score struct{ Mean float64 }
	rows := jsonOf[struct {
		Rows []struct{ Score, Plain score }
	}](t, "reproduce", "table.toml").Rows
	right := 0.0
	recorded := linesIn[predictionLine](t, "recorded/plain.jsonl")
	for _, line := range recorded {
		if line.Correct {
			right++
		}
	}
	plain, ranked := right/float64(len(recorded)), 10.0/12
	if rows[0].Plain.Mean != plain || rows[0].Score.Mean != ranked || plain == ranked || starts() != 3 {
		t.Errorf("after %d starts the rows are %+v; the released plain search has %v", starts(), rows, plain)
	}
	output(t, "mathtree", "ensemble", "-o", "both.pt", "finished", findRun(t, "epochs = 2"))
	if want := jsonOf[struct{ Accuracy float64 }](t, "eval", "both.pt", "--plain").Accuracy; rows[2].Plain.Mean != want {
		t.Errorf("the ensemble has %+v, and eval gives %v", rows[2], want)
	}
	files := reportFiles(t)
	wantIn(t, files["tables/results.csv"], "Accuracy (%),Plain search (%),Accuracy (%) (published)", fmt.Sprintf(",%.12g,50,", 100*plain))
	wantIn(t, files["figures/results.csv"], fmt.Sprintf(`"Accuracy, plain search",long,%.12g,`, 100*plain))
	wantIn(t, files["tables/comparisons.csv"], "With plain search,Difference (published)")
	wantIn(t, files["report.md"], "short differs from long in train.epochs = 2, not 4.", "a ranker weighs the beam's values")
}

// findRun gives the folder of the stored run whose config has a line.
func findRun(t *testing.T, line string) string {
	t.Helper()
	return filepath.Dir(strings.TrimSpace(output(t, "sh", "-c", `grep -lx "$0" runs/store/*/config.toml`, line)))
}

func TestRowsFromOutsideKeepTheirFigures(t *testing.T) {
	workshop(t, `
tests = ["problems.csv"]
set.data.test = "test.csv"
rows.gts.recipe = "tiny.toml"
rows.theirs = { predictions = "theirs.jsonl", in_order = true, prediction_field = "said", against = "gts" }`)
	const test = "question,equation\nAnn has 5 hats and gets 3. How many?,5+3\nBo has 9 cups and drops 2. How many?,9-2\n"
	put(t, "test.csv", test)
	put(t, "theirs.jsonl", `{"said": 8, "guess": 1}`+"\n"+`{"said": 7, "guess": 1}`)
	if got := jsonOf[studied](t, "reproduce", "table.toml").Rows[1].Score; got == nil || got.Mean != 1 {
		t.Fatalf("two right predictions score %+v", got)
	}
	want := reportFiles(t)["report.md"]
	if !regexp.MustCompile(`copies left out \|\n.*\n\| gts .* 36 \|`).MatchString(want) {
		t.Errorf("36 of the further test's problems were trained on, and the report is\n%s", want)
	}
	wantSame := func(after string) {
		if got := reportFiles(t)["report.md"]; got != want {
			t.Errorf("after %s, the report\n%s\nbecame\n%s", after, want, got)
		}
	}
	check(t, os.Remove(defaultReport+"/report.md"))
	output(t, "sh", "-c", `sed -i 's/"copies_left_out":36,//' runs/store/scored/*`) // as the released program stored a score
	failure(t, 0, "theirs.*100", `cd runs && exec mathtree "$@"`, "report", "tables/table")
	wantSame("a call from another folder")

	put(t, "test.csv", strings.Replace(test, "9-2", "9+2", 1))
	failure(t, 1, "the row theirs: .*data.test had SHA-256", plainly, "report", "runs/tables/table")
	check(t, os.Remove("theirs.jsonl"))
	failure(t, 1, "the table needs theirs.jsonl", plainly, "report", "runs/tables/table")
	wantSame("two refusals")
}

func TestAReportLosesNoEditAndKeepsNothingStale(t *testing.T) {
	workshop(t, "")
	here, err := os.Getwd()
	check(t, err)
	check(t, os.Mkdir("private", 0o777))
	check(t, os.Rename("problems.csv", "private/problems.csv"))
	table := "cases = 1\n" + twoRows + fmt.Sprintf("data.train = %q", filepath.Join(here, "private/problems.csv"))
	put(t, "table.toml", table)
	output(t, "mathtree", "reproduce", "table.toml")
	files := reportFiles(t)
	wantIn(t, files["report.md"], "Data: problems.csv")
	for name, content := range files {
		if strings.Contains(content, "private") {
			t.Errorf("%s has the data's folder", name)
		}
	}

	const edit = "% mine\n"
	put(t, defaultReport+"/tables/comparisons.csv", edit)
	put(t, defaultReport+"/tables/cases-kept.tex", files["tables/comparisons.tex"])
	put(t, "table.toml", regexp.MustCompile("(against|cases) = .*").ReplaceAllString(table, ""))
	output(t, "mathtree", "reproduce", "table.toml")
	files = reportFiles(t)
	if _, stays := files["tables/comparisons.tex"]; stays || files["tables/comparisons.csv"] != edit || files["tables/cases-kept.tex"] == "" {
		t.Errorf("the report has %s", output(t, "ls", "-R", defaultReport))
	}
}

// The first release kept no hashes of its reports, so nothing tells an edited file from another.
func TestAnEditOfTheFirstReleasesReportIsKept(t *testing.T) {
	unpack(t, "table.tar.xz")
	edited := string(contentOf(t, defaultReport, "report.tex")) + "% mine\n"
	put(t, defaultReport+"/report.tex", edited)
	output(t, "mathtree", "report", "runs/tables/table")
	if kept, _ := filepath.Glob(defaultReport + "/earlier-*/report.tex"); len(kept) != 1 || string(contentOf(t, kept[0])) != edited {
		t.Errorf("the earlier files are %v", kept)
	}
}

func TestSlurmRefusesKeysThatTheModelCannotTake(t *testing.T) {
	bertWorkshop(t)
	mockSlurm(t)
	failure(t, 1, "tuned_layers", plainly, "reproduce", "table.toml", "--slurm", "--set", "encoder.pretrained.tuned_layers=99")
}

// wantRebuildNoticed takes the program of docs/writing-a-model.md.
func wantRebuildNoticed(t *testing.T, mine string) {
	workshop(t, "rows.gated = { recipe = 'tiny', set.decoder.name = 'gated' }")
	output(t, mine, "reproduce", "table.toml")
	check(t, os.WriteFile("rebuilt", append(contentOf(t, mine), 0), 0o777))
	const rebuilt, first = `exec ./rebuilt "$@"`, `exec "$MINE" "$@"`
	failure(t, 2, "trained the runs of gated; .*--redo gated.*--trust gated", rebuilt, "reproduce", "table.toml")
	failure(t, 2, `"gate" is no row that the table trains; those are gated`, rebuilt, "reproduce", "table.toml", "--redo", "gate")
	failure(t, 0, "left=0", rebuilt, "reproduce", "table.toml", "--trust", "gated")
	failure(t, 0, "left=1", rebuilt, "reproduce", "table.toml", "--redo", "gated")
	failure(t, 2, "trained the runs of gated", first, "reproduce", "table.toml")
	if kept := epochsDone("runs/store/replaced"); kept != 1 || starts() != 1 {
		t.Errorf("the store has %d starts, and has kept %d epochs", starts(), kept)
	}
}
