package experiment

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/configs"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/trainer/experiment/internal/table"
)

func shipped(t *testing.T, name string, options Options) *Plan {
	t.Helper()
	plan, err := Load(testkit.InRepository("configs/tables/"+name+".toml"), options)
	testkit.Check(t, err)
	return plan
}

func TestShippedTablesShareTheirRuns(t *testing.T) {
	testkit.Slow(t)
	for _, small := range []bool{false, true} {
		for lender, borrowers := range map[string][]string{
			"gts-table2":      {"gts-table3"},
			"seq2tree-table2": {"seq2tree-figure5"},
			"seq2tree-table3": {"seq2tree-table5", "seq2tree-table6"},
		} {
			has := map[string]bool{}
			for _, r := range shipped(t, lender, Options{Small: small}).runs {
				has[r.folder.Dir] = true
			}
			for _, borrower := range borrowers {
				for _, r := range shipped(t, borrower, Options{Small: small}).runs {
					if !has[r.folder.Dir] {
						t.Errorf("%s needs %s, which %s lacks; small is %v", borrower, r.Run, lender, small)
					}
				}
			}
		}
	}
}

var configsByValue = cmpopts.EquateComparable(settings.Choice{})

func TestASavedPlanCanBeMoved(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Check(t, err)
	plan := shipped(t, "seq2tree-table6", Options{Dir: filepath.Join(dir, "before")})
	testkit.Check(t, plan.save())
	testkit.Check(t, os.Rename(plan.dir, filepath.Join(dir, "after")))
	moved, err := Open(filepath.Join(dir, "after"))
	testkit.Check(t, err)
	if moved.store.Dir != filepath.Join(dir, "after", "runs") {
		t.Errorf("the store is %s", moved.store.Dir)
	}
	if diff := cmp.Diff(plan.table.Variants, moved.table.Variants, configsByValue); diff != "" {
		t.Error(diff)
	}
}

func TestATablesFileIsNoPlan(t *testing.T) {
	_, err := Open(testkit.InRepository("configs/tables/english.toml"))
	if testkit.WantError(t, err, "such as runs/tables/NAME"); !errors.Is(err, settings.ErrWrong) {
		t.Errorf("%v is no wrong call", err)
	}
}

func TestJobsAreDealtToDevices(t *testing.T) {
	t.Setenv("OMP_NUM_THREADS", "13")
	slots, err := Workers{Jobs: 4, Devices: []string{"cuda:0", "cuda:1"}}.slots(3)
	testkit.Check(t, err)
	share := max(1, min(13, runtime.NumCPU())/3) // never more than the process is allowed
	want := []slot{{"cuda:0", share}, {"cuda:1", share}, {"cuda:0", share}}
	if diff := cmp.Diff(want, slots, cmp.AllowUnexported(slot{})); diff != "" {
		t.Error(diff)
	}
}

func TestShippedTablesHoldNoIdleKeyOfTheirOwn(t *testing.T) {
	testkit.Slow(t)
	for _, name := range configs.Tables.Names() {
		for _, small := range []bool{false, true} {
			if expanded, err := table.Load(name, small, nil); err != nil || expanded.Refusal != nil {
				t.Errorf("%s, with small = %v: %v, %v", name, small, err, expanded.Refusal)
			}
		}
	}
}
