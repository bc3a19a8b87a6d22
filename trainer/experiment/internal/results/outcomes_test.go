package results

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mathtree/internal/safewrite"
	"mathtree/internal/testkit"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// retally has nothing but a file of outcomes to go by.
func retally(t *testing.T, path string) *Tally {
	t.Helper()
	lines, err := rundir.ReadLines[report.Outcomes](path)
	testkit.Check(t, err)
	tallied := &Tally{Measure: "accuracy", measure: measures["accuracy"]}
	var variants []table.Variant
	for i := range lines {
		line := &lines[i]
		if line.IDs == nil {
			line.IDs = lines[i-1].IDs
		}
		keys, err := config.Parse(path, strings.Join(line.Config, "\n"))
		if testkit.Check(t, err); len(line.Hits) != len(line.IDs) {
			t.Fatalf("line %d has %d outcomes for %d problems", i+1, len(line.Hits), len(line.IDs))
		}
		at := slices.IndexFunc(variants, func(v table.Variant) bool { return v.Name == line.Row && v.Value == line.Value })
		if at < 0 {
			row := table.Row{Name: line.Row, Label: line.Label, Against: line.Against}
			if line.Ensemble != "" { // of one row's seeds, as all that we keep are
				row.Ensemble = &table.Ensemble{Members: []string{line.Against}}
			}
			at, variants = len(variants), append(variants, table.Variant{Row: row, Value: line.Value})
		}
		variants[at].Cells = append(variants[at].Cells, table.Cell{Run: fmt.Sprint(i), Config: table.Config{Config: keys}})
	}
	for _, planned := range variants {
		slices.SortStableFunc(planned.Cells, func(a, b table.Cell) int { return a.Config.Train.Seed - b.Config.Train.Seed })
		tallied.Rows = append(tallied.Rows, tallied.rowOf(gather(planned, func(cell table.Cell, _ place) (run, store.State, string) {
			r := run{cell: cell}
			at, _ := strconv.Atoi(cell.Run)
			for i, id := range lines[at].IDs {
				r.Outcomes = append(r.Outcomes, outcome{ID: id, Correct: lines[at].Hits[i] == '1'})
			}
			return r, store.Finished, ""
		})))
	}
	tallied.compareRows()
	return tallied
}

// manualLines are the starts of the lines of a table in the manual.
func manualLines(t *Tally) (lines []string) {
	for _, row := range t.Rows {
		cells := []string{row.Label, row.Score.cell("").Text, report.Interval("", &row.Score.OverProblems).Text, "", ""}
		for _, c := range t.Comparisons {
			if c.Row == row.Name && c.Value == row.Value {
				cells[3] = fmt.Sprintf("%s (%s)", report.Difference("", &c.Difference).Text, report.Interval("", &c.Interval).Text)
				cells[4] = report.P("", &c.HolmP).Text
			}
		}
		if len(t.Comparisons) == 0 {
			cells = cells[:3]
		}
		if row.Value != "" {
			cells = slices.Insert(cells, 0, row.Value)
		}
		lines = append(lines, strings.Join(strings.Fields("| "+strings.Join(cells, " | ")+" |"), " "))
	}
	return lines
}

func TestOutcomesGiveTheFiguresAndTheRecipesBack(t *testing.T) {
	planned, runs := fabricate(t, "11", "110000", "11", "111100", "00", "100001", "01", "000001")
	whole := tallyOf(t, planned, runs)
	testkit.Check(t, report.Write("report", Document(whole), safewrite.Guard{}))
	kept := retally(t, "report/outcomes.jsonl")
	check(t, "the lines", manualLines(whole), manualLines(kept))
	for i, row := range kept.Rows {
		for j, cell := range row.Cells {
			check(t, row.Name, whole.Rows[i].Cells[j].Config.String(), cell.Config.String())
		}
	}
	if file, _ := os.ReadFile("report/outcomes.jsonl"); strings.Count(string(file), `"ids"`) != 2 || strings.Contains(string(file), "apples") {
		t.Errorf("the file repeats a fold's ids, or has a problem's words:\n%s", file)
	}
}

func TestOutcomesOutliveTheirRuns(t *testing.T) {
	planned, runs := fabricate(t, "11", "1", "11", "1", "00", "1", "01", "0")
	testkit.Check(t, report.Write("report", Document(tallyOf(t, planned, runs)), safewrite.Guard{}))
	before := manualLines(retally(t, "report/outcomes.jsonl"))
	for _, gone := range []string{runs.Run("run0", "test").Dir, runs.Dir} {
		testkit.Check(t, os.RemoveAll(gone))
		testkit.Check(t, report.Write("report", Document(tallyOf(t, planned, runs, "Partial")), safewrite.Guard{}))
		check(t, gone, before, manualLines(retally(t, "report/outcomes.jsonl")))
	}
}

func TestOutcomesNameNoFolder(t *testing.T) {
	planned, runs := fabricate(t, "11", "1", "11", "1", "00", "1", "01", "0")
	tallied := tallyOf(t, planned, runs)
	r := tallied.Rows[0].runs[place{}]
	keys := &r.cell.Config.Config
	keys.Data.Train, keys.Data.Extra = "/home/secret/a.csv\n/home/secret too/a.csv", `se"cret/b.csv`
	keys.Encoder.Name, keys.Encoder.Pretrained.Model, r.Pretrained = "pretrained", "secret/bert", "secret/bert@sha256:0"
	tallied.Rows[0].runs[place{}] = r
	if keys := strings.Join(outcomes(tallied)[0].Config, "\n"); strings.Contains(keys, "cret") || !strings.Contains(keys, `model = "bert"`) {
		t.Errorf("the keys are\n%s", keys)
	}
}

func TestTheManualHasTheFiguresOfTheKeptOutcomes(t *testing.T) {
	const docs = "../../../../docs/"
	page, err := os.ReadFile(docs + "results.md")
	testkit.Check(t, err)
	sections := strings.Split(string(page), "\n#")
	files, _ := filepath.Glob(docs + "outcomes/*")
	if len(files) == 0 {
		t.Fatal("no outcomes are kept")
	}
	for _, file := range files {
		link, want := "("+strings.TrimPrefix(file, docs)+")", manualLines(retally(t, file))
		at := slices.IndexFunc(sections, func(section string) bool { return strings.Contains(section, link) })
		if at < 0 || slices.ContainsFunc(want, func(line string) bool { return !strings.Contains(sections[at], "\n"+line) }) {
			t.Errorf("no section links to %s and has lines that start with\n%s", link, strings.Join(want, "\n"))
		}
	}
}
