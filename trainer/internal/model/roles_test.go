package model

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/preprocess"
)

func valuesOf(t *testing.T, m *Model) map[string][]float32 {
	values := map[string][]float32{}
	testkit.Check(t, cgo.Run(m.Device, func(s *cgo.Scope) {
		for name, weight := range m.Weights {
			values[name] = weight.In(s).Floats()
		}
	}))
	return values
}

// A released run resumes only if its weights keep the treatment that the release chose by their names.
func TestShippedModelsDeclareTheReleasedRoles(t *testing.T) {
	embedding := regexp.MustCompile(`^(en|de)coder\.(template\.|reader\.)?(embedding|operators|constants|positions)\.weight$`)
	output := regexp.MustCompile(`\.(output|operator_scores)\.weight$`)
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:4], vocabulary)
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	testkit.Check(t, err)

	// Only the embeddings have a rate, so a step moves nothing else.
	method := Optimisation{Optimiser: "muon", LearningRate: 1e-40, WeightDecay: 0.1, Muon: Muon{EmbeddingRate: 1, BlockRows: 128}}
	for title, overrides := range everyModel() {
		config := configWithoutDropout(t, small, overrides, []string{"preprocess.significance.enabled=true", "preprocess.significance.hidden=3"})
		m, err := New(device, config, Survey(config, preprocess.Fitted{Vocabulary: vocabulary}, batch), Draw{Seed: 3})
		testkit.Check(t, err)
		learner, err := NewLearner(m, method)
		testkit.Check(t, err)
		drawn := valuesOf(t, m)
		testkit.Check(t, m.ScaleEmbeddings(0.5))
		scaled := valuesOf(t, m)
		learn(t, learner, [][]dataset.Example{batch}, method.LearningRate)
		stepped := valuesOf(t, m)

		var moments []string
		for name, weight := range m.Weights {
			switch {
			case strings.HasPrefix(name, "significance."):
			case len(weight.Shape()) == 2 && !embedding.MatchString(name) && !output.MatchString(name):
				moments = append(moments, "muon.momentum."+name)
			default:
				moments = append(moments, "adam.mean."+name, "adam.square."+name)
			}
			wasScaled, moved := !slices.Equal(drawn[name], scaled[name]), !slices.Equal(scaled[name], stepped[name])
			if want := embedding.MatchString(name); wasScaled != want || moved != want {
				t.Errorf("%s: %s is scaled: %v, and has the embedding rate: %v; want %v", title, name, wasScaled, moved, want)
			}
		}
		slices.Sort(moments)
		if got := slices.Sorted(maps.Keys(learner.OptimiserState())); !slices.Equal(got, moments) {
			t.Errorf("%s: the optimiser holds\n%v, want\n%v", title, got, moments)
		}
		learner.Free()
	}
}
