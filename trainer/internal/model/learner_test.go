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
	for _, name := range []string{"gts", "seq2tree"} {
		t.Run(name, func(t *testing.T) { testFlatMemory(t, "decoder.name="+name) })
	}
}

func testFlatMemory(t *testing.T, override string) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	var config Config
	testkit.Check(t, settings.Load(&config, "", []string{"encoder.embedding=32", "encoder.hidden=64", override}))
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

func TestUsefulWorkOfAMath23KProblem(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "math23k")
	m := newLearner(t, configWithoutDropout(t), vocabulary, nil, false)
	examples, total := examplesOf(splits.Train, vocabulary), 0.0
	for _, example := range examples {
		total += m.UsefulFLOP(example)
	}
	if mean := total / float64(len(examples)) / 1e9; mean < 1.25 || mean > 1.27 {
		t.Errorf("a problem is %.3f GFLOP, want 1.26", mean)
	}
}

func TestUsefulWorkByHand(t *testing.T) {
	vocabulary, err := dataset.NewVocabulary([]string{"<unk>", "<num>"}, []string{"1"})
	testkit.Check(t, err)
	m := newLearner(t, configWithoutDropout(t, []string{"encoder.embedding=3", "encoder.hidden=10"}), vocabulary, nil, false)
	// (n0 + n1) × 1 over four tokens.
	example := dataset.Example{Words: []int{0, 1, 0, 1}, Numbers: []int{1, 3}, Values: []float64{2, 3}, Weight: 1, Target: [][]int{{2}, {0}, {6}, {7}, {5}}}
	const (
		encoder = 4 * 2 * 30 * (13 + 30)
		keys    = (4 + 2) * 100
		nodes   = 5 * (100 + 2*4*10 + 200 + 3*10 + 5*20)
		goals   = 3*200 + 2*400
		splits  = 2 * 23 * 40
		merges  = 23 * 20
	)
	if got, want := m.UsefulFLOP(example), 6.0*(encoder+keys+nodes+goals+splits+merges); got != want {
		t.Errorf("the count is %v, want %v", got, want)
	}
}

func TestSeq2TreesUsefulWorkByHand(t *testing.T) {
	vocabulary, err := dataset.NewVocabulary([]string{"<unk>", "<num>"}, []string{"1"})
	testkit.Check(t, err)
	example := dataset.Example{Words: []int{0, 1, 0, 1}, Numbers: []int{1, 3}, Values: []float64{2, 3}, Weight: 1, Target: [][]int{{2}, {0}, {6}, {7}, {5}}}
	config := configWithoutDropout(t, asSeq2Tree, []string{"encoder.embedding=3", "encoder.hidden=5"})
	m := newLearner(t, config, vocabulary, []dataset.Example{example}, false)
	const (
		encoder = 4 * 2 * 20 * (8 + 15)
		parents = 2 * 40 * 10
		nodes   = 5 * (40*(2*3+10) + 40*20 + 2*4*10 + 20*10 + 10*8)
	)
	if got, want := m.UsefulFLOP(example), 6.0*(encoder+parents+nodes); got != want {
		t.Errorf("the count is %v, want %v", got, want)
	}
}

func TestAPretrainedEncodersUsefulWorkByHand(t *testing.T) {
	vocabulary, err := dataset.NewVocabulary([]string{"<unk>", "<num>"}, nil)
	testkit.Check(t, err)
	example := dataset.Example{
		Tokens: []string{"ab", "12"}, Words: []int{0, 1}, Numbers: []int{1}, Values: []float64{12}, Target: [][]int{{5}},
	}
	work := func(keys ...string) float64 {
		config := configWithoutDropout(t, small, testkit.Pretrained(t, tinybert.BERT), keys)
		return newLearner(t, config, vocabulary, nil, false).UsefulFLOP(example)
	}
	const (
		pieces = 5 // [CLS] a ##b [MASK] [SEP]
		layer  = pieces * (4*16*16 + 2*16*24 + 2*pieces*16)
		graph  = 2 * (4 + 1 + 2) * 21 * 21
	)
	frozen := work("encoder.pretrained.tuned_layers=0")
	if got := work("encoder.graph.cells=true") - frozen; got != 6*(tinybert.Layers*layer+graph) {
		t.Errorf("the tuned layers and the graph count %v, want %v", got, 6*(tinybert.Layers*layer+graph))
	}
}

func TestAccumulatedBatchesMakeTheStepOfOneLargeBatch(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	examples := examplesOf(splits.Train[:40], vocabulary)
	slices.SortStableFunc(examples[:11], func(a, b dataset.Example) int { return len(a.Target) - len(b.Target) })
	for name, switches := range everyModel() {
		losses := func(parts int) []float64 {
			learner := newLearner(t, configWithoutDropout(t, small, switches), vocabulary, examples, false)
			learner.parts = parts
			if got := len(<-learner.Plan(examples[:11], Step{}).parts); got != parts {
				t.Fatalf("a step has %d parts, want %d", got, parts)
			}
			return learn(t, learner, [][]dataset.Example{examples[:11], examples[11:13], examples[13:24]}, 0.001)
		}
		if whole, parted := losses(1), losses(3); !slices.EqualFunc(whole, parted, near) {
			t.Errorf("%s: the losses are %v, and in three parts %v", name, whole, parted)
		}
	}
}
