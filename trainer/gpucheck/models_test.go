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
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
)

// lastGPU is not the default one where there are two, so that a tensor made on the default one shows.
func lastGPU(t *testing.T) string {
	t.Helper()
	count, err := cgo.CountGPUs()
	testkit.Check(t, err)
	return fmt.Sprint("cuda:", count-1)
}

func smallKit(t *testing.T) *kit {
	t.Helper()
	k, err := parse([]string{lastGPU(t), "--small"})
	testkit.Check(t, err)
	return k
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

func TestEveryModelAgreesWithTheCPUAndRepeatsItsBits(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		t.Setenv("STANDIN_UNORDERED", "1")
		k := smallKit(t)
		forEveryModel(t, func(t *testing.T, path string, keys config.Config) {
			cells, err := k.againstCPU(t.TempDir(), k.recipe(path).with("train.deterministic=true"))
			t.Log(cells)
			testkit.Check(t, err)
			if keys.Learns() && slices.Contains(cells, "-") {
				t.Error("a comparison was not made")
			}
			if cells[slices.Index(comparisons, resumed)] != "0" {
				t.Error("a run and its resumed repeat differ")
			}
		})
	})
}

// The steps keep the recipe's dropout, teacher forcing and optimiser.
func TestAStepNeverWaits(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		splits, _ := testkit.Data(t, "synthetic")
		splits.Train = splits.Train[:384]
		pretrained := t.TempDir()
		testkit.Check(t, tinybert.Write(pretrained, tinybert.BERT))
		forEveryModel(t, func(t *testing.T, _ string, keys config.Config) {
			if !keys.Learns() {
				t.Skip("skipped: this model takes no steps")
			}
			for _, precision := range []string{"float32", "bfloat16"} {
				keys.Train.Device, keys.Train.Precision, keys.Encoder.Pretrained.Model = lastGPU(t), precision, pretrained
				for _, line := range traceOfSteps(t, keys, splits) {
					if strings.HasPrefix(line, "SYNC") {
						t.Errorf("a step in %s waits for the device: %s", precision, line)
					}
				}
			}
		})
	})
}

func traceOfSteps(t *testing.T, keys config.Config, splits *dataset.Splits) []string {
	t.Helper()
	device, err := keys.Train.OpenDevice()
	testkit.Check(t, err)
	learner, corpus, err := batches.NewLearner(device, keys, splits, batches.Origin{})
	testkit.Check(t, err)
	defer learner.Free()
	trace := testkit.Trace(t, func() {
		for number := 1; number <= 3; number++ {
			testkit.Check(t, learner.Learn(learner.Plan(mixedBatch(corpus.Examples), corpus.Step(number))))
		}
	})
	_, err = learner.LossSum() // an error if a step read memory that nothing had written
	testkit.Check(t, err)
	return trace
}
