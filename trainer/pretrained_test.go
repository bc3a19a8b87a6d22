package trainer

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
)

// onTiny is the overrides of a short run on a tiny pretrained model, with further keys of its table.
func onTiny(t *testing.T, kind string, keys ...string) []string {
	return append(testkit.Pretrained(t, kind, append(keys, "learning_rate=0.003")...),
		"data.train_limit=600", "train.batch_size=10", "train.learning_rate=0.01", "encoder.embedding_dropout=0")
}

func modelFolder(t *testing.T, overrides []string) string {
	return tinyConfig(t, overrides...).keys.Encoder.Pretrained.Model
}

func TestAPretrainedRunResumesWithoutItsModelsFiles(t *testing.T) {
	testkit.Slow(t)
	for _, keys := range [][]string{
		append(onTiny(t, tinybert.BERT), "train.accumulate=3"),
		append(onTiny(t, tinybert.RoBERTa, "tuned_layers=1", "recurrent=true"), "train.optimiser=muon", "encoder.graph.cells=true"),
	} {
		keys = append(keys, "train.epochs=2", "data.train_limit=100")
		whole, dir, tensors := t.TempDir(), t.TempDir(), cgo.LiveTensors()
		train(t, whole, keys...)
		stopAt(t, dir, 1, 1, keys...)
		testkit.Check(t, os.RemoveAll(modelFolder(t, keys)))
		stopAt(t, dir, 2, 1, keys...)
		train(t, dir, append(keys, "encoder.pretrained.cache_megabytes=0")...)
		compareRuns(t, whole, dir)
		if meta := read(t, dir, "meta.json"); cgo.LiveTensors() != tensors || !strings.Contains(meta, modelFolder(t, keys)+"@sha256:") {
			t.Errorf("the runs leave %d tensors, and the record %s", cgo.LiveTensors()-tensors, meta)
		}
	}
}

func TestPythonSolvesAsGoDoesOnPretrainedEncodersAndGraphs(t *testing.T) {
	testkit.Slow(t)
	longer := []string{"data.train_limit=0", "encoder.hidden=32", "train.batch_size=25", "train.epochs=2", "train.learning_rate=0.01"}
	var checkpoints []string
	for recipe, keys := range map[string][]string{
		"demo":            onTiny(t, tinybert.RoBERTa, "numbers=digits", "lower_case=false"),
		"graph2tree":      longer,
		"fast":            append(onTiny(t, tinybert.BERT, "own_words=true", "tuned_layers=0"), "train.warmup_steps=0"),
		"seq2tree":        append(onTiny(t, tinybert.RoBERTa, "own_words=true", "recurrent=true"), "encoder.graph.comparisons=true"),
		"dns":             slices.Concat(onTiny(t, tinybert.BERT, "own_words=true", "recurrent=true", "tuned_layers=0"), longer),
		"template-bilstm": append(onTiny(t, tinybert.BERT, "own_words=true"), "encoder.graph.complete=true"),
	} {
		checkpoints = append(checkpoints, trainRecipe(t, recipe, filepath.Join(t.TempDir(), recipe), keys...).Checkpoint)
		testkit.Check(t, os.RemoveAll(modelFolder(t, keys)))
	}
	texts, problems := syntheticAndOddTexts(t)
	comparePython(t, checkpoints, texts, problems, threeNumbers)
}

func TestDigitsAreReadWithoutAPointAndAZero(t *testing.T) {
	run := train(t, t.TempDir(), append(onTiny(t, tinybert.RoBERTa, "numbers=digits"), "data.train_limit=10")...)
	var probabilities []float64
	for _, number := range []string{"30", "30.0", "30.5"} {
		problems := problemsIn(t, `{"segmented_text": "Mia has `+number+` apples and 4 pears", "ans": 1}`)
		probabilities = append(probabilities, evaluate(t, run.Checkpoint, problems).Outcomes[0].Probability)
	}
	if probabilities[0] != probabilities[1] || probabilities[0] == probabilities[2] {
		t.Errorf("the probabilities are %v", probabilities)
	}
}

