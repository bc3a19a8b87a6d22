package expr

import (
	"errors"
	"slices"
)

// A sum keeps what is added apart from what is taken away, so that its tree needs no sign.
type sum struct{ plus, minus []*Node }

// A linear is the expression slope * x + offset.
type linear struct{ slope, offset sum }

// solveLinear gathers the unknown on one side and the rest on the other, and divides.
func (p *parser) solveLinear(sides []*Node) *Node {
	if len(sides) != 2 {
		check(errors.New("an equation that repeats its unknown needs two sides; write it as x=…"))
	}
	zero := p.linearOf(Subtract.Of(sides[0], sides[1]))
	above, below := zero.offset.negated(), zero.slope
	slope, err := below.tree().Eval()
	if check(err); slope.Sign() == 0 {
		check(errors.New("its unknown cancels out; " + solveIt))
	} else if slope.Sign() < 0 {
		above, below = above.negated(), below.negated()
	}
	return combine(Divide, above.tree(), below.tree())
}

// unitSlope is the factor of a bare unknown. A product leaves it out, but not a 1 that the equation has.
var unitSlope = wholeNumber(1)

func (p *parser) linearOf(n *Node) linear {
	switch {
	case n == p.unknown:
		return linear{slope: sum{plus: []*Node{unitSlope}}}
	case n.IsNumber() && n.Value.Sign() == 0: // as in the 0 - x that stands for -x
		return linear{}
	case !p.holdsUnknown(n):
		return linear{offset: sum{plus: []*Node{n}}}
	}
	switch left, right := p.linearOf(n.Left), p.linearOf(n.Right); {
	case n.Operator == Add:
		return linear{left.slope.and(right.slope), left.offset.and(right.offset)}
	case n.Operator == Subtract:
		return linear{left.slope.and(right.slope.negated()), left.offset.and(right.offset.negated())}
	case n.Operator != Power && !p.holdsUnknown(n.Right):
		return left.scaled(func(part *Node) *Node { return combine(n.Operator, part, n.Right) })
	case n.Operator == Multiply && !p.holdsUnknown(n.Left):
		return right.scaled(func(part *Node) *Node { return combine(Multiply, n.Left, part) })
	}
	panic(failure{errors.New("it is not linear in its unknown; " + solveIt)})
}

func (l linear) scaled(scale func(*Node) *Node) linear {
	return linear{l.slope.scaled(scale), l.offset.scaled(scale)}
}

func (s sum) scaled(scale func(*Node) *Node) sum {
	switch {
	case len(s.plus) > 0:
		return sum{plus: []*Node{scale(s.tree())}}
	case len(s.minus) > 0:
		return s.negated().scaled(scale).negated()
	}
	return s
}

func (s sum) negated() sum { return sum{s.minus, s.plus} }

func (s sum) and(other sum) sum {
	return sum{slices.Concat(s.plus, other.plus), slices.Concat(s.minus, other.minus)}
}

func (s sum) tree() *Node {
	if len(s.plus) == 0 {
		s.plus = []*Node{wholeNumber(0)}
	}
	tree := s.plus[0]
	for _, term := range s.plus[1:] {
		tree = combine(Add, tree, term)
	}
	for _, term := range s.minus {
		tree = combine(Subtract, tree, term)
	}
	return tree
}

func combine(operator Operator, left, right *Node) *Node {
	switch {
	case right == unitSlope && (operator == Multiply || operator == Divide):
		return left
	case left == unitSlope && operator == Multiply:
		return right
	}
	return operator.Of(left, right)
}
