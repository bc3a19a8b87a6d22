// Package gold reads what a record gives as right, its equation and its answer, in the light of its text's numbers.
// It fills the slots that stand for those, and judges a value against the answer.
package gold

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"mathtree/dataset/expr"
)

// MaxBytes is checked before any other work on a text, an equation or an answer.
const MaxBytes = 100_000

var (
	// ErrNoEquation marks a record that may be scored, but not trained on.
	ErrNoEquation = errors.New(`no equation; to train on it, add one such as "equation": "x=17+8", ` +
		`or set data.supervision = "mixed"`)

	errTooLong = fmt.Errorf("it is longer than %d bytes; shorten it", MaxBytes)
)

// A Record is the gold as a file writes it.
type Record struct {
	Equation, Answer string
	Options          string // what an Answer that is a letter chooses from
	// PlainOnly leaves calls, notes, steps, lists, options and a repeated unknown unread, as the first reading did.
	PlainOnly bool
	// DecimalComma says that the file writes 1.200,5 for 1,200.5.
	DecimalComma bool
	// Predicted says that a model wrote it, so that its last step is its answer even if others lead nowhere.
	Predicted bool
}

// Text is what matters of a problem's text.
type Text struct {
	Numbers    []*expr.Node // as it spells them
	Quantities bool         // whether it was read with its signs, dozens and the like
}

func (t Text) has(value *big.Rat) bool { return t.worth(value) != nil }

// worth returns the first number with the value, or nil.
func (t Text) worth(value *big.Rat) *expr.Node {
	for _, number := range t.Numbers {
		if Equal(number.Value, value) {
			return number
		}
	}
	return nil
}

// Equal is many times faster than Cmp, which multiplies. A Rat is always in its lowest terms.
// An unknown's nil equals nothing.
func Equal(a, b *big.Rat) bool {
	return a != nil && b != nil && a.Num().Cmp(b.Num()) == 0 && a.Denom().Cmp(b.Denom()) == 0
}

// Read gives the equation, restated, and the stated answer or else the equation's value.
// An error names the field at fault, and comes with whatever else could be read.
func (t Text) Read(r Record) (equation *expr.Node, answer *big.Rat, _ error) {
	readings, answerErr := r.answers()
	if answerErr == nil && len(readings) > 0 {
		answer = readings[0]
	}
	equation, err := t.equation(r, answer)
	if err == nil {
		var value *big.Rat
		value, err = equation.Eval()
		equation, answer = t.Restate(equation), cmp.Or(answer, value)
		if at := slices.IndexFunc(readings, func(reading *big.Rat) bool { return Agree(reading, value) }); at >= 0 {
			answer, answerErr = readings[at], nil
		}
	}
	if answerErr != nil {
		err = fmt.Errorf("answer %.60q: %w", r.Answer, answerErr)
	} else if err != nil && r.Equation != "" {
		err = fmt.Errorf("equation %.60q: %w", r.Equation, err)
	}
	return equation, answer, err
}

// missesResult holds the 8 of 3+4=8 to the rule for an answer.
func missesResult(equation *expr.Node, result string) bool {
	if result == "" {
		return false
	}
	value, err := equation.Eval()
	misses := func(result string) bool {
		readings, _ := readingsOf(result)
		accepts := func(reading *big.Rat) bool { return Spelling(result).Accepts(value, reading, equation) }
		return readings != nil && !slices.ContainsFunc(readings, accepts)
	}
	return err == nil && misses(result) && misses(strings.TrimSuffix(result, "%")) // as in 1/4*100=25%
}

// Stated is the answer's values as they read without the equation, or nil if the record has none.
func (r Record) Stated() ([]*big.Rat, error) {
	readings, err := r.answers()
	if err == nil {
		return readings[:min(len(readings), 1)], nil
	} else if several := r.Several(); several != nil {
		return several, nil
	}
	return nil, fmt.Errorf("answer %.60q: %w", r.Answer, err)
}

// equation turns to the other notations only if the plain one fails, or misses the answer that they give.
func (t Text) equation(r Record, answer *big.Rat) (*expr.Node, error) {
	switch {
	case len(r.Equation) > MaxBytes:
		return nil, errTooLong
	case r.Equation == "" && !r.PlainOnly && answer != nil && HasSteps(r.Answer):
		return t.workedEquation(r.Answer, answer)
	case r.Equation == "":
		return nil, ErrNoEquation
	case r.DecimalComma:
		r.Equation = t.withDecimalPoints(r.Equation)
	}
	plain, plainErr := t.parse(expr.ParseEquation, r.Equation, answer)
	if plainErr == nil && r.Answer == "" && !r.PlainOnly && !r.Predicted && missesResult(plain, expr.DroppedSide(r.Equation)) {
		return nil, errors.New("its two sides differ; correct one of them")
	}
	if r.PlainOnly || plainErr == nil && (answer == nil || gives(plain, answer)) {
		return plain, plainErr
	}
	other, err := t.parseNotation(r.Equation, answer, r.Predicted)
	if plainErr == nil && !gives(other, answer) {
		return plain, nil
	}
	return other, err
}
