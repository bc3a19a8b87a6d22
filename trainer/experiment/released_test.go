package experiment

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/internal/testkit"
	"mathtree/trainer/experiment/internal/table"
)

// The archive holds the plans that the released build, 9efce49, saved for each shipped table at both budgets, and for a
// table with a row for the defaults and for each shipped recipe. Never write it again.
//
// A plan has every key of every run, and each run's name in the store. So this fails if a key is gone, if a default or
// a shipped value has changed, or if a recipe sets a newer key.
func TestReleasedDefaultsRecipesAndTablesHold(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, exec.Command("tar", "-xf", "testdata/released-plans.tar.xz", "-C", dir).Run())
	t.Chdir(dir)
	plans, _ := filepath.Glob("*.json")
	if len(plans) != 27 {
		t.Fatalf("the archive holds %v", plans)
	}
	wording := cmp.Options{
		cmpopts.IgnoreFields(table.Table{}, "Title", "Source", "Notes", "Files", "Refusal"),
		cmpopts.IgnoreFields(table.Row{}, "Note"),
	}
	for _, path := range plans {
		released, err := Load(path, Options{})
		testkit.Check(t, err)
		name, small := strings.CutSuffix(strings.TrimSuffix(path, ".json"), "-small")
		current, err := Load(name, Options{Small: small})
		testkit.Check(t, err)
		if diff := cmp.Diff(released.table, current.table, wording, withoutRevised(name, small), configsByValue, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s as released (-) and today (+) differ:\n%.2000s", path, diff)
		}
	}
}

// withoutRevised leaves out the rows that were changed on purpose: those that had only a published figure, the members of their
// ensembles, and Jaccard's, whose terms are now chosen on validation data. It also leaves out two small budgets, which gave
// small sets too few steps.
func withoutRevised(name string, small bool) cmp.Options {
	if small && (name == "english" || name == "gts-figure3") {
		return cmp.Options{cmpopts.IgnoreFields(table.Table{}, "Budget"), cmpopts.IgnoreFields(table.Variant{}, "Cells")}
	}
	revised := map[string][]string{
		"seq2tree-table2": {"aligned", "t_rnn", "jaccard", "dns_retrieval", "ensemble", "t_rnn_retrieval", "convs2s", "transformer"},
		"gts-table2":      {"hybrid", "ensemble", "dns", "jaccard", "suffix", "convs2s", "transformer"},
	}[name]
	if revised == nil {
		return nil
	}
	return cmp.Options{
		cmpopts.IgnoreSliceElements(func(v table.Variant) bool { return slices.Contains(revised, v.Name) }),
		cmpopts.IgnoreSliceElements(func(budget string) bool { return strings.HasPrefix(budget, "for ") }), // a row's own
	}
}
