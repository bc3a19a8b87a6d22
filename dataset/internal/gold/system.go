package gold

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mathtree/dataset/expr"
)

// System reads the equation as it is written, with its unknowns, and restates it. If only solving fails, the system
// comes with the error.
func (t Text) System(r Record) (*expr.Node, expr.Solutions, error) {
	if r.PlainOnly || len(r.Equation) > MaxBytes || !strings.ContainsAny(r.Equation, "=＝") {
		return nil, nil, nil
	} else if r.DecimalComma {
		r.Equation = t.withDecimalPoints(r.Equation)
	}
	source := strings.Join(equationsIn(withoutAnd.Replace(t.withExactNumbers(unlisted(r.Equation)))), ";")
	system, err := expr.ParseSystem(source)
	if source != r.Equation {
		err = cmp.Or(errors.Unwrap(err), err) // without its column, which is not that of the record
	}
	var solutions expr.Solutions
	if err == nil {
		solutions, err = system.Solve()
	}
	if err != nil {
		return system, nil, fmt.Errorf("equation %.60q: %w", r.Equation, err)
	}
	if bracketed, changed := t.bracketFractions(source); changed { // where that changes no value
		other, _ := expr.ParseSystem(bracketed)
		if same, _ := other.Solve(); slices.EqualFunc(slices.Concat(same...), slices.Concat(solutions...), Equal) {
			system = other
		}
	}
	return withoutZeros(t.Restate(system)), solutions, nil
}

// A program writes 4.4% as 0.044000000000000004 and 10 as "10.", and people write a third as 0.33333.
var longDecimal, floatNoise = regexp.MustCompile(`\d*\.\d{4,}|\d+\.\B`), regexp.MustCompile(`\d\.\d*(?:0{9}|9{9})\d+`)

func withoutFloatNoise(source string) string {
	return longDecimal.ReplaceAllStringFunc(source, func(number string) string {
		if value, _ := strconv.ParseFloat(number, 64); floatNoise.MatchString(number) && value > 1e-6 {
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
		return strings.TrimSuffix(number, ".")
	})
}

// withExactNumbers takes a long decimal for the fraction of the text that it is rounded from.
func (t Text) withExactNumbers(source string) string {
	return longDecimal.ReplaceAllStringFunc(withoutFloatNoise(source), func(number string) string {
		value, _ := evaluate(number)
		for _, own := range t.Numbers {
			if isFraction(own.Text) && Agree(own.Value, value) && !t.has(value) {
				return own.Text
			}
		}
		return number
	})
}

// withoutZeros writes a - b = 0 as a = b, since a model seldom has a 0.
func withoutZeros(n *expr.Node) *expr.Node {
	if n.Operator == expr.And {
		return expr.And.Of(withoutZeros(n.Left), withoutZeros(n.Right))
	} else if n.Left.Operator == expr.Subtract && Equal(n.Right.Value, zero) {
		return expr.Equals.Of(n.Left.Left, n.Left.Right)
	}
	return n
}

// IsSeveralEquations finds a record for which a system's error says more than an expression's.
func (r Record) IsSeveralEquations() bool {
	return strings.Count(r.Equation, "=") > 1 && len(equationsIn(unlisted(r.Equation))) > 1
}

// In a spaced product the name may be a unit, and in 3 x (4 + 1) a sign.
var doubtfulProduct = regexp.MustCompile(`\d +\pL|\d[xX] ?\([^\pL()]*\)`)

// HasDoubtfulProduct finds a system that only an answer can show to be one.
func (r Record) HasDoubtfulProduct() bool {
	return doubtfulProduct.MatchString(withoutAnd.Replace(r.Equation))
}

var (
	betweenValues = regexp.MustCompile(`[;；、，或\n]|,\s+(?:and |or )?| or `)
	listedValue   = regexp.MustCompile(`^\s*(?:\pL[\pL\d_ ]*[=:：])?\s*(-?(?:[eE][-+]|[^-+*^×÷=])+?)\s*$`)
	// As 12, 500 and 2 hours, 30 minutes.
	mayBeOneValue = regexp.MustCompile(`^\D*\d{1,3}(?:(?:, |，)\d{3})+\D*$|\d ?\pL[\pL. ]*[,，] ?\d`)
	withoutAnd    = strings.NewReplacer(", and ", ";", " and ", ";")
)

// Several lists the values of an answer that surely has more than one, as [12, 8] and "x = 12, y = 8" do.
func (r Record) Several() []*big.Rat {
	_, err := r.answers()
	if err == nil || r.PlainOnly || len(r.Answer) > MaxBytes || !strings.HasPrefix(r.Answer, "[") && mayBeOneValue.MatchString(r.Answer) {
		return nil
	}
	return valuesIn(unlisted(r.Answer))
}

func valuesIn(answer string) (values []*big.Rat) {
	most := 2 * len(expr.UnknownNames)
	items := betweenValues.Split(answer, most+1)
	if len(items) < 2 || len(items) > most {
		return nil
	}
	for _, item := range items {
		match := listedValue.FindStringSubmatch(item)
		if match == nil {
			return nil
		}
		readings, err := readingsOf(match[1])
		if err != nil || readings == nil {
			return nil
		}
		values = append(values, readings[0])
	}
	return values
}

// Lists has all that an answer may mean where several values are expected: 12,8 may be one value or two.
func (r Record) Lists() (lists [][]*big.Rat, _ error) {
	if len(r.Answer) > MaxBytes {
		return nil, errTooLong
	}
	r.Answer = withoutFloatNoise(r.Answer)
	readings, err := r.answers()
	for _, reading := range readings {
		lists = append(lists, []*big.Rat{reading})
	}
	spaced := withoutAnd.Replace(strings.ReplaceAll(unlisted(r.Answer), "和", ";"))
	bare := strings.Trim(spaced, "()[]{}（） ")
	for _, list := range []string{spaced, bare, strings.ReplaceAll(bare, ",", ";")} {
		if values := valuesIn(list); values != nil {
			lists = append(lists, values)
		}
	}
	if lists == nil && err != nil {
		return nil, fmt.Errorf("answer %.60q: %w", r.Answer, err)
	}
	return lists, nil
}

// Among reports whether each answer is matched by a value of its own.
func Among(values, answers []*big.Rat, matches func(value, answer *big.Rat) bool) bool {
	left := slices.SortedFunc(slices.Values(values), (*big.Rat).Cmp)
	for _, answer := range slices.SortedFunc(slices.Values(answers), (*big.Rat).Cmp) {
		at := slices.IndexFunc(left, func(value *big.Rat) bool { return matches(value, answer) })
		if at < 0 {
			return false
		}
		left = left[at+1:]
	}
	return len(answers) > 0
}
