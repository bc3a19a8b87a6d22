package trainer

import (
	"go/scanner"
	"go/token"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/trainer/internal/testkit"
)

// rawTexts takes a field of a published file as it stands there.
func rawTexts(t *testing.T, file string, fields ...string) (texts []string) {
	content := read(t, os.Getenv("MATHTREE_DATA"), file)
	for _, found := range regexp.MustCompile(`"`+strings.Join(fields, `": ?("(?:[^"\\]|\\.)*"),\s*"`)+`": ?("(?:[^"\\]|\\.)*")`).FindAllStringSubmatch(content, -1) {
		for i := range found[1:] {
			var err error
			found[i+1], err = strconv.Unquote(found[i+1])
			testkit.Check(t, err)
		}
		texts = append(texts, strings.Join(found[1:], " "))
	}
	return texts
}

// compareReading returns how many texts Python cuts as Go does, and how many it doubts. If their numbers differ, it must doubt.
// A checkpoint and its folder match patterns by different means, so all the models must read alike.
func compareReading(t *testing.T, texts []string, models ...string) (same, doubted int) {
	var tokens, doubts [][][]string
	runPython(t, models, pythonCall{"tokenize", texts, &tokens}, pythonCall{"doubts", texts, &doubts})
	numbersOf := func(tokens []string) []string {
		return slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return !strings.ContainsAny(token, "0123456789") })
	}
	vocabulary := openSolver(t, models[0]).first().Model.Vocabulary
	for i, text := range texts {
		for m := range models {
			if !slices.Equal(tokens[m][i], tokens[0][i]) || !slices.Equal(doubts[m][i], doubts[0][i]) {
				t.Errorf("%s: one export reads %q and doubts %q, and another %q and %q", text, tokens[0][i], doubts[0][i], tokens[m][i], doubts[m][i])
			}
		}
		want, err := vocabulary.ParseText(text)
		testkit.Check(t, err)
		if slices.Equal(tokens[0][i], want.Tokens) {
			same++
		}
		if len(doubts[0][i]) > 0 {
			doubted++
		} else if got, want := numbersOf(tokens[0][i]), numbersOf(want.Tokens); !slices.Equal(got, want) {
			t.Errorf("%s: Python reads %v without a doubt, and Go %v", text, got, want)
		}
	}
	t.Logf("of %d texts, %d are cut alike, and %d doubted", len(texts), same, doubted)
	return same, doubted
}

func TestPythonReadsTheTestPartsRaw(t *testing.T) {
	for name, source := range map[string][]string{
		"math23k": {"math23k/math23k_test.json", "original_text"}, "svamp": {"svamp/SVAMP.json", "Body", "Question"},
	} {
		testkit.Data(t, name)
		texts := rawTexts(t, source[0], source[1:]...)
		checkpoint := train(t, t.TempDir(), "data.name="+name, "data.train_limit=1500", "search.beam=1").Checkpoint
		folder := withFolders(t, checkpoint)[1]
		if same, doubted := compareReading(t, texts, folder); len(texts) != 1000 || same < 990 || doubted > 100 {
			t.Errorf("%s: of %d texts, %d are cut alike, and %d doubted", name, len(texts), same, doubted)
		}
		python := callPython[[]string](t, "solve", texts[:40], checkpoint, folder)
		solutions, err := openSolver(t, checkpoint).Solve(texts[:40]...)
		testkit.Check(t, err)
		for i, want := range solutions {
			if !slices.Equal(python[0][i], want.Prefix) || !slices.Equal(python[1][i], want.Prefix) {
				t.Errorf("%s: Python gives %v and %v, and Go %v", texts[i], python[0][i], python[1][i], want.Prefix)
			}
		}
	}
}

// The texts are all the strings in the tests of Go's rules, whole and in parts, so that a new rule is tried here too.
func TestPythonDoubtsWhatItDoesNotRead(t *testing.T) {
	files, _ := filepath.Glob(testkit.InRepository("dataset/internal/spelling/*_test.go"))
	texts := []string{
		"Another one-third go inside", "two-and-a-half hours", "He has 3dozen", "What is 2 1/2+1 1/4?", "3 two thirds of it", "Sally Thirtytwo has 3",
	}
	for _, file := range files {
		source := []byte(read(t, file))
		var words scanner.Scanner
		words.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
		for _, kind, literal := words.Scan(); kind != token.EOF; _, kind, literal = words.Scan() {
			if text, _ := strconv.Unquote(literal); kind == token.STRING {
				texts = append(append(texts, text), regexp.MustCompile(`, | or |，`).Split(text, -1)...)
			}
		}
	}
	checkpoint := train(t, t.TempDir(), "data.train_limit=200").Checkpoint
	texts = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool {
		_, err := (&dataset.Vocabulary{Words: []string{"<unk>", "<num>"}}).ParseText(text)
		return err != nil
	})
	if same, doubted := compareReading(t, texts, withFolders(t, checkpoint)...); len(texts) < 300 || 2*same < len(texts) || 2*doubted > len(texts) {
		t.Errorf("of %d texts, %d are cut alike, and %d doubted", len(texts), same, doubted)
	}
}

func TestPythonsMethods(t *testing.T) {
	models := withFolders(t, train(t, t.TempDir(), "data.train_limit=500").Checkpoint)
	var prefixes [][]string
	var trees []*expr.Node
	for _, infix := range []string{"1-(2-3)", "1-2-3", "(1+2)*3/(4*5)", "2^3^2", "(2^3)^2", "(-4)*20%+1(1/2)", "7"} {
		tree, err := expr.Parse(infix)
		testkit.Check(t, err)
		prefixes, trees = append(prefixes, tree.Prefix()), append(trees, tree)
	}
	var infixes [][]string
	var values [][]float64
	runPython(t, models, pythonCall{"infix", prefixes, &infixes}, pythonCall{"evaluate", prefixes, &values})
	for m := range models {
		for i, tree := range trees {
			exact, _ := tree.Eval()
			if want, _ := exact.Float64(); infixes[m][i] != tree.String() || math.Abs(values[m][i]-want) > 1e-9 {
				t.Errorf("%s is %s = %v in Python", tree, infixes[m][i], values[m][i])
			}
		}
	}
	testkit.Python(t, append([]string{"testdata/methods.py"}, models...)...)
}
