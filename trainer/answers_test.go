package trainer

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/dataset"
	"mathtree/dataset/variant"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/model"
)

// storyFile writes some synthetic problems, each with the equation that a function gives it.
func storyFile(t *testing.T, equation func(dataset.Problem) string) string {
	splits, _ := testkit.Data(t, "synthetic")
	lines := "question\tequation\tanswer\n"
	for _, p := range splits.Train[:120] {
		lines += fmt.Sprintf("%s\t%s\t%s\n", p.Text, equation(p), p.Answer.RatString())
	}
	file := filepath.Join(t.TempDir(), "stories.tsv")
	testkit.Check(t, os.WriteFile(file, []byte(lines), 0o666))
	return file
}

func noEquation(dataset.Problem) string { return "" }

func onFile(file string, more ...string) []string {
	return append([]string{"data.train=" + file, "data.min_word_count=1", "train.epochs=2", "train.batch_size=20", "data.answers.steps=5000"}, more...)
}

func loadTiny(t *testing.T, dir string, keys ...string) (Result, error) {
	config, err := LoadConfig(testkit.InRepository("configs/demo.toml"), slices.Concat(tiny, keys)...)
	testkit.Check(t, err)
	return Train(t.Context(), config, Options{Dir: dir})
}

var augmented = []string{"data.augment.reversals=0.5", "data.augment.distractors=0.5", "data.augment.comparisons=0.2"}

func TestFromAnswersNoEquationIsRead(t *testing.T) {
	testkit.Slow(t)
	bare, written, wrong := t.TempDir(), t.TempDir(), t.TempDir()
	train(t, bare, onFile(storyFile(t, noEquation), augmented...)...)
	for dir, equation := range map[string]func(dataset.Problem) string{
		written: func(p dataset.Problem) string { return p.Equation.String() },
		wrong:   func(dataset.Problem) string { return "77 * 77" },
	} {
		train(t, dir, onFile(storyFile(t, equation), append(augmented, "data.supervision=answers")...)...)
		for _, name := range []string{"last.pt", "best.pt"} {
			_, want := stored(t, filepath.Join(bare, name))
			if _, got := stored(t, filepath.Join(dir, name)); got != want {
				t.Errorf("the equations change the tensors of %s", name)
			}
		}
	}

	found, err := dataset.ReadFile(filepath.Join(bare, "equations.jsonl"))
	testkit.Check(t, err)
	if len(found) < 70 || slices.ContainsFunc(found, func(p dataset.Problem) bool { return p.Fault != nil }) {
		t.Errorf("%d equations were found, or some cannot be trained on:\n%s", len(found), read(t, bare, "equations.jsonl"))
	}
	log := read(t, bare, "log.jsonl")
	if !strings.Contains(log, fmt.Sprintf(`"with_candidate":%d,"wall`, len(found))) || !strings.Contains(log, "learning from answers") {
		t.Errorf("the log is\n%s", log)
	}
}

// everything has equations for some problems, extra problems with answers alone, and variants.
func everything(t *testing.T, more ...string) []string {
	some := storyFile(t, func(p dataset.Problem) string { return map[bool]string{true: p.Equation.String()}[len(p.Text)%3 == 0] })
	extra := filepath.Join(t.TempDir(), "extra.csv")
	testkit.Check(t, os.WriteFile(extra, []byte("question,answer\nAdd 31 and 48.,79\nTake 12 from 95.,83\n"), 0o666))
	return onFile(some, slices.Concat(augmented, []string{"data.supervision=mixed", "data.extra=" + extra, "train.word_dropout=0.1"}, more)...)
}

func TestGuessesAndVariantsResumeBitForBit(t *testing.T) {
	testkit.Slow(t)
	keys, whole, dir := everything(t, "train.epochs=3"), t.TempDir(), t.TempDir()
	train(t, whole, keys...)
	stopAt(t, dir, 1, 1, keys...)
	first := stopAt(t, dir, 2, 1, keys...).Candidates
	stopAt(t, dir, 2, 11, keys...) // renewed, and not yet validated
	train(t, dir, keys...)
	compareRuns(t, whole, dir)
	if last, _ := stored(t, filepath.Join(dir, "last.pt")); first == nil || fmt.Sprint(first) == fmt.Sprint(last.Candidates) {
		t.Error("the beam does not renew the candidates")
	}
	if found := read(t, dir, "equations.jsonl"); found != read(t, whole, "equations.jsonl") || !strings.Contains(found, `"31 + 48"`) {
		t.Errorf("the equations are\n%s", found)
	}
}

