// Package gold reads what a record gives as right, its equation and its answer.
package gold

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"mathtree/dataset/expr"
)

// maxBytes is checked before any other work on an equation or an answer.
const maxBytes = 100_000

var (
	// ErrNoEquation marks a record that may be scored, but not trained on.
	ErrNoEquation = errors.New(`no equation; to train on it, add one such as "equation": "x=17+8"`)

	errTooLong = fmt.Errorf("it is longer than %d bytes; shorten it", maxBytes)
)

// A Record is the gold as a file writes it.
type Record struct {
	Equation, Answer string
	Options          string // what an Answer that is a letter chooses from
	// PlainOnly leaves calls, notes, steps, lists, options and a repeated unknown unread, as the first reading did.
	PlainOnly bool
	// DecimalComma says that the file writes 1.200,5 for 1,200.5.
	DecimalComma bool
}

// A Solution is as much of the gold as could be read.
type Solution struct {
	Equation *expr.Node
	Answer   *big.Rat // the stated one, else the equation's value
}

// Text is the numbers of a problem's text, as it spells them.
type Text []*expr.Node

func (t Text) has(value *big.Rat) bool { return t.worth(value) != nil }

// worth returns the first number with the value, or nil.
func (t Text) worth(value *big.Rat) *expr.Node {
	for _, number := range t {
		if value != nil && Equal(number.Value, value) {
			return number
		}
	}
	return nil
}

// Equal is many times faster than Cmp, which multiplies. A Rat is always in its lowest terms.
func Equal(a, b *big.Rat) bool { return a.Num().Cmp(b.Num()) == 0 && a.Denom().Cmp(b.Denom()) == 0 }

// Read parses r. An error names the field at fault, and comes with whatever else could be read.
func (t Text) Read(r Record) (s Solution, _ error) {
	if r.DecimalComma && len(r.Equation) <= maxBytes {
		r.Equation = t.withDecimalPoints(r.Equation)
	}
	readings, answerErr := r.answers()
	if answerErr == nil && len(readings) > 0 {
		s.Answer = readings[0]
	}
	tree, equationErr := t.equation(r, s.Answer)
	if equationErr == nil {
		var value *big.Rat
		value, equationErr = tree.Eval()
		s = Solution{tree, cmp.Or(s.Answer, value)}
		if at := slices.IndexFunc(readings, func(reading *big.Rat) bool { return Agree(reading, value) }); at >= 0 {
			s.Answer, answerErr = readings[at], nil
		}
	}
	switch {
	case answerErr != nil:
		return s, fmt.Errorf("answer %s: %w", Excerpt(r.Answer), answerErr)
	case equationErr != nil && r.Equation != "":
		return s, fmt.Errorf("equation %s: %w", Excerpt(r.Equation), equationErr)
	}
	return s, equationErr
}

// equation turns to the other notations only if the plain one fails, or misses the answer that they give.
func (t Text) equation(r Record, answer *big.Rat) (*expr.Node, error) {
	switch {
	case len(r.Equation) > maxBytes:
		return nil, errTooLong
	case r.Equation == "" && !r.PlainOnly && answer != nil && HasSteps(r.Answer):
		return t.workedEquation(r.Answer, answer)
	case r.Equation == "":
		return nil, ErrNoEquation
	}
	plain, plainErr := t.parse(expr.ParseEquation, r.Equation, answer)
	if r.PlainOnly || plainErr == nil && (answer == nil || gives(plain, answer)) {
		return plain, plainErr
	}
	other, err := t.parseNotation(r.Equation, answer)
	if plainErr == nil && !gives(other, answer) {
		return plain, nil
	}
	return other, err
}

var tolerance = big.NewRat(1, 10_000)

// Agree reports whether two values are less than 1e-4 apart. It is false if either is nil.
func Agree(a, b *big.Rat) bool {
	if a == nil || b == nil {
		return false
	}
	gap := new(big.Rat).Sub(a, b)
	return gap.Abs(gap).Cmp(tolerance) < 0
}

func gives(tree *expr.Node, answer *big.Rat) bool {
	value, _ := tree.Eval()
	return Agree(value, answer)
}

// Excerpt quotes the start of s, so that a huge field does not make a huge message.
func Excerpt(s string) string {
	if start := fmt.Sprintf("%.60s", s); start != s {
		s = start + "…"
	}
	return strconv.Quote(s)
}
