package trainer

import (
	"go/scanner"
	"go/token"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mathtree/dataset/expr"
	"mathtree/internal/testkit"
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

// A reading is a text's tokens and the quantities that a model may not get, or else why it is refused.
type reading struct {
	Tokens, Doubts []string
	Refusal        string
}

// compareReading holds each export to Go's tokens and doubts, and to its refusals. It returns the texts that only they refuse.
// The first model is also the one that Go reads with.
func compareReading(t *testing.T, texts []string, models ...string) (refusedByPython []string) {
	var readings [][]reading
	runPython(t, models, pythonCall{"reading", texts, &readings})
	vocabulary := openSolver(t, models[0]).first().Model.Vocabulary
	for i, text := range texts {
		want, err := vocabulary.ParseText(text)
		for m, model := range models {
			switch got := readings[m][i]; {
			case got.Refusal != "" && err == nil:
				refusedByPython = append(refusedByPython, text)
			case got.Refusal == "" && err != nil:
				t.Errorf("%s reads %q, which Go refuses: %v", model, text, err)
			case !slices.Equal(got.Tokens, want.Tokens) || (got.Doubts == nil) != (want.Warnings() == nil):
				t.Errorf("%s reads %q as %q and doubts %q; Go reads %q and warns %q", model, text, got.Tokens, got.Doubts, want.Tokens, want.Warnings())
			}
		}
	}
	return refusedByPython
}

func TestPythonReadsTheTestPartsRaw(t *testing.T) {
	for name, source := range map[string][]string{
		"math23k": {"math23k/math23k_test.json", "original_text"}, "svamp": {"svamp/SVAMP.json", "Body", "Question"},
	} {
		testkit.Data(t, name)
		texts := rawTexts(t, source[0], source[1:]...)
		checkpoint := train(t, t.TempDir(), "data.name="+name, "data.train_limit=1500", "search.beam=1").Checkpoint
		folder := withFolders(t, checkpoint)[1]
		if refused := compareReading(t, texts, folder); len(texts) != 1000 || refused != nil {
			t.Errorf("%s: of %d texts, only Python refuses %q", name, len(texts), refused)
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
// The folder, whose patterns are quick, also gets pieces of them joined at random.
func TestPythonReadsRawTextAsGoDoes(t *testing.T) {
	files, _ := filepath.Glob(testkit.InRepository("dataset/internal/numerals/*_test.go"))
	texts := []string{
		"Another one-third go inside", "two-and-a-half hours", "He has 3dozen", "What is 2 1/2+1 1/4?", "3 two thirds of it", "Sally Thirtytwo has 3",
		"two hundred", "a dozen", "2 million", "$65 000", "⺀ 5个", "GSM8K", strings.Repeat("1 ", 101),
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
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	models := withFolders(t, train(t, t.TempDir(), "data.train_limit=200").Checkpoint)
	beyondPython := []string{"cafe\u0301 costs 5", "123456789012345678 million"}
	if refused := compareReading(t, append(texts, beyondPython...), models[0]); len(texts) < 300 || !slices.Equal(refused, beyondPython) {
		t.Errorf("of %d texts, only TorchScript refuses %q", len(texts), refused)
	}
	random, whole := rand.New(rand.NewPCG(1, 2)), len(texts)
	for range 1500 {
		var joined string
		for range 3 {
			pieces := regexp.MustCompile(`[a-zA-Z]+ ?|(?s:.)`).FindAllString(texts[random.IntN(whole)]+" ", -1)
			start := random.IntN(len(pieces))
			joined += strings.Join(pieces[start:min(len(pieces), start+1+random.IntN(8))], "")
		}
		texts = append(texts, joined)
	}
	if refused := compareReading(t, texts, models[1]); 200*len(refused) > len(texts) {
		t.Errorf("of %d texts, only Python refuses %q", len(texts), refused)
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
