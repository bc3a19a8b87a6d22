package dataset

import (
	"errors"
	"fmt"
	"iter"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
)

// setSolution sets Equation and Answer, or as much of them as can be read. The text must have been read.
func (p *Problem) setSolution(record gold.Record) error {
	solution, err := p.writtenNumbers().Read(record)
	p.Equation, p.Answer = p.inTermsOfText(solution.Equation), solution.Answer
	return err
}

var errContradiction = errors.New("the equation contradicts the answer")

// contradiction is an error if the equation's own value would be scored as wrong.
func (p Problem) contradiction() error {
	value, _ := p.Equation.Eval()
	if p.SolvedBy(value) {
		return nil
	}
	worked, _ := value.Float64()
	stated, _ := p.Answer.Float64()
	return fmt.Errorf("%w: %.80s is %.12g, not %.12g; correct one of them", errContradiction, p.Equation, worked, stated)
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

// fillFromText takes the text's own numbers for the slots of an equation. Whoever numbered them may have seen only
// the digits, without number words and percent signs, and then the stated answer tells.
func (p Problem) fillFromText(record gold.Record, text string) (string, error) {
	var own gold.Placeholders
	for _, number := range p.writtenNumbers() {
		own.Values = append(own.Values, number.Text)
	}
	for _, filler := range []gold.Placeholders{own, gold.DigitsOf(text)} {
		var err error
		filled := record
		if filled.Equation, err = filler.Equation(record.Equation); err == nil && filled.IsAnswer() {
			return filled.Equation, nil
		}
	}
	return own.Equation(record.Equation)
}

func (p Problem) writtenNumbers() gold.Text {
	numbers := make(gold.Text, len(p.Numbers))
	for i, number := range p.Numbers {
		numbers[i] = &expr.Node{Text: p.Tokens[number.Position], Value: number.Value}
	}
	return numbers
}

func (p Problem) inTermsOfText(n *expr.Node) *expr.Node {
	return gold.Terms{Text: p.writtenNumbers(), Quantities: p.reading > 1}.Restate(n)
}

// goldNodes yields the nodes of the tree that a model should produce, in prefix order.
func (p Problem) goldNodes() iter.Seq[*expr.Node] {
	return func(yield func(*expr.Node) bool) {
		var visit func(n *expr.Node) bool
		visit = func(n *expr.Node) bool {
			return n == nil || yield(n) && visit(n.Left) && visit(n.Right)
		}
		// The readers have done this already, but a caller may have set Equation itself.
		visit(p.inTermsOfText(p.Equation))
	}
}

// Normalised returns p with its equation in normal form, so that equivalent equations share a template:
// operands that undo each other cancel, and the rest follow the order of the text. The value is the same.
func (p Problem) Normalised() Problem {
	// Signs are absorbed first, or the 0 of a - (-b) would become an operand that no model can produce.
	p.Equation = p.inTermsOfText(p.Equation).Normalised(p.numbersWorth)
	return p
}

// RootedAtFirstOperator returns p with each chain of only + or only * grouped from the right,
// so that a + b + c becomes a + (b + c). The value is the same.
func (p Problem) RootedAtFirstOperator() Problem {
	p.Equation = p.inTermsOfText(p.Equation).RootedAtFirstOperator()
	return p
}
