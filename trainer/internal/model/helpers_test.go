package model

import (
	"math"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/preprocess"
)

// The odd sizes leave a remainder in every vectorised loop.
var small = []string{"encoder.embedding=11", "encoder.hidden=21"}

func configWithoutDropout(t *testing.T, overrides ...[]string) Config {
	t.Helper()
	all := NoDropout()
	for _, more := range overrides {
		all = append(all, more...)
	}
	var config Config
	testkit.Check(t, settings.Fill(&config, settings.Overrides(all)))
	return config
}

var asSeq2Tree = []string{
	"decoder.name=seq2tree", "decoder.seq2tree.teacher_forcing=1",
	"encoder.cell=lstm", "encoder.directions=joined", "preprocess.index_numbers=true",
}

// combinations is every way to give each key of a table one of its values, as in "root_goal=gated|plain".
func combinations(table string, choices ...string) [][]string {
	all := [][]string{nil}
	for _, choice := range choices {
		key, values, _ := strings.Cut(choice, "=")
		var longer [][]string
		for value := range strings.SplitSeq(values, "|") {
			for _, overrides := range all {
				longer = append(longer, append(slices.Clip(overrides), table+"."+key+"="+value))
			}
		}
		all = longer
	}
	return all
}

// everyModel is the overrides of each model that learns, under its switches, by name.
func everyModel() map[string][]string {
	models := map[string][]string{}
	add := func(base []string, variants ...[]string) {
		for _, switches := range variants {
			models[strings.ReplaceAll(strings.Join(switches, ","), "decoder.", "")] = slices.Concat(base, switches)
		}
	}
	add(nil, combinations("decoder.gts",
		"subtree_embedding=true|false", "operator_scores=linear|embedding", "root_goal=gated|plain")...)
	add(nil, []string{"decoder.name=gts", "encoder.cell=lstm", "encoder.directions=joined"})
	add(nil, []string{"decoder.gts.label_smoothing=0.1", "preprocess.characters=true", "preprocess.number_traits=true", "preprocess.relations=true"})
	add(nil, combinations("encoder.graph", "cells=true", "comparisons=true|false")...)
	add(nil, combinations("encoder.graph", "comparisons=true", "complete=true|false")...)

	add(asSeq2Tree, combinations("decoder.seq2tree",
		"parent_feed=true|false", "sibling_feed=true|false", "previous_feed=true|false", "terminator=stack|eos")...)
	add(asSeq2Tree, combinations("decoder.seq2tree", "teacher_forcing=0", "terminator=stack|eos")...)
	add(asSeq2Tree, []string{"decoder.seq2tree.output=context"}, []string{"decoder.seq2tree.mask_slots=false"})

	sequence := []string{"decoder.name=sequence", "decoder.sequence.teacher_forcing=1"}
	add(sequence, combinations("decoder.sequence", "cell=gru|lstm", "notation=infix|prefix|suffix")...)
	add(sequence, []string{"decoder.sequence.teacher_forcing=0", "decoder.sequence.notation=infix", "encoder.cell=lstm"})

	add([]string{"encoder.name=transformer", "encoder.transformer.heads=3", "encoder.transformer.key_width=5", "encoder.transformer.value_width=4"},
		[]string{"decoder.name=transformer", "decoder.transformer.layers=2", "decoder.transformer.heads=2", "decoder.transformer.value_width=12"})
	add([]string{"encoder.name=convs2s", "decoder.name=convs2s"},
		[]string{"decoder.convs2s.layers=2"}, []string{"encoder.convs2s.span=4", "decoder.convs2s.span=2", "decoder.convs2s.layers=1", "decoder.convs2s.notation=prefix"})
	add([]string{"decoder.t-rnn.teacher_forcing=1", "decoder.t-rnn.answer.width=13", "decoder.t-rnn.answer.hidden=9"}, []string{"decoder.name=t-rnn"})
	add([]string{"decoder.name=stack", "encoder.cell=lstm"}, combinations("decoder.stack", "gates=linear|sigmoid")...)
	add(nil, []string{"decoder.name=deductive"}, []string{"decoder.name=deductive", "decoder.deductive.label_smoothing=0.1", "encoder.cell=lstm"})

	add([]string{"decoder.name=template", "encoder.cell=lstm"},
		combinations("decoder.template", "pooling=final|self_attention", "mask_slots=true|false")...)
	return models
}

func newLearner(t *testing.T, config Config, vocabulary *dataset.Vocabulary, train []dataset.Example, portable bool) *Learner {
	t.Helper()
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu", Portable: portable})
	testkit.Check(t, err)
	source, err := config.Encoder.Source(nil)
	testkit.Check(t, err)
	m, err := New(device, config, Survey(config, preprocess.Fitted{Vocabulary: vocabulary, Pretrained: source}, train), Draw{Seed: 3})
	testkit.Check(t, err)
	learner, err := NewLearner(m, Optimisation{LearningRate: twinLearningRate, WeightDecay: weightDecay})
	testkit.Check(t, err)
	t.Cleanup(learner.Free)
	return learner
}

const weightDecay = 1e-5

// learn takes one step a batch, and returns each loss.
func learn(t *testing.T, learner *Learner, batches [][]dataset.Example, learningRate float64) (losses []float64) {
	t.Helper()
	for i, batch := range batches {
		testkit.Check(t, learner.SetLossSum(Sums{}))
		testkit.Check(t, learner.Learn(learner.Plan(batch, Step{Number: i + 1, LearningRate: learningRate})))
		loss, err := learner.LossSum()
		testkit.Check(t, err)
		losses = append(losses, float64(loss.Loss))
	}
	return losses
}

func examplesOf(problems []dataset.Problem, vocabulary *dataset.Vocabulary) (examples []dataset.Example) {
	for _, problem := range problems {
		if example, err := vocabulary.Encode(problem); err == nil {
			examples = append(examples, example)
		}
	}
	return examples
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-4*max(1, math.Abs(b)) }
