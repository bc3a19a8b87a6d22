package trainer

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/internal/testkit"
)

// A pythonCall asks for a method's result on each input.
type pythonCall struct {
	Method  string `json:"method"`
	Inputs  any    `json:"inputs"`
	results any    // a pointer to a slice, which gets one slice of results for each model
}

// runPython makes calls on checkpoints and exported folders in stock PyTorch. It starts Python once, since that takes seconds.
func runPython(t *testing.T, models []string, calls ...pythonCall) {
	testkit.BesideTorch(t)
	file := filepath.Join(t.TempDir(), "calls.json")
	encoded, err := json.Marshal(calls)
	testkit.Check(t, errors.Join(err, os.WriteFile(file, encoded, 0o666)))
	var results []any
	for _, call := range calls {
		results = append(results, call.results)
	}
	testkit.Check(t, json.Unmarshal(testkit.Python(t, append([]string{"testdata/solve.py", file}, models...)...), &results))
}

func callPython[Out any](t *testing.T, method string, inputs any, models ...string) (outputs [][]Out) {
	runPython(t, models, pythonCall{method, inputs, &outputs})
	return outputs
}

// withFolders follows checkpoints with their exported folders, which must pass ruff. Those lack the card, whose scores take time.
func withFolders(t *testing.T, checkpoints ...string) []string {
	var folders, sources []string
	for _, checkpoint := range checkpoints {
		dir := t.TempDir()
		files, err := openSolver(t, checkpoint).models.Shared().PythonFiles()
		testkit.Check(t, err)
		for name, content := range files {
			testkit.Check(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
		}
		folders, sources = append(folders, dir), append(sources, filepath.Join(dir, "model.py"))
	}
	testkit.Ruff(t, sources...)
	return slices.Concat(checkpoints, folders)
}

const threeNumbers = "Mia has 17 apples . She buys 8 more apples and eats 3 . How many apples does she have ?"

// comparePython checks that each checkpoint and its folder, given each text's tokens, write in stock PyTorch what Evaluate
// writes for its problem. Their alternatives for the further texts must be those of Solve.
func comparePython(t *testing.T, checkpoints []string, texts [][]string, problems []dataset.Problem, further ...string) {
	var solved [][][]string
	var together [][][][]string
	var significant [][][]bool
	var alternatives [][][][2]any
	models := withFolders(t, checkpoints...)
	calls := []pythonCall{
		{"solve", texts, &solved}, {"solve_all", [][][]string{texts}, &together}, {"alternatives", append([]string{}, further...), &alternatives},
	}
	judges := openSolver(t, checkpoints[0]).models.Rule == nil // an ensemble leaves that to each member
	if judges {
		calls = append(calls, pythonCall{"significant", texts, &significant})
	}
	runPython(t, models, calls...)
	for c, checkpoint := range checkpoints {
		largest, outcomes := 0, evaluate(t, checkpoint, problems).Outcomes
		for _, m := range []int{c, len(checkpoints) + c} {
			for i, outcome := range outcomes {
				if largest = max(largest, len(outcome.Prefix)); !slices.Equal(solved[m][i], outcome.Prefix) {
					t.Errorf("%s on %q: Python gives %q, and Go %q", models[m], texts[i], solved[m][i], outcome.Prefix)
				}
				if !slices.Equal(together[m][0][i], outcome.Prefix) {
					t.Errorf("%s on %q: solve_all gives %q, and Go %q", models[m], texts[i], together[m][0][i], outcome.Prefix)
				}
				if judges && outcome.Significant != nil && !slices.Equal(significant[m][i], outcome.Significant) {
					t.Errorf("%s on %q: Python keeps %v, and Go %v", models[m], texts[i], significant[m][i], outcome.Significant)
				}
			}
			for i, text := range further {
				wantAlternatives(t, models[m], text, alternatives[m][i])
			}
		}
		if largest < 5 {
			t.Errorf("%s writes at most %d nodes, so no subtree was tried", checkpoint, largest)
		}
	}
}

// wantAlternatives holds Python's alternatives to those of Solve, which reads a folder back as it does a checkpoint.
func wantAlternatives(t *testing.T, model, text string, python [][2]any) {
	solver, err := Open(model, SolverOptions{Top: 5})
	testkit.Check(t, err)
	defer solver.Close()
	solutions, err := solver.Solve(text)
	testkit.Check(t, err)
	want := append(solutions, solutions[0].Alternatives...)
	if len(want) < 2 || !slices.EqualFunc(python, want, func(got [2]any, want Solution) bool {
		same := slices.EqualFunc(got[0].([]any), want.Prefix, func(a any, b string) bool { return a == b })
		return same && math.Abs(got[1].(float64)-want.Probability) < 1e-4
	}) {
		t.Errorf("%s: Python ranks %v, and Go %+v", model, python, want)
	}
}

func TestPythonSolvesAsGoDoes(t *testing.T) {
	testkit.Slow(t)
	var checkpoints []string
	for _, overrides := range [][]string{
		{},
		{"decoder.gts.subtree_embedding=false", "encoder.layers=1", "search.max_nodes=5"},
		{"decoder.gts.operator_scores=embedding", "data.min_constant_count=100000", "search.beam=1"},
		{"decoder.gts.root_goal=plain", "encoder.layers=3"},
	} {
		dir := t.TempDir()
		checkpoints = append(checkpoints, train(t, dir, append(overrides, "encoder.hidden=32", "train.batch_size=20", "train.epochs=2", "train.learning_rate=0.01")...).Checkpoint)
		if len(overrides) == 0 {
			checkpoints = append(checkpoints, filepath.Join(dir, "last.pt"))
		}
	}

	texts, problems := syntheticAndOddTexts(t)
	comparePython(t, checkpoints, texts, problems)
}

func TestPythonSolvesAsGoDoesForEveryRecipe(t *testing.T) {
	testkit.Slow(t)
	longer := []string{"encoder.hidden=32", "train.batch_size=25", "train.epochs=2", "train.learning_rate=0.01"}
	var checkpoints []string
	for _, variant := range [][]string{
		{"seq2tree"},
		{"seq2tree", "decoder.seq2tree.terminator=eos", "decoder.seq2tree.mask_slots=false", "decoder.seq2tree.output=context"},
		{"seq2tree", "decoder.seq2tree.parent_feed=false", "decoder.seq2tree.previous_feed=false", "decoder.seq2tree.layers=3"},
		{"seq2tree", "decoder.name=gts", "search.beam=1"},
		{"seq2seq", "search.max_nodes=5", "encoder.embedding_dropout=0", "decoder.sequence.embedding_dropout=0"}, {"dns"}, {"bilstm-suffix", "search.beam=1"},
		{"transformer", "train.warmup_steps=0", "encoder.layers=1", "decoder.transformer.layers=1", "encoder.transformer.heads=2", "decoder.transformer.heads=2", "search.beam=3"},
		{"convs2s", "train.warmup_steps=0", "encoder.layers=2", "encoder.convs2s.span=2", "decoder.convs2s.layers=2", "decoder.convs2s.mask_slots=false"},
		{
			"t-rnn", "decoder.t-rnn.answer.hidden=8", "decoder.t-rnn.answer.width=16", "decoder.t-rnn.mask_slots=false", "search.beam=3",
			"encoder.embedding_dropout=0", "encoder.layers=1", "decoder.t-rnn.embedding_dropout=0", "decoder.t-rnn.layers=1",
		},
		{"stack", "decoder.stack.gates=sigmoid", "search.beam=3", "search.max_nodes=5"},
		{"deductive", "search.beam=3", "search.max_nodes=5"},
		{"template-bilstm", "decoder.template.mask_slots=false"}, {"template-self-attention"},
		{"retrieval-jaccard"}, {"retrieval-cosine"},
		{"retrieval-jaccard", "decoder.retrieval.ngrams=3", "decoder.retrieval.counts=true"},
	} {
		dir := filepath.Join(t.TempDir(), variant[0])
		checkpoints = append(checkpoints, trainRecipe(t, variant[0], dir, append(variant[1:], longer...)...).Checkpoint)
	}
	texts, problems := syntheticAndOddTexts(t)
	comparePython(t, checkpoints, texts, problems, threeNumbers)
}

func syntheticAndOddTexts(t *testing.T) (texts [][]string, problems []dataset.Problem) {
	splits, _ := testkit.Data(t, "synthetic")
	problems = slices.Clone(splits.Test[40:80])
	for _, problem := range problems {
		texts = append(texts, problem.Tokens)
	}
	for _, odd := range []string{
		"MIA has 145cm and Kg4.5 of Émile 1(5/6) pies . How many ?",
		"她 有 (1/5)5 个 ， 六1 班 有 12.5%的 3. 人 (2/0) (3 4",
		"no number here",
		"Mia has 17.0 apples and eats 3.0 of them . How many are left ?",
		"she has (-4) and (-2.5%) or (-(1/2)) and (-1(1/2)) apples , and buys 9",
		"气温 是 -4 度 ， (-) (-4 和 - 3 (-x) 人",
		"more numbers than slots : 1 , 2 , 3 , 4 , 5 , 6 , 7 , 8 and 9 apples",
	} {
		read := problemsIn(t, `{"segmented_text": "`+odd+`", "ans": 1}`)
		problems, texts = append(problems, read...), append(texts, strings.Fields(odd))
	}
	return texts, problems
}

// A trained model writes few invalid sequences, so the checkpoint's parser meets all the short ones here.
func TestPythonReadsEachNotationAsGoDoes(t *testing.T) {
	testkit.Slow(t)
	words := map[int]string{1: "-", 3: "/", 4: "^", 5: "5", decoder.OpenBracket: "(", decoder.CloseBracket: ")"}
	for name, notation := range map[string]expr.Notation{"infix": expr.Infix, "prefix": expr.Prefix, "suffix": expr.Suffix} {
		alphabet := []int{1, 4, 5}
		if notation == expr.Infix {
			alphabet = []int{1, 3, 4, 5, decoder.OpenBracket, decoder.CloseBracket}
		}
		inputs := [][]int{{}}
		for i := 0; len(inputs[i]) < 5; i++ {
			for _, token := range alphabet {
				inputs = append(inputs, append(slices.Clone(inputs[i]), token))
			}
		}
		checkpoint := trainRecipe(t, "seq2seq", t.TempDir(), "decoder.sequence.notation="+name, "train.batch_size=2000").Checkpoint
		spell := func(tokens []int) (spelled []string) {
			for _, token := range tokens {
				spelled = append(spelled, words[token])
			}
			return spelled
		}
		for i, got := range callPython[[]int](t, "decoder.parse", inputs, checkpoint)[0] {
			tree, _ := notation.Parse(spell(inputs[i]))
			if !slices.Equal(spell(got), tree.Prefix()) {
				t.Errorf("%s %v: Python reads %v, and Go %v", name, spell(inputs[i]), spell(got), tree.Prefix())
			}
		}
	}
}
