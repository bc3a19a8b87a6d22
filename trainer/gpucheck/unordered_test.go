package main

import (
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/model"
)

func TestTheStandInShufflesSumsWhenAsked(t *testing.T) {
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cuda"})
		testkit.Check(t, err)
		const terms, width = 500, 32
		// The gradient of a row that is read many times is a sum by index.
		sums := func() (values []float32) {
			testkit.Check(t, cgo.Train(device, func(s *cgo.Scope) {
				s.Seed(1)
				row, reads := s.Zeros(1, width), cgo.Index{Values: make([]int, terms)}
				row.RequireGradient()
				s.Upload(&reads)
				row.Rows(reads.Tensor).Add(s.Normal(terms, width)).Tanh().Sum(0).Sum(0).Backward()
				values = row.Gradient().Floats()
			}))
			return values
		}
		ordered := sums()
		if !slices.Equal(sums(), ordered) {
			t.Error("the sums differ unasked")
		}
		t.Setenv("STANDIN_UNORDERED", "1")
		if gap := model.RelativeError(sums(), ordered); !(0 < gap && gap < 1e-5) {
			t.Errorf("shuffled sums differ by %g, which is not rounding", gap)
		}
	})
}

// The test of every model finds the same bits with train.deterministic, which this shows to mean something.
func TestUnorderedSumsChangeARunUnlessItIsDeterministic(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		t.Setenv("STANDIN_UNORDERED", "1")
		k := smallKit(t)
		if _, gap := trainTwice(t.TempDir(), k.brief(k.recipe("gts")).short()); gap == 0 {
			t.Error("unordered sums changed nothing")
		}
		_, err := k.repeatable(t.TempDir(), k.recipe("gts"))
		testkit.Check(t, err)
	})
}
