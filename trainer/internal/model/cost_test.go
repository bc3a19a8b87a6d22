package model

import (
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/preprocess"
)

func TestAStepUploadsOnceAndDownloadsNothing(t *testing.T) {
	testkit.Slow(t)
	splits, vocabulary := testkit.Data(t, "synthetic")
	examples := examplesOf(splits.Train[:256], vocabulary)
	for name, switches := range everyModel() {
		learner := newLearner(t, configWithoutDropout(t, small, switches), vocabulary, examples, false)
		var costs [2]cgo.Cost
		for i, size := range []int{64, 256} {
			var err error
			costs[i], err = learner.Count(learner.Plan(examples[:size], Step{Number: i + 1, LearningRate: 1e-3}))
			testkit.Check(t, err)
			if costs[i].Uploads != 1 || costs[i].Downloads != 0 {
				t.Errorf("%s: a step on %d problems costs %+v", name, size, costs[i])
			}
		}
		// Only a deeper tree adds operations.
		if few, many := costs[0].Operations, costs[1].Operations; few < 20 || many > 700 || many > few*3/2 {
			t.Errorf("%s: 64 problems take %d operations, and 256 take %d", name, few, many)
		}
	}
}

func TestAPlanThatFailsIsTheStepsError(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:2], vocabulary)
	learner := newLearner(t, configWithoutDropout(t, small), vocabulary, batch, false)
	batch[1].Target = batch[1].Target[:1]
	testkit.WantError(t, learner.Learn(learner.Plan(batch, Step{Number: 1})), ": a target ends before")
}

func TestBFloat16StaysNearFloat32(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:16], vocabulary)
	for name, switches := range map[string][]string{"gts": nil, "seq2tree": asSeq2Tree} {
		config := configWithoutDropout(t, small, switches)
		gradients := func(keys cgo.DeviceConfig) (all []float32) {
			keys.Name = "cpu"
			device, err := cgo.OpenDevice(keys)
			testkit.Check(t, err)
			m, err := New(device, config, Survey(config, preprocess.Fitted{Vocabulary: vocabulary}, batch), Draw{Seed: 1})
			testkit.Check(t, err)
			defer m.Free()
			_, byName, err := m.Gradients(batch)
			testkit.Check(t, err)
			return Joined(byName)
		}
		want := gradients(cgo.DeviceConfig{})
		for _, portable := range []bool{false, true} {
			if gap := RelativeError(gradients(cgo.DeviceConfig{BFloat16: true, Portable: portable}), want); !(1e-4 < gap && gap < 3e-2) {
				t.Errorf("%s, portable %v: the gradient is off by %.1e, which is not bfloat16's rounding", name, portable, gap)
			}
		}
	}
}