func trainEveryDecoder(t *testing.T, more ...string) {
	for _, name := range settings.Choices(model.Decoders{}) {
		if name == "probe" || name == "retrieval" {
			continue
		}
		keys := everything(t, append(more, "decoder.name="+name, "train.epochs=1", "data.train_limit=40", "data.answers.beam=2")...)
		if name == "seq2tree" {
			keys = append(keys, "preprocess.significance.enabled=true", "preprocess.index_numbers=true", "preprocess.normalise=true")
		}
		dir := t.TempDir()
		_, err := loadTiny(t, dir, keys...)
		testkit.Check(t, err)
		if position, _ := stored(t, filepath.Join(dir, "last.pt")); position.Step != 5 || !(position.Epochs[0].Loss > 0) {
			t.Errorf("%s ends at %+v", name, position.Epochs)
		}
	}
}

func TestEveryDecoderLearnsFromAnswersAndVariants(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() { trainEveryDecoder(t, "train.device=cuda") })
}

func TestTheSearchForEquationsCanBeStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	_, err := Train(ctx, tinyConfig(t, onFile(storyFile(t, noEquation))...), Options{Dir: dir})
	if _, saved := os.Stat(filepath.Join(dir, "last.pt")); !errors.Is(err, context.Canceled) || saved == nil {
		t.Errorf("the run ended with %v, after the search", err)
	}
}

func init() {
	polite := func(d variant.Draft, _ variant.Source) (variant.Draft, bool) {
		d.Text = variant.Join("please", d.Text)
		return d, true
	}
	careless := func(d variant.Draft, _ variant.Source) (variant.Draft, bool) {
		d.Answer = big.NewRat(-1, 7)
		return d, true
	}
	panicky := func(d variant.Draft, _ variant.Source) (variant.Draft, bool) {
		return d, d.Text[len(d.Text)].Text == ""
	}
	if err := errors.Join(variant.Register("polite", polite), variant.Register("careless", careless), variant.Register("panicky", panicky)); err != nil {
		panic(err)
	}
}

func TestAModelKnowsTheRulesOfThoseItStartedFrom(t *testing.T) {
	parent := train(t, t.TempDir(), onSums(t, "data.augment.rules=polite=1", "train.epochs=1")...).Checkpoint
	dir, keys := t.TempDir(), onSums(t, "train.init_from="+parent)
	train(t, dir, append(keys, "train.epochs=1")...)
	train(t, dir, append(keys, "train.epochs=2")...) // which resumes
	last := "train.init_from=" + filepath.Join(dir, "last.pt")
	grandchild := train(t, t.TempDir(), onSums(t, last, "train.epochs=1")...).Checkpoint
	if rules := openSolver(t, grandchild).Rules(); len(rules) != 1 || rules[0] != "polite" {
		t.Errorf("the rules are %v", rules)
	}
}

func TestARegisteredRuleDrawsOrIsNamed(t *testing.T) {
	dir := t.TempDir()
	train(t, dir, onSums(t, "data.augment.rules=polite=2", "train.epochs=1")...)
	if position, _ := stored(t, filepath.Join(dir, "last.pt")); position.Step != 9 || openSolver(t, dir).Rules()[0] != "polite" {
		t.Errorf("18 problems and 36 variants take %d steps of 6", position.Step)
	}
	for key, want := range map[string]string{
		"rules=careless=1": "an equation that does not give its answer", "rules=panicky=1": "index out of range",
		"rules=absent=1": `there is no rule "absent"`, "reversals=1": "can change no training problem",
	} {
		_, err := loadTiny(t, t.TempDir(), onSums(t, "data.augment."+key)...)
		testkit.WantError(t, err, want)
	}
	testkit.WantError(t, variant.Register("reversals", nil), "cannot register")
}
