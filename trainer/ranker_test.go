package trainer

import (
	"context"
	"errors"
	"slices"
	"testing"

	"mathtree/internal/testkit"
)

func TestARanker(t *testing.T) {
	testkit.Slow(t)
	keys := []string{"train.epochs=2", "train.warmup_steps=10", "data.train_limit=1500", "ranker.problems=600"}
	whole := t.TempDir()
	ranked := trainRecipe(t, "strong", whole, keys...).Checkpoint
	texts, problems := syntheticAndOddTexts(t)

	t.Run("solves more, and leaves the model as it is", func(t *testing.T) {
		without := trainRecipe(t, "strong", t.TempDir(), append(keys, "ranker.enabled=false")...).Checkpoint
		if gain := evaluate(t, ranked, problems).Accuracy - evaluate(t, without, problems).Accuracy; gain < 0.05 {
			t.Errorf("it gains %v", gain)
		}
		plain := func(checkpoint string) []Outcome {
			return evaluate(t, exportWith(t, checkpoint, SolverOptions{Device: "cpu", PreferRound: 1}), problems).Outcomes
		}
		if !slices.EqualFunc(plain(ranked), plain(without), func(a, b Outcome) bool { return a.Probability == b.Probability }) {
			t.Error("the plain searches differ")
		}
	})

	t.Run("does not learn twice if the run stops before validation", func(t *testing.T) {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		_, err := Train(ctx, tinyRecipe(t, "strong", keys...), Options{Dir: dir, Progress: func(p Progress) {
			if p.Batch == p.Batches {
				cancel()
			}
		}})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("the run ended with %v", err)
		}
		trainRecipe(t, "strong", dir, keys...)
		compareRuns(t, whole, dir)
	})

	t.Run("is the same in Python", func(t *testing.T) {
		comparePython(t, []string{ranked}, texts, problems, threeNumbers,
			"Ann has 0.25 of 300 figs , (1/3) of 300 , 0 and (-4) . How many figs of 7%",
			"Mia has 5.6% of 0.056 figs , and eats 1(2/3) of (5/3) . How many are left ?",
			"Tom has 5 apples . He eats 5.0 apples . How many are left ?",
			"Mia shares 0 apples equally among 0 friends . How many apples does each friend get ?")
	})
}

func TestARankerNeedsABeamThatIsRanked(t *testing.T) {
	for _, key := range []string{"search.beam=1", "search.prefer_round=1", "decoder.name=retrieval"} {
		_, err := LoadConfig("", "ranker.enabled=true", "search.prefer_round=4", key)
		testkit.WantError(t, err, "it needs search.beam and search.prefer_round above 1")
	}
}
