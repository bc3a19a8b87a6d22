package gold

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"mathtree/dataset/expr"
)

// parse reads a bare 3/4 as one number where the text has that fraction. That can change the value,
// as in 6/3/4, and then only the stated answer can tell which is meant.
func (t Text) parse(parse func(string) (*expr.Node, error), source string, answer *big.Rat) (*expr.Node, error) {
	plain, err := parse(source)
	if err != nil {
		return nil, err
	}
	bracketed, changed := t.bracketFractions(source)
	if !changed {
		return plain, nil
	}
	tree, _ := parse(bracketed)
	value, err := tree.Eval()
	plainValue, _ := plain.Eval()
	switch {
	case err != nil:
		return plain, nil
	case Agree(value, answer), plainValue != nil && value.Cmp(plainValue) == 0:
		return tree, nil
	case answer == nil:
		return nil, fmt.Errorf("it may mean %.60s or %.60s; add brackets, or state the answer", plain, tree)
	}
	return plain, nil
}

var bareFraction = regexp.MustCompile(`\(?([\d.]+) ?/ ?([\d.]+)\)?`)

func (t Text) bracketFractions(equation string) (_ string, changed bool) {
	if !slices.ContainsFunc(t.Numbers, func(n *expr.Node) bool { return strings.HasPrefix(n.Text, "(") }) {
		return equation, false
	}
	equation = width.Fold.String(equation)
	for from := 0; ; {
		at := bareFraction.FindStringSubmatchIndex(equation[from:])
		if at == nil {
			return equation, changed
		}
		start, end := from+at[2], from+at[5]
		numerator, denominator := equation[start:from+at[3]], equation[from+at[4]:end]
		inBrackets := at[0] < at[2] && at[5] < at[1]
		if fraction := "(" + numerator + "/" + denominator + ")"; !inBrackets && t.spells(fraction) &&
			!t.couldDivide(numerator, denominator) {
			equation, from, changed = equation[:start]+fraction+equation[end:], start+len(fraction), true
		} else {
			from += at[4] // the denominator may be the next numerator
		}
	}
}

func (t Text) spells(number string) bool {
	return slices.ContainsFunc(t.Numbers, func(n *expr.Node) bool { return n.Text == number })
}

// couldDivide reports whether the text has both whole numbers, or else the denominator of a numerator of 1.
func (t Text) couldDivide(numerator, denominator string) bool {
	a, _ := evaluate(numerator)
	b, _ := evaluate(denominator)
	return a != nil && b != nil && t.has(b) && (numerator == "1" || t.has(a))
}
