package trainer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

func TestSignificantNumbers(t *testing.T) {
	testkit.Slow(t)
	result := trainRecipe(t, "retrieval-jaccard", t.TempDir(), "preprocess.significance.enabled=true", "preprocess.significance.epochs=4")
	if numbers := result.Significance; numbers.AlwaysSignificant > 0.97 || numbers.Accuracy < 0.99 {
		t.Errorf("the classifier scores %+v", numbers)
	}

	splits, _ := testkit.Data(t, "synthetic")
	withGold := evaluate(t, result.Checkpoint, splits.Test).Outcomes
	for i := range splits.Test {
		splits.Test[i].Equation = nil
	}
	solvedPastANeedlessNumber := 0
	for i, got := range evaluate(t, result.Checkpoint, splits.Test).Outcomes {
		if !slices.Equal(got.Prefix, withGold[i].Prefix) || !slices.Equal(got.Significant, withGold[i].Significant) {
			t.Errorf("problem %s: the gold equation changes the prediction", got.ID)
		}
		if first := slices.Index(got.Significant, false); first >= 0 && slices.Contains(got.Significant[first:], true) && withGold[i].ExactMatch {
			solvedPastANeedlessNumber++
		}
	}
	if solvedPastANeedlessNumber == 0 {
		t.Error("no slot was mapped past a hidden number")
	}
}

func TestExactMatchIsWithTheRewrittenEquation(t *testing.T) {
	testkit.Slow(t)
	problems := problemsIn(t, `{"segmented_text": "Mia has 17 apples . She buys 8 more apples . How many apples does she have ?", "equation": "8+17"}`)
	for normalise, want := range map[string]bool{"true": true, "false": false} {
		run := trainRecipe(t, "retrieval-jaccard", t.TempDir(), "preprocess.normalise="+normalise)
		if got := evaluate(t, run.Checkpoint, problems).Outcomes[0]; got.Expression != "17 + 8" || got.ExactMatch != want {
			t.Errorf("with normalise = %s, the outcome is %+v", normalise, got)
		}
	}
}

func TestWordVectorsFromAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "glove.txt")
	testkit.Check(t, os.WriteFile(file, []byte("Apples 0.01 -0.02\nunheard 1 1\n"), 0o666))
	keys := []string{"preprocess.vectors_file=" + file, "encoder.embedding=2"}
	_, err := LoadConfig(testkit.InRepository("configs/retrieval-cosine.toml"), keys...)
	testkit.WantError(t, err, "both set the word vectors")
	_, err = Train(context.Background(), tinyConfig(t, keys[0]), Options{Dir: t.TempDir()})
	testkit.WantError(t, err, "encoder.embedding")

	keys = append(keys, "train.embedding_scale=0.1", "preprocess.number_traits=true")
	m := openSolver(t, trainRecipe(t, "retrieval-jaccard", t.TempDir(), keys...).Checkpoint).first().Model
	testkit.Check(t, cgo.Run(m.Device, func(s *cgo.Scope) {
		table := m.Weights["encoder.embedding.weight"].In(s).Floats()
		if got := table[2*slices.Index(m.Vocabulary.Words, "apples"):][:2]; got[0] != 0.01 || got[1] != -0.02 {
			t.Errorf("apples has the vector %v", got)
		}
		if largest := slices.Max(table); largest < 0.02 || largest > 0.1 {
			t.Errorf("the other words reach %v, which is not the size of the file's vectors", largest)
		}
		if lastTrait := table[len(table)-2:]; lastTrait[0] != 0 || lastTrait[1] != 0 {
			t.Errorf("a trait starts as %v", lastTrait)
		}
	}))
}

func TestWord2VecBeatsRandomVectorsAtRetrieval(t *testing.T) {
	testkit.Slow(t)
	accuracy := func(overrides ...string) float64 {
		return *trainRecipe(t, "retrieval-cosine", t.TempDir(), overrides...).ValidAccuracy
	}
	trained, random := accuracy("preprocess.word2vec.epochs=10"), accuracy("preprocess.word2vec.enabled=false")
	if trained <= random {
		t.Errorf("word2vec gives %v, and random vectors %v", trained, random)
	}
}

func TestPretrainingStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	for _, stage := range []string{"word2vec", "significance"} {
		dir, key := t.TempDir(), "preprocess."+stage+".enabled=true"
		_, err := Train(ctx, tinyConfig(t, key), Options{Dir: dir})
		if _, saved := contents(t, dir)["last.pt"]; saved || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: the run ended with %v, and saved is %v", stage, err, saved)
		}
	}
}
