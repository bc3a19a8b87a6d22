package dataset

import (
	"math/big"
	"slices"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
)

// Answers is the one Answer or all of Several, and nil without any.
func (p Problem) Answers() []*big.Rat {
	if p.Several != nil || p.Answer == nil {
		return p.Several
	}
	return []*big.Rat{p.Answer}
}

func (p *Problem) setAnswers(values []*big.Rat) {
	if p.Answer, p.Several = nil, nil; len(values) > 0 {
		p.Answer = values[0]
	}
	if len(values) > 1 {
		p.Several = values
	}
}

// SolvedBy reports whether the values are the answers, in any order. It is false if one of either is nil.
func (p Problem) SolvedBy(values ...*big.Rat) bool {
	return len(values) == len(p.Answers()) && !slices.Contains(values, nil) && gold.Among(values, p.Answers(), p.matches)
}

// AnsweredBy reports whether each answer is the value of an unknown of its own. The second of two solutions counts
// only if there are more answers than unknowns, so an answer's value never chooses the root.
func (p Problem) AnsweredBy(solutions expr.Solutions) bool {
	if len(solutions) > 1 && len(p.Answers()) <= len(solutions[0]) {
		solutions = solutions[:1]
	}
	return p.IsAmong(solutions)
}

// IsAmong is AnsweredBy for any of the roots.
func (p Problem) IsAmong(solutions expr.Solutions) bool {
	return gold.Among(slices.Concat(solutions...), p.Answers(), p.matches)
}

// IsSolution reports whether a tree, which may be nil, is right.
func (p Problem) IsSolution(tree *expr.Node) bool {
	solutions, _ := tree.Solve()
	return p.AnsweredBy(solutions)
}

// matches keeps the papers' rule for named sets: less than 1e-4 from the answer.
func (p Problem) matches(value, answer *big.Rat) bool {
	switch {
	case p.set != "" || p.place == "":
		return gold.Agree(value, answer)
	case p.FromAnswer:
		return p.spelling.Accepts(value, answer, nil)
	}
	return p.spelling.Accepts(value, answer, p.Equation)
}

// PublishedRules are the verdicts of the scorers that published figures on systems come from.
type PublishedRules[T any] struct {
	// MWPToolkit's rule wants as many unknowns as the gold system, and all of its roots within 1e-4, in any order.
	MWPToolkit T `json:"mwptoolkit"`
	// EPT's rule wants each answer within 0.1 of a value of any root.
	EPT T `json:"ept"`
}

// ByPublishedRules judges solutions. It is nil unless the gold is a system.
func (p Problem) ByPublishedRules(solutions expr.Solutions) *PublishedRules[bool] {
	if !p.Equation.IsSystem() {
		return nil
	}
	right, _ := p.Equation.Solve()
	values, wanted := slices.Concat(solutions...), slices.Concat(right...)
	isClose := func(value, answer *big.Rat) bool { return gold.IsWithin(value, answer, big.NewRat(1, 10)) }
	return &PublishedRules[bool]{
		MWPToolkit: len(solutions) == len(right) && len(values) == len(wanted) && gold.Among(values, wanted, gold.Agree),
		EPT:        gold.Among(values, p.Answers(), isClose),
	}
}
