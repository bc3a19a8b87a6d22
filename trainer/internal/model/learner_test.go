package model

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
)

func residentMegabytes(t *testing.T) int {
	debug.FreeOSMemory()
	content, err := os.ReadFile("/proc/self/statm")
	testkit.Check(t, err)
	var size, resident int
	_, err = fmt.Sscan(string(content), &size, &resident)
	testkit.Check(t, err)
	return resident * os.Getpagesize() >> 20
}

func TestMemoryStaysFlatOver500Steps(t *testing.T) {
	testkit.Slow(t)
	for _, name := range []string{"gts", "seq2tree"} {
		t.Run(name, func(t *testing.T) { testFlatMemory(t, "decoder.name="+name) })
	}
}

func testFlatMemory(t *testing.T, override string) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	var config Config
	testkit.Check(t, settings.Fill(&config, settings.Overrides([]string{"encoder.embedding=32", "encoder.hidden=64", override})))
	examples := examplesOf(splits.Train, vocabulary)
	learner := newLearner(t, config, vocabulary, examples, false)
	batches := slices.Collect(slices.Chunk(examples, 8))

	tensors, settled := cgo.LiveTensors(), 0
	for i, batch := range batches[:500] {
		testkit.Check(t, learner.Learn(learner.Plan(batch, Step{Number: i + 1, LearningRate: 1e-3, Seed: uint64(i)})))
		if got := cgo.LiveTensors(); got != tensors {
			t.Fatalf("%d tensors are live after step %d, and %d were before", got, i+1, tensors)
		}
		if i == 100 {
			settled = residentMegabytes(t)
		}
	}
	// This catches what Go cannot count, such as a cycle in the autograd graph. A step's graph is over 1 MB.
	if grown := residentMegabytes(t) - settled; grown > 40 {
		t.Errorf("the process grew by %d MB in 400 steps", grown)
	}
}

// lossesBySeed is the loss of one batch under the seeds 0, 1 and so on.
func lossesBySeed(t *testing.T, seeds int, overrides ...string) (losses []float32) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:4], vocabulary)
	m := newLearner(t, configWithoutDropout(t, small, overrides), vocabulary, batch, false)
	for seed := range uint64(seeds) {
		testkit.Check(t, cgo.Train(m.Device, func(s *cgo.Scope) {
			s.Seed(seed)
			losses = append(losses, m.Loss(s, batch).Floats()[0])
		}))
	}
	return losses
}

func TestEachDropoutActs(t *testing.T) {
	for _, off := range NoDropout() {
		overrides := []string{off + ".5", "decoder.seq2tree.teacher_forcing=1", "decoder.sequence.teacher_forcing=1"}
		switch key := strings.Split(off, "."); key[0] {
		case "decoder":
			overrides = append(overrides, "decoder.name="+key[1])
		case "preprocess":
			continue
		case "encoder":
			overrides = append(overrides, map[string][]string{
				"pretrained": testkit.Pretrained(t, tinybert.BERT), "graph": {"encoder.graph.cells=true"},
			}[key[1]]...)
		}
		losses := lossesBySeed(t, 2, overrides...)
		if losses[0] == losses[1] || !slices.Equal(losses, lossesBySeed(t, 2, overrides...)) {
			t.Errorf("with %s, the loss does not follow the step's seed", overrides[0])
		}
	}
}

func TestTeacherForcingIsDrawnOnceABatch(t *testing.T) {
	loss := func(ratio string) float32 {
		return lossesBySeed(t, 1, "decoder.name=seq2tree", "decoder.seq2tree.teacher_forcing="+ratio)[0]
	}
	forced, free, counts := loss("1"), loss("0"), map[float32]int{}
	for _, loss := range lossesBySeed(t, 1000, "decoder.name=seq2tree") {
		counts[loss]++
	}
	// 830 ± 3 standard deviations.
	if forced == free || counts[forced]+counts[free] != 1000 || counts[forced] < 794 || counts[forced] > 866 {
		t.Errorf("forced batches give %v and free ones %v, but the losses are %v", forced, free, counts)
	}
}

func TestAccumulatedBatchesMakeTheStepOfOneLargeBatch(t *testing.T) {
	testkit.Slow(t)
	splits, vocabulary := testkit.Data(t, "synthetic")
	examples := examplesOf(splits.Train[:40], vocabulary)
	slices.SortStableFunc(examples[:11], func(a, b dataset.Example) int { return len(a.Target) - len(b.Target) })
	for name, switches := range everyModel() {
		losses := func(parts int) []float64 {
			learner := newLearner(t, configWithoutDropout(t, small, switches), vocabulary, examples, false)
			learner.parts = parts
			if got, err := learner.Plan(examples[:11], Step{}).parts(); len(got) != parts {
				t.Fatalf("a step has %d parts, want %d: %v", len(got), parts, err)
			}
			return learn(t, learner, [][]dataset.Example{examples[:11], examples[11:13], examples[13:24]}, 0.001)
		}
		if whole, parted := losses(1), losses(3); !slices.EqualFunc(whole, parted, near) {
			t.Errorf("%s: the losses are %v, and in three parts %v", name, whole, parted)
		}
	}
}
