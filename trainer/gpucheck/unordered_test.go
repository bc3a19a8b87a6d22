package main

import (
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
	"mathtree/trainer/internal/config"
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

func TestDeterministicRunsEndWithTheSameBits(t *testing.T) {
	testkit.OnGPU(t, func() {
		t.Setenv("STANDIN_UNORDERED", "1")
		pretrained := t.TempDir()
		testkit.Check(t, tinybert.Write(pretrained, tinybert.BERT))
		differ := func(t *testing.T, path, deterministic string) bool {
			_, gap, err := trainTwice(t.TempDir(), path, lastGPU(t), slices.Concat(small, []string{
				"data.train_limit=64", "search.max_nodes=1", "encoder.pretrained.model=" + pretrained, deterministic,
			}))
			testkit.Check(t, err)
			return gap != 0
		}
		forEveryModel(t, func(t *testing.T, path string, _ config.Config) {
			if differ(t, path, "train.deterministic=true") {
				t.Error("a run and its resumed repeat differ")
			}
		})
		t.Run("and others do not", func(t *testing.T) {
			testkit.NeedsStandIn(t)
			if !differ(t, "gts", "train.deterministic=false") {
				t.Error("unordered sums changed nothing, so this test cannot fail")
			}
		})
	})
}
