package bert

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/cgo/nn"
)

var texts = [][]int{{1, 2, 3}, {4, 5, 6, 7, 8}, {1, 2, 3}, {1, 2}}

func random(t *testing.T, tuning Tuning) (*Model, nn.Weights) {
	m, weights := declare(t, tiny, tuning)
	check(t, cgo.Run(cpu, func(s *cgo.Scope) {
		s.Seed(1)
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			weights[name].Assign(s.Uniform(1, weights[name].Shape()...))
		}
	}))
	return m, weights
}

// pass reads texts as training does, and counts those that went through the frozen layers: each takes an upload.
func pass(t *testing.T, m *Model, texts [][]int) (states []float32, computed int) {
	check(t, cgo.Train(cpu, func(s *cgo.Scope) {
		computed = s.Count(func() { states = m.read(s, texts).Floats() }).Uploads - 1
	}))
	return states, computed
}

func TestTheCacheComputesATextOnceWithinItsBytes(t *testing.T) {
	uncached, _ := random(t, Tuning{Layers: allLayers})
	want, _ := pass(t, uncached, texts)
	piece := 4 * tiny.Width
	for layers := range tiny.Layers + 1 {
		for bytes, left := range map[int]int{0: 3, 5*piece - 1: 2, 5 * piece: 1, 10 * piece: 0} {
			m, _ := random(t, Tuning{Layers: layers, CacheBytes: bytes})
			tensors := cgo.LiveTensors()
			for epoch, unkept := range []int{3, left, left} {
				if got, computed := pass(t, m, texts); computed != unkept || !(gap(got, want) < 1e-5) {
					t.Errorf("%+v, epoch %d: %d texts are computed, want %d; off by %.1e", m.Tuning, epoch, computed, unkept, gap(got, want))
				}
			}
			if m.Free(); cgo.LiveTensors() != tensors {
				t.Errorf("%+v: %d tensors outlive Free", m.Tuning, cgo.LiveTensors()-tensors)
			}
		}
	}
}

// A resumed run relies on this.
func TestFrozenStatesHaveTheSameBitsInAnyBatchAndNoDropout(t *testing.T) {
	m, _ := random(t, Tuning{Dropout: 0.5})
	together, _ := pass(t, m, texts)
	if alone, _ := pass(t, m, texts[:1]); !slices.Equal(alone, together[:len(alone)]) {
		t.Errorf("alone: %v\nin a batch: %v", alone, together[:len(alone)])
	}
}

func TestOnlyTheTunedLayersGetGradients(t *testing.T) {
	m, weights := random(t, Tuning{Layers: 1, CacheBytes: 1e6})
	check(t, cgo.Train(cpu, func(s *cgo.Scope) {
		m.read(s, texts).Tanh().Mean().Backward()
		for name, weight := range weights {
			gets := slices.ContainsFunc(weight.In(s).Gradient().Floats(), func(value float32) bool { return value != 0 })
			if gets != strings.HasPrefix(name, "layer3.") {
				t.Errorf("%s gets a gradient: %v", name, gets)
			}
		}
	}))
}
