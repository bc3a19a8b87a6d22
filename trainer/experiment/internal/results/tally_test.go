package results

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"mathtree/internal/testkit"
	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
	"mathtree/trainer/internal/rundir"
)

const twoByTwo = `
cases = 1
grid = { seeds = 2, folds = 2 }
set.data.split = "folds"
rows.a = { recipe = "recipe.toml", published = 74.3, against = "b" }
rows.b = { recipe = "recipe.toml", published = 70, set.search.beam = 1 }
groups.long = { min_operators = 2, published.a = 50 }
groups.worded = { keywords = ["RED apples"] }
`

// fabricate stores the table's runs, in order. A run is a 1 or a 0 for each problem, or empty if it is absent.
// The first problem of each has two operators and the keyword.
func fabricate(t *testing.T, results ...string) (table.Table, store.Store) {
	t.Helper()
	return fabricateOf(t, twoByTwo, results...)
}

// fabricateOf takes a table with four runs to a variant. A run validates as well as it tests.
func fabricateOf(t *testing.T, text string, results ...string) (table.Table, store.Store) {
	t.Helper()
	t.Chdir(t.TempDir())
	testkit.Check(t, os.WriteFile("recipe.toml", nil, 0o666))
	testkit.Check(t, os.WriteFile("t.toml", []byte(text), 0o666))
	planned, err := table.Load("t.toml", false, nil)
	testkit.Check(t, err)
	runs := store.Store{Dir: "store"}
	for i, verdicts := range results {
		cell := &planned.Variants[i/4].Cells[i%4]
		if cell.Run = fmt.Sprint("run", i); verdicts == "" {
			continue
		}
		var predictions strings.Builder
		for j, verdict := range verdicts {
			o := trainer.Outcome{ID: fmt.Sprint(i%2, "-", j), GoldExpression: "(1/2) + 3", Correct: verdict == '1'}
			if o.Tokens = []string{"bored", "apples"}; j == 0 {
				o.GoldExpression, o.Tokens = "1 / 2 + 3", []string{"Red", "apples"}
			}
			testkit.Check(t, json.NewEncoder(&predictions).Encode(o))
		}
		validation := ""
		if cell.Config.Data.Has("valid") {
			validation = fmt.Sprint(`, "valid_accuracy": `, float64(strings.Count(verdicts, "1"))/float64(len(verdicts)))
		}
		for name, content := range map[string]string{
			rundir.Meta:        `{"format": 1, "data_sha256": {"file": "abc"}}`,
			rundir.Config:      cell.Config.String(),
			rundir.Metrics:     fmt.Sprintf(`{"epoch": 1, "step": 1, "loss": %d}`, i),
			rundir.Predictions: predictions.String(),
			rundir.Result:      fmt.Sprintf(`{"total": %d, "epochs": 80%s}`, len(verdicts), validation),
		} {
			testkit.Check(t, os.MkdirAll(runs.Run(cell.Run, "test").Dir, 0o777))
			testkit.Check(t, os.WriteFile(runs.Run(cell.Run, "test").Path(name), []byte(content), 0o666))
		}
		claim, err := runs.Run(cell.Run, "test").Claim()
		testkit.Check(t, err)
		testkit.Check(t, claim.Seal(rundir.Records...))
		claim.Close()
	}
	return planned, runs
}

func tallyOf(t *testing.T, planned table.Table, runs store.Store, wanted ...string) *Tally {
	t.Helper()
	tallied, err := New(planned, runs)
	testkit.Check(t, err)
	var text strings.Builder
	text.WriteString(Document(tallied).String())
	for _, want := range wanted {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in\n%s", want, &text)
		}
	}
	return tallied
}

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestFoldsArePooledAndSeedsAveraged(t *testing.T) {
	planned, runs := fabricate(t, "11", "110000", "11", "111100", "00", "100001", "01", "000001")
	tallied := tallyOf(t, planned, runs, "62.5 ± 17.7", "+4.3", "of its 5 folds only 0, 1; SHA-256 abc (file)",
		"Epoch: the last of 80", "3 problems are solved only by a and 1 only by b")
	a, c := tallied.Rows[0], tallied.Comparisons[0]
	wantNear(t, "the mean of 4/8 and 6/8", a.Score.Mean, 0.625)
	wantNear(t, "the difference", c.Difference, 0.375)
	wantNear(t, "McNemar's p for 6 against 1", c.McNemarP, 2*8.0/128)
	wantNear(t, "the p of t = 3 with one degree of freedom", *c.PairedTP, 1-2*math.Atan(3)/math.Pi)
	for i, group := range tallied.Rows[1].Groups {
		if wantNear(t, group.Label, group.Score.Mean, 0.25); group.Score.Problems != 2 {
			t.Errorf("group %d has %d problems", i, group.Score.Problems)
		}
	}
	document := Document(tallied)
	wantNear(t, "the mean loss", document.Sections[len(document.Sections)-1].Figures[0].Series[1].Points[0].Y, 5.5)
	if !tallied.Complete || *a.Published != 0.743 || len(document.Errors) != 4+6 {
		t.Errorf("the tally is %+v, with %d errors", tallied, len(document.Errors))
	}
}

