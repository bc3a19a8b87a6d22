// Package dataset reads math word problems, splits them, and turns them into the ids that a model
// learns from. It needs neither cgo nor libtorch.
package dataset

import (
	"fmt"
	"math/big"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/numerals"
)

// Number is a number in a problem's text.
type Number struct {
	Position int // in Problem.Tokens
	Value    *big.Rat
}

// Problem is one word problem.
type Problem struct {
	ID       string
	Text     string     // as its file has it, with any slots filled
	Tokens   []string   // words, and numbers spelled like 17, 3.5, 20%, (1/6), 1(5/6) or (-4)
	Numbers  []Number   // in order of the text
	Equation *expr.Node // an expression or a system; nil when absent or unparsable
	Answer   *big.Rat   // the stated answer, else the equation's value, else nil
	Several  []*big.Rat // all its values, if it has more than one; Answer is then the first
	// Fault says why the record cannot be trained on, and names it. Such a problem is kept so that
	// it still counts in a score. A text past the limits leaves Tokens and Numbers empty.
	Fault error
	// Fields are the record's other strings and numbers, by name. Labels are the fields that sort its file into at most
	// 100 groups, such as a type or a grade.
	Fields, Labels map[string]string

	// FromAnswer marks a training problem that is to be learnt from its answer. Any Equation is only a guess.
	FromAnswer bool

	// stated and statedFault are the Answer and the Fault that the record would have without its equation.
	stated      []*big.Rat
	statedFault error
	parent      string // the id of the problem that it was made from, if the record names one

	written    string        // the equation as the record has it, which a model with unknowns learns
	expression *expr.Node    // that answers it, if Equation is a system only because others in its file are
	spelling   gold.Spelling // of its answers

	set   string // the published set that it is from, if any
	place string // file and line, if it was read from one
	typed bool   // whether the text was read by the rules for typed text, and not by those of the published sets
	// raw is the respelled text, unless it came cut into words. withDashes is that for a model that never saw a
	// negative number, if it has a sign.
	raw, withDashes string
	misses          []numerals.Miss
}

// describe names the problem in an error.
func (p Problem) describe(err error) error {
	id := strings.ReplaceAll(p.ID, "\n", `\n`)
	if p.place == "" {
		return fmt.Errorf("problem %s: %w", id, err)
	}
	return fmt.Errorf("%s: problem %s: %w", p.place, id, err)
}

// Refused is the problem as a bad record, whose text is past a model's limit.
func (p Problem) Refused(reason error) Problem {
	p.Tokens, p.Numbers, p.raw, p.Fault = nil, nil, "", p.describe(reason)
	return p
}

// numbersWorth returns the indices in p.Numbers that have the value, however they are spelled.
func (p Problem) numbersWorth(value *big.Rat) []int {
	var indices []int
	for i, number := range p.Numbers {
		if gold.Equal(number.Value, value) {
			indices = append(indices, i)
		}
	}
	return indices
}

func (p Problem) mentions(value *big.Rat) bool { return len(p.numbersWorth(value)) > 0 }

// Retold is p with another text, already cut into tokens, and no solution yet. It is scored by the same rule as p.
func (p Problem) Retold(tokens []string, numbers []Number) Problem {
	return Problem{
		ID: p.ID, Tokens: tokens, Numbers: numbers, Fields: p.Fields, Labels: p.Labels, set: p.set, place: p.place,
	}
}
