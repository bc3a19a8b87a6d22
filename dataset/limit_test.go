package dataset

import (
	"slices"
	"testing"
)

func TestAHigherTrainLimitOnlyAddsProblems(t *testing.T) {
	c := Config{Name: "synthetic", Split: "shares", TestShare: 0.2, SplitSeed: 1}
	var smaller []Problem
	for _, want := range [][2]int{{10, 10}, {300, 300}, {9999, 3840}} {
		c.TrainLimit = want[0]
		s := must(Load(c))
		if len(s.Train) != want[1] || len(s.Valid) != 0 || len(s.Test) != 960 {
			t.Errorf("a limit of %d gives parts of %d, %d and %d", want[0], len(s.Train), len(s.Valid), len(s.Test))
		}
		for _, kept := range smaller {
			same := func(p Problem) bool { return p.ID == kept.ID }
			if !slices.ContainsFunc(s.Train, same) || slices.ContainsFunc(s.Test, same) {
				t.Errorf("a limit of %d does not train on %s, or tests on it", want[0], kept.ID)
			}
		}
		smaller = s.Train
	}
}

func TestSharesNeedASetInOneFile(t *testing.T) {
	if err := (Config{Name: "mawps", Split: "shares"}).Validate(); err == nil {
		t.Error("MAWPS is cut by shares")
	}
}

func TestAHoldoutComesFromTheTrainingPartAlone(t *testing.T) {
	ids := func(parts ...[]Problem) (all []string) {
		for _, problem := range slices.Concat(parts...) {
			all = append(all, problem.ID)
		}
		return slices.Sorted(slices.Values(all))
	}
	c := Config{Name: "synthetic", Split: "folds", Fold: 2, SplitSeed: 1}
	whole := must(Load(c))
	c.Holdout = 0.1
	held := must(Load(c))
	if len(held.Valid) != 384 || !slices.Equal(ids(held.Train, held.Valid), ids(whole.Train)) || !slices.Equal(ids(held.Test), ids(whole.Test)) {
		t.Errorf("the parts have %d, %d and %d problems", len(held.Train), len(held.Valid), len(held.Test))
	}
	if c.TrainLimit = 100; !slices.Equal(ids(must(Load(c)).Valid), ids(held.Valid)) {
		t.Error("a limit changes the validation part")
	}
	if c.TrainLimit, c.SplitSeed = 0, 2; slices.Equal(ids(must(Load(c)).Valid), ids(held.Valid)) {
		t.Error("the seed does not change the validation part")
	}
	own := Config{Name: "synthetic", Split: "standard", Holdout: 0.5}
	if s := must(Load(own)); len(s.Valid) != 400 {
		t.Errorf("a split with its own validation part gets %d problems there", len(s.Valid))
	}
}
