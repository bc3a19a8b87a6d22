package dataset

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mathtree/dataset/expr"
)

var rewritings = map[string]func(Problem) Problem{
	"Normalised":            Problem.Normalised,
	"RootedAtFirstOperator": Problem.RootedAtFirstOperator,
	"both":                  func(p Problem) Problem { return p.Normalised().RootedAtFirstOperator() },
}

// templateOf writes a target as the paper does: in prefix order, with n1 for the text's first number.
func templateOf(v *Vocabulary, p Problem) string {
	var symbols []string
	for _, accepted := range must(v.Encode(p)).Target {
		switch token := accepted[0]; {
		case token < expr.OperatorCount:
			symbols = append(symbols, expr.Operator(token).String())
		case token < v.firstNumberToken():
			symbols = append(symbols, v.Constants[token-expr.OperatorCount])
		default:
			symbols = append(symbols, fmt.Sprintf("n%d", token-v.firstNumberToken()+1))
		}
	}
	return strings.Join(symbols, " ")
}

// Figure 1, Table 1 and section 3.1 of Liu et al. (2019).
func TestThePapersTemplates(t *testing.T) {
	for _, c := range []struct{ text, equation, want string }{
		{"660 32 34", "660/(32+34)", "/ n1 + n2 n3"},
		{"130 0.8", "130*(1-0.8)", "* n1 - 1 n2"},
		{"10 8 5", "10-(8+5)", "- - n1 n2 n3"},
		{"10 8 5", "10-8-5", "- - n1 n2 n3"},
		{"10 8 5", "10+8+5+5-5", "+ n1 + n2 n3"},
		{"10 8 5", "10+5+8", "+ n1 + n2 n3"},
	} {
		p := problem(c.text, c.equation).Normalised().RootedAtFirstOperator()
		checkEqual(t, c.equation, templateOf(twoConstants, p), c.want)
	}
}

func TestNormalised(t *testing.T) {
	for _, c := range []struct{ name, text, equation, want string }{
		{"order of the text", "9 4 7", "7+9+4", "9 + 4 + 7"},
		{"brackets of a sum", "9 4 7", "9-(7-4)", "9 + 4 - 7"},
		{"brackets of a product", "9 4 7", "9/(7/4)", "9 * 4 / 7"},
		{"earliest positive term first", "9 4 7", "7-9+4", "4 - 9 + 7"},
		{"subtree by its earliest number", "9 4 7", "4+7*9", "9 * 7 + 4"},
		{"constants first", "9 4", "(4+1)*9*3.14", "3.14 * 9 * (1 + 4)"},
		{"a constant does not rank a subtree", "9 4", "(1-4)*9", "9 * (1 - 4)"},
		{"constants by value", "9", "9*3.14*2", "2 * 3.14 * 9"},
		{"ties by the next number", "9 7 4", "9*4+7*9+9", "9 + 9 * 7 + 9 * 4"},
		{"inside a power", "9 4 7", "(7+4)^(4*9)", "(4 + 7) ^ (9 * 4)"},
		{"factors cancel", "9 4", "4*9/4", "9"},
		{"subtrees cancel", "9 4 7", "(9+4)*7/(4+9)", "7"},
		{"spellings cancel", "20%", "1+20%-100%", "20%"},
		{"cancelling joins chains", "9 4 7 5", "9-(4+9-7)*5/5", "7 - 4"},
		{"no new 0", "9 4", "4+9-4-9", "9 - 9"},
		{"no new 1", "9 4", "9/4/9", "9 / 9 / 4"},
		{"repeated value", "5 2 5", "2+5-5", "5 - 5 + 2"},
		{"repeated value in a subtree", "5 2 5 3", "3+5*2-5*2", "5 * 2 - 5 * 2 + 3"},
		{"sign", "9 4", "4-(-9)", "9 + 4"},
		{"fraction that is a division", "9 4 7", "7*(9/4)", "9 / 4 * 7"},
		{"no value", "9 0", "9*0/0", "9 * 0 / 0"},
		{"would overflow", "10 200 199 198", "10^200/10^198*10^199", "10 ^ 200 / 10 ^ 198 * 10 ^ 199"},
	} {
		checkEqual(t, c.name, problem(c.text, c.equation).Normalised().Equation.String(), c.want)
	}
}

func TestRootedAtFirstOperator(t *testing.T) {
	for equation, want := range map[string]string{
		"1+2+3":         "1 + (2 + 3)",
		"1*2*3*4":       "1 * (2 * (3 * 4))",
		"1+(2+3)+4":     "1 + (2 + (3 + 4))",
		"1+2*3*4+5":     "1 + (2 * (3 * 4) + 5)",
		"1+(2-3)+4":     "1 + (2 - 3 + 4)",
		"9-(1+2+3)":     "9 - (1 + (2 + 3))",
		"(1+2+3)^2/4/5": "(1 + (2 + 3)) ^ 2 / 4 / 5",
		"10-8-5":        "10 - 8 - 5",
		"1+2-3":         "1 + 2 - 3",
		"1+2+3-4":       "1 + 2 + 3 - 4",
		"1-2+3+4":       "1 - 2 + 3 + 4",
		"1*2/3":         "1 * 2 / 3",
		"(2^3)^2":       "(2 ^ 3) ^ 2",
	} {
		checkEqual(t, equation, problem("text", equation).RootedAtFirstOperator().Equation.String(), want)
	}
}

