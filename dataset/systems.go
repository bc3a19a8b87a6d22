package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
)

// setSystem reads a record that one expression does not answer, for the reason given. That stands unless the record is
// a system, or has several answers and no equation.
func (p *Problem) setSystem(record gold.Record, reason error) error {
	system, solutions, err := p.goldText().System(record)
	lists, answerErr := record.Lists()
	several := record.Several()
	if solutions == nil || several == nil && record.IsSteps() {
		if several != nil {
			p.setAnswers(several)
			record.Answer = ""
			_, _, reason = p.goldText().Read(record)
		}
		if p.Equation == nil && err != nil && (system != nil || record.IsSeveralEquations()) {
			return err
		}
		return reason
	} else if record.Answer == "" && record.HasDoubtfulProduct() {
		return fmt.Errorf("equation %.60q: a word after a number may be a unit or an unknown; "+
			"write each product with *, or state the answer", record.Equation)
	}
	p.Equation = system
	for _, answers := range lists {
		if p.setAnswers(answers); p.IsAmong(solutions) {
			return nil
		}
	}
	p.setAnswers(append(lists, solutions[0])[0])
	return answerErr
}

// NeedsUnknowns finds a sound problem that one expression cannot answer.
func (p Problem) NeedsUnknowns() bool {
	return p.Fault == nil && p.Equation.IsSystem() && p.expression == nil
}

// AsExpression is p with the one expression that answers it, if there is one.
func (p Problem) AsExpression() Problem {
	if p.Equation.IsSystem() {
		p.Equation = cmp.Or(p.expression, p.Equation)
	}
	return p
}

// asSystem is p with its equation as it was written, such as 18 + 4 * x = 7 * x, or else as x = its expression.
func (p Problem) asSystem() Problem {
	if p.Equation == nil || p.Equation.IsSystem() {
		return p
	}
	value, _ := p.Equation.Eval()
	system, solutions, _ := p.goldText().System(gold.Record{Equation: p.written})
	if len(solutions) != 1 || len(solutions[0]) != 1 || !gold.Agree(solutions[0][0], value) || len(system.Equations()) > 1 {
		system = expr.Equals.Of(&expr.Node{Text: expr.UnknownNames[0]}, p.Equation)
	}
	p.Equation, p.expression = system, p.Equation
	return p
}

// Restated is p with its equation in the form that the model writes, as far as it has that form.
func (v *Vocabulary) Restated(p Problem) Problem { return v.restated(p, true) }

// Until the constants are known, a number is not taken for the result of anyStep.
func (v *Vocabulary) restated(p Problem, anyStep bool) Problem {
	if v.Unknowns == 0 {
		return p.AsExpression()
	}
	var withWorking func(*expr.Node) *expr.Node
	withWorking = func(n *expr.Node) *expr.Node {
		switch {
		case n != nil && !n.IsNumber():
			return n.Operator.Of(withWorking(n.Left), withWorking(n.Right))
		case n == nil || n.IsUnknown() || p.mentions(n.Value) || indexByValue(v.constants, n) >= 0:
			return n
		case anyStep:
			return cmp.Or(p.scaled(n.Value), p.stepTo(n.Value, v.constants), n)
		}
		return cmp.Or(p.scaled(n.Value), n)
	}
	p = p.asSystem()
	p.Equation = withWorking(p.Equation)
	return p
}

// unknownsOf is the most that a problem has, or 0 if each has one expression.
func unknownsOf(problems []Problem) (most expr.Unknowns) {
	for _, p := range problems {
		if p.NeedsUnknowns() && p.isSquare() {
			most = max(most, expr.Unknowns(len(p.Equation.Unknowns())))
		}
	}
	return most
}

func (p Problem) isSquare() bool { return len(p.Equation.Unknowns()) == len(p.Equation.Equations()) }

// checkSystem says why the model cannot write p's equations, if it cannot.
func (v *Vocabulary) checkSystem(p Problem) error {
	switch count := len(p.Equation.Unknowns()); {
	case !p.Equation.IsSystem():
	case !p.isSquare():
		return errors.New("a model writes as many equations as unknowns; remove those that follow from the others")
	case count > int(v.Unknowns):
		return fmt.Errorf("its system needs unknowns (%d), and the model has %d", count, v.Unknowns)
	case slices.ContainsFunc(p.Equation.Equations(), func(equation *expr.Node) bool { return equation.Unknowns() == nil }):
		return errors.New("one of its equations has no unknown; remove that one")
	}
	return nil
}
