package dataset

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
)

func TestBuildVocabulary(t *testing.T) {
	v := BuildVocabulary([]Problem{
		problem("b B Éa <num> <unk> 5", "5*3.14+7+7"),
		problem("a b Éa <num> <unk> 5", "3.140*(100%-5)"),
		problem("A rare 5 7", "1+5+7"),
		problem("faulty faulty", "1+"),
	}, Config{MinWordCount: 2, MinConstantCount: 2})
	checkEqual(t, "words", v.Words, []string{"<unk>", "<num>", "b", "a", "Éa"})
	checkEqual(t, "constants", v.Constants, []string{"1", "3.14"})

	var restored Vocabulary
	if err := json.Unmarshal(must(json.Marshal(v)), &restored); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, "example", must(restored.Encode(problem("A éa 9", "9+1"))),
		Example{
			Words: []int{3, 0, 1}, Numbers: []int{2}, Target: [][]int{{0}, {7}, {5}},
			Tokens: []string{"A", "éa", "9"}, Values: []float64{9}, Answer: big.NewRat(10, 1), Weight: 1,
		})
}

func TestNewVocabularyRefuses(t *testing.T) {
	for _, c := range []struct{ words, constants, want string }{
		{"", "", "must start with"},
		{"<num> <unk>", "", "must start with"},
		{"<unk> <num> a a", "", "twice"},
		{"<unk> <num>", "1+1", "not a number"},
		{"<unk> <num>", "pi", "not a number"},
		{"<unk> <num>", "1 1.0", "twice"},
	} {
		_, err := NewVocabulary(strings.Fields(c.words), strings.Fields(c.constants))
		checkError(t, err, c.want)
	}
}

func TestStoredVocabulariesAreChecked(t *testing.T) {
	var v Vocabulary
	checkError(t, json.Unmarshal([]byte(`{"words": ["a"]}`), &v), "must start with")
	checkError(t, json.Unmarshal([]byte(`{"words": ["<unk>", "<num>"], "chinese_counts": {"果": 0}}`), &v), "at least 1")
	if err := json.Unmarshal([]byte(`{"words": ["<unk>", "<num>", "苹果"]}`), &v); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, "without counts", must(v.ParseText("红苹果")).Tokens, []string{"红", "苹果"})
}

// twoConstants has the output tokens 5 and 6, so a text's numbers start at 7.
var twoConstants = must(NewVocabulary([]string{"<unk>", "<num>"}, []string{"1", "3.14"}))

func TestTargets(t *testing.T) {
	for _, c := range []struct {
		name, text, equation string
		want                 [][]int
	}{
		{"constant", "4", "3.14*4", [][]int{{2}, {6}, {7}}},
		{"text before constant", "100% 4", "1+4.0", [][]int{{0}, {7}, {8}}},
		{"repeated value", "5 2 5.0", "5-2", [][]int{{1}, {7, 9}, {8}}},
		{"fraction in the text", "6 3 (6/3)", "(6/3)", [][]int{{9}}},
		{"fraction respelled", "(2/4)", "(1/2)", [][]int{{7}}},
		{"division beside its value", "6 3 2", "(6/3)", [][]int{{3}, {7}, {8}}},
		{"division beside an equal fraction", "2 4 (1/2)", "(2/4)", [][]int{{3}, {7}, {8}}},
		{"division of a constant", "6", "(1/6)", [][]int{{3}, {5}, {7}}},
		{"minus a negative", "4 2", "4-(-2)", [][]int{{0}, {7}, {8}}},
		{"plus a negative", "4 2", "4+-2", [][]int{{1}, {7}, {8}}},
		{"percentage as hundredths", "25% 8", "0.01*8*25", [][]int{{2}, {8}, {7}}},
		{"percentage over a hundred", "25% 8", "8-8*25/100", [][]int{{1}, {8}, {2}, {8}, {7}}},
		{"one beside one percent", "1% 8", "8*(1-1%)", [][]int{{2}, {8}, {1}, {5}, {7}}},
		{"bare fraction", "(3/4) 8", "8*3/4", [][]int{{2}, {8}, {7}}},
		{"division beside a fraction", "(3/4) 3 4", "3/4", [][]int{{3}, {8}, {9}}},
		{"zero in the text", "4 0 2", "4-(0-2)", [][]int{{1}, {7}, {1}, {8}, {9}}},
	} {
		p := problem(c.text, c.equation)
		checkEqual(t, c.name, must(twoConstants.Encode(p)).Target, c.want)
		checkTargetSolves(t, twoConstants, p)
	}
}

// checkTargetSolves decodes p's own target, which must have the value of its equation.
func checkTargetSolves(t *testing.T, v *Vocabulary, p Problem) {
	t.Helper()
	var tokens []int
	for _, accepted := range must(v.Encode(p)).Target {
		tokens = append(tokens, accepted[len(accepted)-1])
	}
	tree := must(v.Decode(p, tokens))
	if must(tree.Eval()).Cmp(must(p.Equation.Eval())) != 0 {
		t.Errorf("problem %s: %s decodes to %s", p.ID, p.Equation, tree)
	}
}

func TestEncodeFillsTheTextWithoutATarget(t *testing.T) {
	for want, p := range map[string]Problem{
		"9 is neither in the text": problem("a 4", "4*9"),
		"column 3":                 problem("a 4", "4*"),
		"no equation":              must(twoConstants.ParseText("a 4")),
	} {
		example, err := twoConstants.Encode(p)
		checkError(t, err, want)
		checkEqual(t, want, []any{example.Words, example.Numbers, example.Values, example.Target},
			[]any{[]int{0, 1}, []int{1}, []float64{4}, [][]int(nil)})
	}
}

func TestDecode(t *testing.T) {
	p := problem("20% of (1/6)", "1")
	checkEqual(t, "tree", must(twoConstants.Decode(p, []int{3, 1, 5, 7, 8})).String(), "(1 - 20%) / (1/6)")
	for _, invalid := range [][]int{nil, {0, 7}, {7, 7}, {9}, {-1}} {
		if tree, err := twoConstants.Decode(p, invalid); err == nil {
			t.Errorf("%v decodes to %s", invalid, tree)
		}
	}
}
