package model

import (
	"maps"
	"math"
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/preprocess"
)

// The twin cannot draw our masks, but it can follow a step whose masks happen to keep every value, where each dropout only
// rescales. So a dropout that is missing, doubled or misplaced shows in the gradients.
func TestGTSHasDropoutWhereTheTwinDoes(t *testing.T) {
	testkit.Slow(t)
	const add, divide, constant, number = 0, 3, 5, 6
	vocabulary, err := dataset.NewVocabulary([]string{"<unk>", "<num>", "a"}, []string{"1"})
	testkit.Check(t, err)
	batch := []dataset.Example{{
		Words: []int{1, 2, 1, 1}, Numbers: []int{0, 2, 3}, Tokens: []string{"2", "a", "3", "2"}, Values: []float64{2, 3, 2}, Weight: 1,
		Target: [][]int{{add}, {divide}, {number, number + 2}, {number + 1}, {constant}},
	}}
	// A step then drops no value about one time in three, and the rescaling is 50 times the twin's tolerance.
	rare := []string{"encoder.embedding=3", "encoder.hidden=4", "decoder.gts.dropout=0.005"}
	literal := []string{"decoder.gts.subtree_embedding=false", "decoder.gts.operator_scores=embedding", "decoder.gts.root_goal=plain"}
	configs := []Config{configWithoutDropout(t, rare), configWithoutDropout(t, rare, literal)}

	sharpened := func(config Config, portable bool) *Model {
		return newSharpened(t, config, vocabulary, batch, portable).Model
	}
	var dirs []string
	for _, config := range configs {
		dirs = append(dirs, writeJob(t, config, sharpened(config, false), [][]dataset.Example{batch}))
	}
	testkit.Python(t, append([]string{"testdata/twin/main.py"}, dirs...)...)
	for i, config := range configs {
		for _, portable := range []bool{false, true} {
			m := sharpened(config, portable)
			seedToDropNothing(t, m, batch)
			compareGradients(t, dirs[i], m, batch)
		}
	}
}

// seedToDropNothing knows such a seed by its loss, which is the commonest.
func seedToDropNothing(t *testing.T, m *Model, batch []dataset.Example) {
	testkit.Check(t, cgo.Train(m.Device, func(s *cgo.Scope) {
		seeds := map[float32][]uint64{}
		for seed := range uint64(40) {
			s.Seed(seed)
			loss := m.Loss(s, batch).Floats()[0]
			seeds[loss] = append(seeds[loss], seed)
		}
		if len(seeds) == 1 {
			t.Error("no seed drops anything")
		}
		s.Seed(slices.MaxFunc(slices.Collect(maps.Values(seeds)), func(a, b []uint64) int { return len(a) - len(b) })[0])
	}))
}

// With the usual dropout, each gradient is checked against the slope of the loss along it.
func TestGradientsUnderDropoutAreTheSlopesOfTheLoss(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:12], vocabulary)
	var config Config
	testkit.Check(t, settings.Fill(&config, settings.Overrides(small)))
	for _, portable := range []bool{false, true} {
		device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu", Portable: portable})
		testkit.Check(t, err)
		m, err := New(device, config, Survey(config, preprocess.Fitted{Vocabulary: vocabulary}, batch), Draw{Seed: 1})
		testkit.Check(t, err)
		t.Cleanup(m.Free)
		testkit.Check(t, cgo.Train(device, func(s *cgo.Scope) {
			loss := func() cgo.Tensor {
				s.Seed(3)
				return m.Loss(s, batch)
			}
			loss().Backward()
			for name, weight := range m.Weights {
				weight = weight.In(s)
				gradient, before := weight.Gradient().View(1, -1), weight.Scale(1)
				length := math.Sqrt(float64(gradient.Linear(gradient, cgo.Tensor{}).Floats()[0]))
				at := func(step float64) float64 {
					weight.Assign(before.Add(weight.Gradient().Scale(step / length)))
					defer weight.Assign(before)
					return float64(loss().Floats()[0])
				}
				if slope := (at(0.02) - at(-0.02)) / 0.04; !(math.Abs(slope-length) < 0.02*length+2e-5) {
					t.Errorf("portable %v: %s has a gradient of length %g, and a slope of %g", portable, name, length, slope)
				}
			}
		}))
	}
}
