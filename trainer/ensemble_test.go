package trainer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

func TestEnsembles(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	member := func(name, recipe string, keys ...string) string {
		return trainRecipe(t, recipe, filepath.Join(dir, name), append(keys, "train.batch_size=20", "train.learning_rate=0.01")...).Checkpoint
	}
	// They differ in their words, constants, notation and search.
	gts, dns := member("gts", "demo", "search.prefer_round=2"), member("dns", "dns", "data.min_word_count=40", "data.min_constant_count=100000")
	retrieval := member("retrieval", "retrieval-jaccard", "preprocess.significance.enabled=false", "data.train_limit=100")
	files := 0
	join := func(options EnsembleOptions, members ...string) string {
		t.Helper()
		solver, err := Join(context.Background(), members, options)
		testkit.Check(t, err)
		defer solver.Close()
		files++
		path := filepath.Join(dir, fmt.Sprint(files, ".pt"))
		testkit.Check(t, solver.SaveTo(Destination{Path: path}))
		return path
	}
	sum, likeliest := join(EnsembleOptions{}, gts, dns), join(EnsembleOptions{Rule: "likeliest"}, gts, dns)
	hybrid, nested := join(EnsembleOptions{}, retrieval, dns), join(EnsembleOptions{Threshold: new(0.5)}, sum, retrieval)
	splits, _ := testkit.Data(t, "synthetic")

	t.Run("the likeliest member answers", func(t *testing.T) {
		alone, wins := [][]Outcome{evaluate(t, gts, splits.Test).Outcomes, evaluate(t, dns, splits.Test).Outcomes}, [2]int{}
		for i, got := range evaluate(t, likeliest, splits.Test).Outcomes {
			winner := 0
			if alone[1][i].Answer != nil && alone[1][i].Probability > alone[0][i].Probability {
				winner = 1
			}
			if want := alone[winner][i]; got.Member != winner+1 || got.Expression != want.Expression || got.ExactMatch != want.ExactMatch {
				t.Errorf("the ensemble gives %+v, and its member %d %+v", got, winner+1, want)
			}
			wins[winner]++
		}
		if min(wins[0], wins[1]) == 0 {
			t.Errorf("the members win %v", wins)
		}
	})

	t.Run("no threshold does better on validation", func(t *testing.T) {
		threshold, _ := openSolver(t, hybrid).Threshold()
		got, byRetrieval, byModel := evaluate(t, hybrid, splits.Valid), evaluate(t, retrieval, splits.Valid), evaluate(t, dns, splits.Valid)
		best := 0
		for _, above := range append(byRetrieval.Outcomes, Outcome{}) {
			correct := 0
			for i, o := range byRetrieval.Outcomes {
				if other := byModel.Outcomes[i]; other.Answer != nil && (o.Answer == nil || o.Probability <= above.Probability) {
					o = other
				}
				if o.Correct {
					correct++
				}
			}
			best = max(best, correct)
		}
		if got.Correct != best || best <= max(byRetrieval.Correct, byModel.Correct) {
			t.Errorf("%v solves %d, the best %d, and the members %d and %d", threshold, got.Correct, best, byRetrieval.Correct, byModel.Correct)
		}
	})

	t.Run("Python agrees", func(t *testing.T) {
		texts, problems := syntheticAndOddTexts(t)
		comparePython(t, []string{sum, likeliest, hybrid, nested}, texts, problems, threeNumbers, "小明有十七个苹果，又买了８个，吃了3个，还有多少个？")
	})

	t.Run("safetensors", func(t *testing.T) {
		weights := filepath.Join(dir, "nested.safetensors")
		testkit.Check(t, openSolver(t, nested).ExportTo(Destination{Path: weights}))
		metadata := testkit.Safetensors(t, weights, nested)
		if metadata["members"] != "3" || metadata["rule"] != `{"name":"sum","threshold":0.5}` || !strings.Contains(metadata["member3.config"], `"retrieval"`) {
			t.Errorf("the metadata is %.200v", metadata)
		}
		if got, want := evaluate(t, weights, splits.Test[:50]).Score, evaluate(t, nested, splits.Test[:50]).Score; !reflect.DeepEqual(got, want) {
			t.Errorf("read back, it scores %+v and not %+v", got, want)
		}
	})

	t.Run("what is refused", func(t *testing.T) {
		folds := member("folds", "retrieval-jaccard", "preprocess.significance.enabled=false", "data.split=folds", "data.fold=4")
		held := member("held", "retrieval-jaccard", "preprocess.significance.enabled=false", "data.split=folds", "data.holdout=0.02")
		for want, c := range map[string]struct {
			EnsembleOptions
			members []string
		}{
			"at least two":          {EnsembleOptions{}, []string{gts}},
			`no rule "vote"`:        {EnsembleOptions{Rule: "vote"}, []string{gts, dns}},
			"from 0 to 1":           {EnsembleOptions{Threshold: new(70.0)}, []string{gts, retrieval}},
			"has no effect":         {EnsembleOptions{Threshold: new(0.7)}, []string{gts, dns}},
			"no valid part; give a": {EnsembleOptions{}, []string{folds, gts}},
			"a member trained on":   {EnsembleOptions{}, []string{held, gts}},
		} {
			_, err := Join(context.Background(), c.members, c.EnsembleOptions)
			if testkit.WantError(t, err, want); !errors.Is(err, ErrConfig) {
				t.Errorf("%v is no wrong call", err)
			}
		}
		_, err := Train(context.Background(), tinyConfig(t, "train.init_from="+sum), Options{Dir: t.TempDir()})
		testkit.WantError(t, err, "is an ensemble")
	})
}