func TestARunStartsWhereItsPretrainedParentEnded(t *testing.T) {
	testkit.Slow(t)
	splits, _ := testkit.Data(t, "synthetic")
	keys := append(onTiny(t, tinybert.BERT), "data.train_limit=10", "train.epochs=3")
	parent := train(t, t.TempDir(), keys...).Checkpoint
	gone, moved := modelFolder(t, keys), filepath.Join(t.TempDir(), "moved")
	testkit.Check(t, os.Rename(gone, moved))
	for model, same := range map[string]bool{gone: true, moved: true, modelFolder(t, onTiny(t, tinybert.RoBERTa)): false} {
		dir := t.TempDir()
		// The new run's texts have pieces that the parent never tuned.
		train(t, dir, slices.Concat(keys, []string{
			"train.init_from=" + parent, "data.train_limit=100", "train.epochs=1", "data.min_constant_count=1000",
			"train.learning_rate=1e-12", "encoder.pretrained.tuned_layers=0", "encoder.pretrained.model=" + model,
		})...)
		alike := slices.EqualFunc(evaluate(t, parent, splits.Test[:50]).Outcomes, evaluate(t, dir, splits.Test[:50]).Outcomes,
			func(a, b Outcome) bool { return a.Probability > 0 && math.Abs(a.Probability-b.Probability) < 1e-5 })
		if warned := strings.Contains(read(t, dir, "log.jsonl"), "starts afresh"); alike != same || warned == same {
			t.Errorf("on %s, the new run solves as its parent does: %v, and the log warns: %v", model, alike, warned)
		}
	}
}

func TestAPretrainedModelWarnsOfAnotherLanguage(t *testing.T) {
	testkit.Slow(t)
	run := train(t, t.TempDir(), append(onTiny(t, tinybert.RoBERTa), "data.train_limit=100")...)
	solved, err := openSolver(t, run.Checkpoint).Solve("Mia has 17 apples. She buys 8 more.", "У Маши 17 яблок и ещё 8 груш")
	if err != nil || solved[0].Warning != "" || !strings.Contains(solved[1].Warning, "100% of the words are unknown") {
		t.Errorf("solving gives %+v, %v", solved, err)
	}
}

func TestAPretrainedModelKnowsTheRareWordsOfItsOwnFile(t *testing.T) {
	file, problems := filepath.Join(t.TempDir(), "problems.csv"), "question,equation\n"
	for _, names := range []string{"Bob Cy", "Dee Flo", "Guy Jo", "Kit Lou", "Rex Zoe"} {
		problems += names + " has 2 and 5 in a pan,2+5\n"
	}
	testkit.Check(t, os.WriteFile(file, []byte(problems), 0o666))
	run := train(t, t.TempDir(), append(onTiny(t, tinybert.RoBERTa), "data.train="+file, "data.valid_share=0", "data.test_share=0")...)
	solved, err := openSolver(t, run.Checkpoint).Solve("Rex Zoe has 2 and 5", "У Маши 17 яблок и ещё 8 груш")
	if err != nil || solved[0].Warning != "" || !strings.Contains(solved[1].Warning, "words are unknown") {
		t.Errorf("solving gives %+v, %v", solved, err)
	}
}

func TestATextPastTheModelsLengthIsABadRecord(t *testing.T) {
	long := "Mia has 3 " + strings.Repeat("xyzxyz ", tinybert.Longest/6) + "and 4"
	file, dir := filepath.Join(t.TempDir(), "problems.csv"), t.TempDir()
	testkit.Check(t, os.WriteFile(file, []byte("question,equation\nMia has 2 and 5,2+5\n"+long+",3+4\n"), 0o666))
	result := train(t, dir, append(onTiny(t, tinybert.BERT), "data.train="+file, "data.valid_share=0", "data.test_share=0")...)

	const reason = "word pieces, and"
	if log := read(t, dir, "log.jsonl"); !strings.Contains(log, reason) || !strings.Contains(log, `"train":1,`) {
		t.Errorf("the log is\n%s", log)
	}
	problems, err := dataset.ReadFile(file)
	testkit.Check(t, err)
	if scored := evaluate(t, dir, problems); scored.Total != 2 || scored.Outcomes[1].Prefix != nil {
		t.Errorf("the evaluation is %+v", scored)
	}
	if solved, err := openSolver(t, dir).Solve(long); err != nil || !strings.Contains(solved[0].Warning, reason) {
		t.Errorf("solving gives %+v, %v", solved, err)
	}
	python := testkit.Python(t, "-c", `
import sys, torch
try:
    torch.jit.load(sys.argv[1]).solve(sys.argv[2].split())
except torch.jit.Error as error:
    print(error)`, result.Checkpoint, long)
	testkit.WantError(t, errors.New(string(python)), "AssertionError: the text has more than the 512 word pieces")
}

func TestMistakesAboutAPretrainedEncoderAreNamed(t *testing.T) {
	for key, want := range map[string]string{
		`encoder.pretrained.model=""`:       "encoder.pretrained.model is empty",
		"encoder.pretrained.tuned_layers=4": "has only 3; lower it",
		"preprocess.relations=true":         "set encoder.pretrained.own_words = true",
		"preprocess.characters=true":        "set encoder.pretrained.own_words = true",
		"decoder.name=retrieval":            "would not use the encoder",
	} {
		config, err := LoadConfig("demo", slices.Concat(tiny, onTiny(t, tinybert.BERT), []string{key})...)
		if err == nil {
			_, err = Train(context.Background(), config, Options{Dir: t.TempDir()})
		}
		testkit.WantError(t, err, want)
	}
}
