package experiment

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/internal/testkit"
)

// The archive holds the plans that the released build, 9efce49, saved for each shipped table at both budgets, and for a
// table with a row for the defaults and for each shipped recipe. Never write it again.
//
// A plan has every key of every run, and each run's name in the store. So this fails if a key is gone, if a default or
// a shipped recipe's value has changed, or if a recipe sets a newer key. Shipped tables may change, but their plans
// must open.
func TestReleasedDefaultsRecipesAndPlansHold(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, exec.Command("tar", "-xf", "testdata/released-plans.tar.xz", "-C", dir).Run())
	t.Chdir(dir)
	plans, _ := filepath.Glob("*.json")
	if len(plans) != 27 {
		t.Fatalf("the archive holds %v", plans)
	}
	for _, path := range plans {
		_, err := Load(path, Options{})
		testkit.Check(t, err)
	}
	released, err := Load("recipes.json", Options{})
	testkit.Check(t, err)
	current, err := Load("recipes", Options{})
	testkit.Check(t, err)
	if diff := cmp.Diff(released.table.Variants, current.table.Variants, configsByValue, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the recipes as released (-) and today (+) differ:\n%.2000s", diff)
	}
}
