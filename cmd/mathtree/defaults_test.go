package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/testkit"
)

const tinyRoundRecipe = `
data = { train = "problems.csv", min_word_count = 1, valid_share = 0, test_share = 0 }
encoder = { embedding = 8, hidden = 8, layers = 1, embedding_dropout = 0, layer_dropout = 0 }
decoder.gts.dropout = 0
search = { beam = 8, max_nodes = 3, prefer_round = 1000 }
train = { epochs = 6, batch_size = 8, learning_rate = 0.05, device = "cpu", threads = 1 }
`

// trainOnApples trains a tiny model in a new working folder, on 20 subtractions and 20 divisions of the given numbers.
func trainOnApples(t *testing.T, numbers func(i int) (a, b string), keys ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	problems := "question,equation\n"
	for i := range 20 {
		a, b := numbers(i)
		problems += fmt.Sprintf("Tom has %s apples. He eats %s apples.,%[1]s-%[2]s\nShare %[1]s apples among %[2]s friends.,%[1]s/%[2]s\n", a, b)
	}
	check(t, os.WriteFile("problems.csv", []byte(problems), 0o666))
	check(t, os.WriteFile("recipe.toml", []byte(tinyRoundRecipe), 0o666))
	args := []string{"train", "recipe.toml", "--out", "run"}
	for _, key := range keys {
		args = append(args, "--set", key)
	}
	output(t, "mathtree", args...)
}

func multiplesOfSeven(i int) (a, b string) { return fmt.Sprint(14 + 7*i), "7" }

type weighedAnswer struct{ Answer, Probability float64 }

func TestZeroIsRound(t *testing.T) {
	testkit.Slow(t)
	trainOnApples(t, multiplesOfSeven, "ranker.enabled=true")
	output(t, "mathtree", "ensemble", "run/best.pt", "run/last.pt", "-o", "both.pt")
	for _, model := range []string{"run", "both.pt"} {
		if got := output(t, "mathtree", "solve", model, "Tom has 5 apples. He eats 5 apples."); got != "5 - 5 = 0\n" {
			t.Errorf("%s answers %s", model, got)
		}
	}
}

func TestZeroIsRoundForAReleasedModel(t *testing.T) {
	unpack(t, secondRelease)
	solution := jsonOf[struct {
		weighedAnswer
		Alternatives []weighedAnswer
	}](t, "solve", "finished", "--top", "10", "Ann has 36 pens and loses 36.")
	ranked := append([]weighedAnswer{solution.weighedAnswer}, solution.Alternatives...)
	at := slices.IndexFunc(ranked, func(a weighedAnswer) bool { return a.Answer == 0 })
	if at < 0 || at == len(ranked)-1 || at > 0 && ranked[at-1].Probability < ranked[at].Probability {
		t.Errorf("zero does not stand where its probability puts it in %v", ranked)
	}
}

func TestThePreferenceGoesOnlyAsFarAsTheTrainingAnswersAreRound(t *testing.T) {
	trainOnApples(t, func(i int) (a, b string) { return fmt.Sprint(15 + 7*i), "7" })
	// So small a model finds 10 / 10 as likely.
	wantIn(t, output(t, "mathtree", "solve", "run", "--top", "2", "Share 10 apples among 3 friends."), "10 / 3 = ")
}

func TestANumbersTraitsFollowFromItsValue(t *testing.T) {
	testkit.Slow(t)
	var answers []weighedAnswer
	for _, zeros := range []string{"", ".0"} {
		trainOnApples(t, func(i int) (a, b string) { return fmt.Sprint(14+7*i) + zeros, "3.5" }, "preprocess.number_traits=true", "train.epochs=1")
		for _, text := range []string{"Tom has 12 apples. He eats 2.5 apples.", "Tom has 12.00 apples. He eats 2.50 apples."} {
			answers = append(answers, jsonOf[weighedAnswer](t, "solve", "run", text))
		}
	}
	if len(slices.Compact(slices.Clone(answers))) != 1 {
		t.Errorf("the spellings give %v", answers)
	}
}

func TestTheWarmupIsAtMostAThirdOfTheSteps(t *testing.T) {
	testkit.Slow(t)
	trainOnApples(t, multiplesOfSeven, "train.warmup_steps=100")
	output(t, "mathtree", "train", "recipe.toml", "--out", "run", "--set", "train.warmup_steps=100", "--set", "train.epochs=7")
	var shares []float64
	for _, epoch := range linesIn[epochLine](t, "run/metrics.jsonl") {
		shares = append(shares, math.Round(100*epoch.LearningRate/0.05))
	}
	if diff := cmp.Diff([]float64{50, 100, 100, 100, 100, 100, 100}, shares); diff != "" {
		t.Errorf("each epoch ends at this percentage of the rate:\n%s", diff)
	}
}
