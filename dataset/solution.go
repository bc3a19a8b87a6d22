package dataset

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
)

// setSolution sets Equation and Answer, or as much of them as can be read. The text must have been read. One expression
// is taken wherever it will do.
func (p *Problem) setSolution(record gold.Record) (err error) {
	p.Several, p.expression, p.written, p.spelling = nil, nil, "", gold.Spelling(record.Answer+"\n"+record.Options)
	if p.Equation, p.Answer, err = p.goldText().Read(record); record.PlainOnly {
		return err
	} else if p.written = record.Equation; err == nil && p.IsSolution(p.Equation) {
		return nil
	}
	asExpression := *p
	if other := p.setSystem(record, err); err != nil || p.Several != nil || p.contradiction() == nil {
		return other
	}
	*p = asExpression
	return nil
}

// contradiction is an error if no root of the equation would be scored as right.
func (p Problem) contradiction() error {
	solutions, _ := p.Equation.Solve()
	if p.IsAmong(solutions) {
		return nil
	}
	verb := map[bool]string{false: "is", true: "gives"}[p.Equation.IsSystem()]
	return fmt.Errorf("the equation contradicts the answer: %.80s %s %s, not %s; correct one of them",
		p.Equation, verb, Decimals(slices.Concat(solutions...)), Decimals(p.Answers()))
}

// Decimals lists values for a message.
func Decimals(values []*big.Rat) string {
	var words []string
	for _, value := range values {
		nearest, _ := value.Float64()
		words = append(words, strconv.FormatFloat(nearest, 'g', 12, 64))
	}
	return strings.Join(words, " and ")
}

// ScoringFault is Fault for a problem that is only to be scored, which needs an answer but no equation.
func (p Problem) ScoringFault() error {
	switch {
	case !errors.Is(p.Fault, gold.ErrNoEquation):
		return p.Fault
	case p.Answer == nil:
		return p.describe(errors.New(`no answer and no equation; add one such as "answer": 25`))
	}
	return nil
}

func (p Problem) goldText() gold.Text {
	numbers := make([]*expr.Node, len(p.Numbers))
	for i, number := range p.Numbers {
		numbers[i] = &expr.Node{Text: p.Tokens[number.Position], Value: number.Value}
	}
	return gold.Text{Numbers: numbers, Quantities: p.typed}
}

// goldTree is what a model should produce. The readers have restated Equation already, but a caller may have set it.
func (p Problem) goldTree() *expr.Node { return p.goldText().Restate(p.Equation) }

// Normalised returns p with its equation in normal form, so that equivalent equations share a template:
// operands that undo each other cancel, and the rest follow the order of the text. The value is the same.
func (p Problem) Normalised() Problem {
	// Signs are absorbed first, or the 0 of a - (-b) would become an operand that no model can produce.
	p.Equation = p.goldTree().Normalised(p.numbersWorth)
	return p
}

// RootedAtFirstOperator returns p with each chain of only + or only * grouped from the right,
// so that a + b + c becomes a + (b + c). The value is the same.
func (p Problem) RootedAtFirstOperator() Problem {
	p.Equation = p.goldTree().RootedAtFirstOperator()
	return p
}
