package table

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

// FuzzLoad holds that a table is refused or within its limit, and that its plan can be read back.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		oneRow + "against = 'b'\npublished = 7\nset.encoder.hidden = 8\n" + otherRow,
		"cases = 1\ngrid.seeds = 2\nsmall.set.train.epochs = 1\nsweep = { key = 'search.beam', values = [1, 2] }\n" + oneRow + "against = 'b'\n" + otherRow,
		"tune = { draws = 2, values.train.epochs = [1, 2, 3] }\n" + oneRow + "[rows.e]\nensemble = { members = ['a'], rule = 'sum' }",
		"notes = ['x']\nby = ['y']\ntests = ['svamp']\n" + oneRow + "[groups.g]\nkeywords = ['k']\nmax_operators = 1\npublished.a = 1",
		oneRow + "[rows.p]\npredictions = 'p.csv'\nin_order = true\nprediction_field = 'x'\n[slurm]\ngpus = 0",
		"extends = 't.toml'\n[[rows]]\n'a.b'.c = { d = [{ e = 1979-05-27 }] }",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Chdir(f.TempDir())
	testkit.Check(f, os.WriteFile("recipe.toml", []byte("train.seed = 7"), 0o666))
	testkit.Check(f, os.WriteFile("p.csv", []byte("id,x\n1,2\n"), 0o666))
	f.Fuzz(func(t *testing.T, text string, small bool) {
		if strings.ContainsAny(text, `/\`) {
			return // it might name a file outside the test's folder
		}
		testkit.Check(t, os.WriteFile("t.toml", []byte(text), 0o666))
		table, err := Load("t.toml", small, nil)
		if err != nil {
			return
		}
		if len(table.Variants) > maxCells {
			t.Fatalf("it has %d variants", len(table.Variants))
		}
		first := table.Variants[0]
		first.Cells = first.Cells[:min(len(first.Cells), 1)]
		table.Variants = []Variant{first}
		plan, err := json.Marshal(table)
		testkit.Check(t, err)
		testkit.Check(t, json.Unmarshal(plan, new(Table)))
	})
}