func TestAFinishedRunFacesEverySeed(t *testing.T) {
	for firstSeed, want := range map[string]Comparison{"10": {Difference: 0.75, Seeds: 2}, "": {Difference: 1, Seeds: 1}} {
		planned, runs := fabricate(t, firstSeed, "1", "11", "1", "00", "", "00", "")
		planned.Variants[1].Run, planned.Variants[1].Cells = runs.Run("run4", "test").Dir, nil
		got := tallyOf(t, planned, runs).Comparisons
		if len(got) != 1 || got[0].Difference != want.Difference || got[0].Seeds != want.Seeds {
			t.Errorf("with the first seed %q, the comparisons are %+v", firstSeed, got)
		}
	}
}

func TestAPartialTableCountsOnlyWhatIsComparable(t *testing.T) {
	planned, runs := fabricate(t, "10", "1111", "11", "", "00", "", "", "")
	tallied := tallyOf(t, planned, runs, "Partial: 4 of 8 runs are missing", "Missing: a, run3 (new)", "2 of 4",
		"Data (b): math23k, of its 5 folds only 0;")
	wantNear(t, "the one whole seed", tallied.Rows[0].Score.Mean, 5.0/6)
	wantNear(t, "the difference on the common fold", tallied.Comparisons[0].Difference, 0.5)

	planned, runs = fabricate(t, "", "", "", "", "", "", "", "")
	tallyOf(t, planned, runs, "Partial: 8 of 8", "no finished seed and fold in common")
	planned, runs = fabricate(t, "1", "1", "1", "1", "11", "1", "11", "1")
	tallyOf(t, planned, runs, "scored on different problems")
}

func TestADamagedRunIsMissing(t *testing.T) {
	for _, damage := range [][3]string{
		{rundir.Predictions, "{}", "predictions.jsonl is damaged, or is not what its run wrote; repeat"},
		{rundir.Result, "", "result.json is damaged"},
		{rundir.Config, "data.split = 'folds'\ntrain.epochs = 90", "trained with train.epochs = 90, not 80"},
	} {
		planned, runs := fabricate(t, "11", "1", "11", "1", "11", "1", "11", "1")
		testkit.Check(t, os.WriteFile(runs.Run("run0", "test").Path(damage[0]), []byte(damage[1]), 0o666))
		tallyOf(t, planned, runs, "Partial: 1 of 8", damage[2])
	}
}

// A recipe may hold an idle key, but it makes no difference to test.
func TestRowsThatDifferInNoKeyAreNotCompared(t *testing.T) {
	planned, runs := fabricate(t, "", "", "", "", "", "", "", "")
	tallyOf(t, planned, runs, "a differs from b in search.beam = 5, not 1.")
	keys := &planned.Variants[1].Cells[0].Config
	keys.Search.Beam, keys.Decoder.Seq2Tree.ParentFeed = 5, false
	tallyOf(t, planned, runs, "a and b differ in no key that has an effect, so they are not compared.")
}

func TestATunedRowIsDescribedByWhatEachFoldChose(t *testing.T) {
	planned, runs := fabricateOf(t, `
grid = { seeds = 2, folds = 2 }
set.data = { split = "folds", holdout = 0.1 }
rows.a = { recipe = "recipe.toml", tune.values.data.train_limit = [10, 20, 30] }`,
		"0", "0", "0", "0", "1", "0", "1", "0", "0", "1", "0", "1")
	tallied := tallyOf(t, planned, runs, "at most 20 training problems", "at most 30 training problems")
	if protocol := strings.Join(tallied.Protocol, "\n"); strings.Contains(protocol, "at most 10") {
		t.Errorf("no fold chose a limit of 10, and the protocol is\n%s", protocol)
	}
}
