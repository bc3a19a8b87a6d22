package trainer

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

func TestTheFastRecipeResumesAndExports(t *testing.T) {
	testkit.Slow(t)
	keys := []string{"train.epochs=2", "train.warmup_steps=10", "train.learning_rate=0.004", "data.train_limit=2000"}
	whole, dir, tensors := t.TempDir(), t.TempDir(), cgo.LiveTensors()
	best := trainRecipe(t, "fast", whole, keys...).Checkpoint
	for _, epoch := range []int{1, 2} {
		ctx, cancel := context.WithCancel(context.Background())
		_, err := Train(ctx, tinyRecipe(t, "fast", keys...), Options{Dir: dir, Progress: func(p Progress) {
			if p.Epoch == epoch {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Fatalf("the run ended with %v", err)
		}
	}
	_, err := Train(context.Background(), tinyRecipe(t, "fast", append(keys, "train.epochs=3")...), Options{Dir: dir})
	testkit.WantError(t, err, "train.epochs was 2 and is now 3, which would move the decay")
	trainRecipe(t, "fast", dir, keys...)
	compareRuns(t, whole, dir)
	if leaked := cgo.LiveTensors() - tensors; leaked != 0 {
		t.Errorf("the runs leave %d tensors", leaked)
	}

	texts, problems := syntheticAndOddTexts(t)
	english := trainRecipe(t, "fast-english", t.TempDir(), keys...).Checkpoint
	comparePython(t, []string{best, english}, texts, problems, threeNumbers,
		"Ann picked 12 Candies and 4 red seeds . Bo has 0.3 candies , 0 and 0.1 4 . How many of 4 seed did ann pick ? ?", "有 3 本 书 ， 6 个 人 ， 几 本 ？",
		"Tom has 5.00 apples . He eats 5 apples . How many are left ?", "Tom has 2.50 kg , (-4.0) and 10.0% . He eats 2.5 kg . How many are left ?")

	t.Run("repeats do not crowd out alternatives", func(t *testing.T) {
		export := exportWith(t, best, SolverOptions{Device: "cpu", Beam: 60})
		const text = "Mia has 3 apples , 3 pears , 3 plums and 3 figs . How many does she have ?"
		wantAlternatives(t, export, text, callPython[[][2]any](t, "alternatives", []string{text}, export)[0][0])
	})

	t.Run("round answers can be turned off", func(t *testing.T) {
		export := exportWith(t, best, SolverOptions{Device: "cpu", PreferRound: 1})
		plain, changed := evaluate(t, export, problems).Outcomes, 0
		for i, round := range evaluate(t, best, problems).Outcomes {
			if round.Expression != plain[i].Expression {
				changed++
			}
			if round.Probability > plain[i].Probability+1e-6 {
				t.Errorf("problem %s: the plain answer is not the likeliest", round.ID)
			}
		}
		if changed == 0 {
			t.Error("search.prefer_round changes no answer")
		}
	})
}

func exportWith(t *testing.T, checkpoint string, options SolverOptions) string {
	t.Helper()
	solver, err := Open(checkpoint, options)
	testkit.Check(t, err)
	defer solver.Close()
	export := filepath.Join(t.TempDir(), "export.pt")
	testkit.Check(t, solver.ExportTo(Destination{Path: export}))
	return export
}

func TestEachTrainingKeyOfTheFastRecipeChangesTheRun(t *testing.T) {
	testkit.Slow(t)
	probability := func(keys ...string) float64 {
		keys = append(keys, "data.train_limit=300", "search.prefer_round=1")
		problems := problemsIn(t, `{"text": "Mia has 17 apples and buys 8 more", "equation": "17+8"}`)
		return evaluate(t, trainRecipe(t, "fast", t.TempDir(), keys...).Checkpoint, problems).Outcomes[0].Probability
	}
	recipe := probability()
	if again := probability(); again != recipe {
		t.Fatalf("the recipe gives %v, and then %v", recipe, again)
	}
	for _, key := range []string{"train.word_dropout=0", "train.embedding_scale=1", "train.clip_norm=0.01", "train.warmup_steps=0"} {
		if probability(key) == recipe {
			t.Errorf("%s changes nothing", key)
		}
	}
}

func TestDroppedTraitsAreLogged(t *testing.T) {
	parent, child := train(t, t.TempDir(), "preprocess.characters=true", "data.train_limit=50").Checkpoint, t.TempDir()
	train(t, child, "train.init_from="+parent, "data.train_limit=50")
	if log := read(t, child, "log.jsonl"); !strings.Contains(log, `"unused_weights":["the rows of preprocess.characters"]`) {
		t.Errorf("the log does not mention them:\n%s", log)
	}
}

func TestTraitsAreInherited(t *testing.T) {
	testkit.Slow(t)
	splits, _ := testkit.Data(t, "synthetic")
	known := splits.Test[:100]
	traits := []string{"preprocess.characters=true", "preprocess.number_traits=true", "preprocess.relations=true"}
	// The child finds few of its parent's characters in its own data. Or the parent had no traits at all.
	for _, parentKeys := range [][]string{traits, nil} {
		parent := train(t, t.TempDir(), slices.Concat(parentKeys, []string{"data.train_limit=1000"})...).Checkpoint
		child := train(t, t.TempDir(), slices.Concat(traits,
			[]string{"train.init_from=" + parent, "train.learning_rate=1e-12", "data.train_limit=40"})...).Checkpoint
		after := evaluate(t, child, known).Outcomes
		for i, before := range evaluate(t, parent, known).Outcomes {
			if gap := before.Probability - after[i].Probability; gap*gap > 1e-10 {
				t.Fatalf("with %s, %+v became %+v", strings.Join(parentKeys, " "), before.Solution, after[i].Solution)
			}
		}
	}
}
