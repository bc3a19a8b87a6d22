package expr_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"mathtree/dataset/expr"
)

var notations = []expr.Notation{expr.Prefix, expr.Suffix, expr.Infix}

func TestTokensInEachNotation(t *testing.T) {
	for source, want := range map[string][]string{
		"660/(32+34)": {"/ 660 + 32 34", "660 32 34 + /", "660 / ( 32 + 34 )"},
		"(10-8)-5":    {"- - 10 8 5", "10 8 - 5 -", "10 - 8 - 5"},
		"2^(3^2)":     {"^ 2 ^ 3 2", "2 3 2 ^ ^", "2 ^ 3 ^ 2"},
		"(2^3)^2":     {"^ ^ 2 3 2", "2 3 ^ 2 ^", "( 2 ^ 3 ) ^ 2"},
		"20%/(1/6)":   {"/ 20% (1/6)", "20% (1/6) /", "20% / (1/6)"},
		"6/(1 / 6)":   {"/ 6 / 1 6", "6 1 6 / /", "6 / ( 1 / 6 )"},
		"7((2)/(3))":  {"7((2)/(3))", "7((2)/(3))", "7((2)/(3))"},
	} {
		tree := mustParse(t, source)
		for _, notation := range notations {
			if diff := cmp.Diff(strings.Fields(want[notation]), notation.Tokens(tree)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", source, diff)
			}
			checkTokensParseBack(t, notation, tree)
		}
	}
}

// Figure 1 of Liu et al. (2019).
func TestPrefixTokensHaveThePapersValue(t *testing.T) {
	tree, err := expr.Prefix.Parse(strings.Fields("/ 660 + 32 34"))
	if err != nil {
		t.Fatal(err)
	}
	if value, err := tree.Eval(); err != nil || value.RatString() != "10" {
		t.Errorf("%s is %v, %v; want 10", tree, value, err)
	}
}

func TestNoTreeHasNoTokens(t *testing.T) {
	for _, notation := range notations {
		if tokens := notation.Tokens(nil); tokens != nil {
			t.Errorf("notation %d gives %q", notation, tokens)
		}
	}
}

func TestInfixAcceptsNeedlessBrackets(t *testing.T) {
	tree, err := expr.Infix.Parse(strings.Fields("( ( 1 ) + ( 2 * 3 ) )"))
	if err != nil || tree.String() != "1 + 2 * 3" {
		t.Errorf("got %s, %v", tree, err)
	}
}

func TestNotationsRefuse(t *testing.T) {
	const many = 100_000
	repeat := strings.Repeat
	for _, c := range []struct {
		notation     expr.Notation
		tokens, want string
	}{
		{expr.Prefix, "", "make 0 trees"},
		{expr.Prefix, "- 1", "token 1: - needs two operands, and has 1"},
		{expr.Prefix, "+ 1 2 3", "make 2 trees"},
		{expr.Prefix, "+ ( 1", `token 2: expected a number or an operator, found "("`},
		{expr.Prefix, "+- 1 2", `token 1: expected a number or an operator, found "+-"`},
		{expr.Prefix, repeat("9", 301), "token 1: the number"},
		{expr.Prefix, repeat("+ ", many), "needs two operands"},
		{expr.Prefix, repeat("+ 1 ", 200) + "1", "200 deep"},
		{expr.Suffix, "1 -", "token 2: - needs two operands, and has 1"},
		{expr.Suffix, "1 2 3 +", "make 2 trees"},
		{expr.Suffix, "1 2x +", `token 2: expected a number or an operator, found "2x"`},
		{expr.Suffix, "1" + repeat(" 1 +", many), "200 deep"},
		{expr.Infix, "- 1", "a token is a sign"},
		{expr.Infix, "1 * + 2", "a token is a sign"},
		{expr.Infix, "5 -3", "a token is a sign"},
		{expr.Infix, "1+2", "neither one number"},
		{expr.Infix, "[ 1 ]", "nor a round bracket"},
		{expr.Infix, "( )", "expected a number"},
		{expr.Infix, "1 (5/6)", "expected an operator"},
		{expr.Infix, "1 +", "found the end"},
		{expr.Infix, "( 1", "found the end"},
		{expr.Infix, "1 )", "expected an operator"},
		{expr.Infix, "1" + repeat(" + 1", 200), "200 deep"},
		{expr.Infix, repeat("( ", many) + "1" + repeat(" )", many), "200 deep"},
	} {
		tree, err := c.notation.Parse(strings.Fields(c.tokens))
		if tree != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("notation %d, %.20q: error %v, want one with %q", c.notation, c.tokens, err, c.want)
		}
	}
}

func checkTokensParseBack(t rapid.TB, notation expr.Notation, tree *expr.Node) {
	t.Helper()
	tokens := notation.Tokens(tree)
	if back, err := notation.Parse(tokens); err != nil || !cmp.Equal(tree, back, byValue) {
		t.Fatalf("%q parses back as %s, %v; want %s", tokens, back, err, tree)
	}
}

func TestNotationsAcceptTheDepthLimit(t *testing.T) {
	for _, notation := range notations {
		checkTokensParseBack(t, notation, mustParse(t, strings.Repeat("1+", 199)+"1"))
		checkTokensParseBack(t, notation, mustParse(t, strings.Repeat("1-(", 199)+"1"+strings.Repeat(")", 199)))
	}
}

func TestTokensParseBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := drawTree(t, 5)
		for _, notation := range notations {
			checkTokensParseBack(t, notation, tree)
		}
	})
}