func TestRewritingWithoutAnEquation(t *testing.T) {
	for name, rewrite := range rewritings {
		if equation := rewrite(must(readSegmented("a 4"))).Equation; equation != nil {
			t.Errorf("%s gives %s", name, equation)
		}
	}
}

func bushySum(terms int) string {
	if terms == 1 {
		return "4"
	}
	return "(" + bushySum(terms/2) + "+" + bushySum(terms-terms/2) + ")"
}

func TestRewritingKeepsToTheDepthLimit(t *testing.T) {
	for terms, wantChange := range map[int]bool{200: true, 201: false, 1000: false} {
		p := problem("4", bushySum(terms))
		for name, rewrite := range rewritings {
			printed := rewrite(p).Equation.String()
			if _, err := expr.Parse(printed); err != nil || (printed != p.Equation.String()) != wantChange {
				t.Errorf("%s of %d terms gives %.30s…, %v", name, terms, printed, err)
			}
		}
	}
}

// checkRewritings holds every rewriting of p to its promises.
func checkRewritings(t rapid.TB, v *Vocabulary, p Problem) {
	t.Helper()
	before := p.Equation.String()
	value, _ := p.Equation.Eval()
	_, unencodable := v.Encode(p)
	numbers := slices.DeleteFunc(slices.Collect(p.goldTree().Nodes), func(n *expr.Node) bool { return !n.IsNumber() })
	for name, rewrite := range rewritings {
		once := rewrite(p)
		if twice := rewrite(once); twice.Equation.String() != once.Equation.String() {
			t.Fatalf("%s turns %s into %s, then into %s", name, before, once.Equation, twice.Equation)
		}
		if got, _ := once.Equation.Eval(); fmt.Sprint(got) != fmt.Sprint(value) {
			t.Fatalf("%s turns %s = %v into %s = %v", name, before, value, once.Equation, got)
		}
		for node := range once.goldTree().Nodes {
			if node.IsNumber() && indexByValue(numbers, node) < 0 {
				t.Fatalf("%s brings %s into %s", name, node, before)
			}
		}
		if unencodable == nil {
			checkDecodesToValue(t, v, once, fmt.Sprint(value))
		}
	}
	if after := p.Equation.String(); after != before {
		t.Fatalf("the input %s became %s", before, after)
	}
}

func checkDecodesToValue(t rapid.TB, v *Vocabulary, p Problem, want string) {
	t.Helper()
	example, err := v.Encode(p)
	if err != nil {
		t.Fatalf("%s: %v", p.Equation, err)
	}
	var tokens []int
	for _, accepted := range example.Target {
		tokens = append(tokens, accepted[0])
	}
	if got, _ := must(v.Decode(p, tokens)).Eval(); fmt.Sprint(got) != want {
		t.Fatalf("%s decodes to the value %v, want %s", p.Equation, got, want)
	}
}

// So few numbers make for many ties and cancellations.
var drawnNumber = rapid.SampledFrom([]string{"2", "3", "1", "100%", "(2/3)", "0.5", "(1/2)", "0"})

func drawEquation(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 5).Draw(t, "leaf") == 5 {
		return drawnNumber.Draw(t, "number")
	}
	left, right := drawEquation(t, depth-1), drawEquation(t, depth-1)
	shape := rapid.SampledFrom([]string{
		"a + b", "a - b", "a * b", "a / b", "a + b - a", "a * b / a", "a - a - b", "a + -b", "a - -b", "a ^ b",
	}).Draw(t, "shape")
	return "[" + strings.NewReplacer("a", left, "b", right).Replace(shape) + "]"
}

func TestRewritingsKeepTheirPromises(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		checkEqual(t, "seeding", flag.Set("rapid.seed", "1"), nil)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(drawnNumber, 1, 6).Draw(t, "text"), " ")
		p := must(readSegmented(text))
		p.Equation = must(expr.Parse(drawEquation(t, 4))) // not yet in terms of the text, as a caller may set it
		checkRewritings(t, twoConstants, p)
	})
}

func TestMath23KParsesBackInEachNotation(t *testing.T) {
	for _, p := range readMath23K(t) {
		if p.Equation == nil {
			continue
		}
		for _, notation := range []expr.Notation{expr.Prefix, expr.Suffix, expr.Infix} {
			back, err := notation.Parse(notation.Tokens(p.Equation))
			if err != nil || !slices.Equal(back.Prefix(), p.Equation.Prefix()) {
				t.Errorf("problem %s: %s parses back as %s, %v", p.ID, p.Equation, back, err)
			}
		}
	}
}

func TestMath23KRewritings(t *testing.T) {
	counts := map[string]int{}
	before, after := map[string]bool{}, map[string]bool{}
	for _, p := range readMath23K(t) {
		checkRewritings(t, twoConstants, p)
		normal := p.Normalised()
		if normal.Equation.String() != p.Equation.String() {
			counts["changed"]++
		}
		if len(normal.Equation.Prefix()) < len(p.Equation.Prefix()) {
			counts["shortened"]++
		}
		if p.RootedAtFirstOperator().Equation.String() != p.Equation.String() {
			counts["rerooted"]++
		}
		if _, err := twoConstants.Encode(p); err == nil {
			before[templateOf(twoConstants, p)], after[templateOf(twoConstants, normal)] = true, true
		}
	}
	counts["templates before"], counts["templates after"] = len(before), len(after)
	checkEqual(t, "counts", counts, map[string]int{
		"changed": 6793, "shortened": 144, "rerooted": 1905, "templates before": 3628, "templates after": 2795,
	})
}
