package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/configs"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
)

// lastGPU is not the default one where there are two, so that a tensor made on the default one shows.
func lastGPU(t *testing.T) string {
	t.Helper()
	count, err := cgo.CountGPUs()
	testkit.Check(t, err)
	return fmt.Sprint("cuda:", count-1)
}

// forEveryModel runs a subtest for each shipped recipe, and for each encoder and decoder that none of them names.
func forEveryModel(t *testing.T, test func(t *testing.T, path string, keys config.Config)) {
	var tested []string
	run := func(name, path string) {
		keys, err := config.Load(path, small)
		testkit.Check(t, err)
		tested = append(tested, "encoder "+keys.Encoder.Name, "decoder "+keys.Decoder.Name)
		t.Run(name, func(t *testing.T) { test(t, path, keys) })
	}
	for _, name := range configs.Recipes.Names() {
		path, err := configs.Recipes.Find(name)
		testkit.Check(t, err)
		run(name, path)
	}
	run("partly frozen", "testdata/partly-frozen.toml")
	for part, table := range map[string]any{"encoder": model.Encoders{}, "decoder": model.Decoders{}} {
		for _, name := range settings.Choices(table) {
			if !slices.Contains(tested, part+" "+name) {
				path := filepath.Join(t.TempDir(), name+".toml")
				testkit.Check(t, os.WriteFile(path, fmt.Appendf(nil, "%s.name = %q", part, name), 0o666))
				run(name, path)
			}
		}
	}
}

func TestEveryModelAgreesWithTheCPU(t *testing.T) {
	testkit.OnGPU(t, func() {
		forEveryModel(t, func(t *testing.T, path string, keys config.Config) {
			found, err := compare(t.TempDir(), path, "synthetic", lastGPU(t), small...)
			t.Log(found.cells())
			testkit.Check(t, err)
			if keys.Learns() && len(found) != len(measures) {
				t.Errorf("only %d of %d comparisons were made", len(found), len(measures))
			}
		})
	})
}

func TestAStepNeverWaits(t *testing.T) {
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		splits, _ := testkit.Data(t, "synthetic")
		forEveryModel(t, func(t *testing.T, _ string, keys config.Config) {
			if !keys.Learns() {
				t.Skip("skipped: this model takes no steps")
			}
			for _, precision := range []string{"float32", "bfloat16"} {
				keys.Train.Device, keys.Train.Precision = lastGPU(t), precision
				for _, line := range traceOfSteps(t, keys, splits.Train) {
					if strings.HasPrefix(line, "SYNC") {
						t.Errorf("a step in %s waits for the device: %s", precision, line)
					}
				}
			}
		})
	})
}

// traceOfSteps keeps the recipe's dropout, teacher forcing and optimiser.
func traceOfSteps(t *testing.T, keys config.Config, problems []dataset.Problem) []string {
	t.Helper()
	device, err := keys.Train.OpenDevice()
	testkit.Check(t, err)
	vocabulary := dataset.BuildVocabulary(problems, keys.Data)
	batch := mixedBatch(problems, vocabulary)
	keys.Encoder.Pretrained.Model = t.TempDir()
	testkit.Check(t, tinybert.Write(keys.Encoder.Pretrained.Model, tinybert.BERT))
	source, err := keys.Encoder.Source(nil)
	testkit.Check(t, err)
	m, err := model.New(device, keys.Config, model.Survey(keys.Config, preprocess.Fitted{Vocabulary: vocabulary, Pretrained: source}, batch), model.Draw{Seed: 1})
	testkit.Check(t, err)
	learner, err := model.NewLearner(m, keys.Train.Optimisation)
	testkit.Check(t, err)
	defer learner.Free()

	trace := testkit.Trace(t, func() {
		for number := 1; number <= 3; number++ {
			testkit.Check(t, learner.Learn(learner.Plan(batch, model.Step{Number: number, LearningRate: 1e-3, Seed: uint64(number)})))
		}
	})
	_, err = learner.LossSum() // an error if a step read memory that nothing had written
	testkit.Check(t, err)
	return trace
}
