package dataset

import (
	"errors"
	"fmt"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
)

// setSolution sets Equation and Answer, or as much of them as can be read. The text must have been read.
func (p *Problem) setSolution(record gold.Record) (err error) {
	p.Equation, p.Answer, err = p.goldText().Read(record)
	return err
}

// contradiction is an error if the equation's own value would be scored as wrong.
func (p Problem) contradiction() error {
	value, _ := p.Equation.Eval()
	if p.SolvedBy(value) {
		return nil
	}
	worked, _ := value.Float64()
	stated, _ := p.Answer.Float64()
	return fmt.Errorf("the equation contradicts the answer: %.80s is %.12g, not %.12g; correct one of them",
		p.Equation, worked, stated)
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
