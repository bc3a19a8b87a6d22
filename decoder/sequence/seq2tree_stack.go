package sequence

import (
	"mathtree/decoder"
)

// A stack is the auxiliary stack of Algorithm 1: the operators that lack a child, and the finished left subtrees.
type stack []unit

// A unit is an operator, or a quantity: a number or a finished subtree.
type unit struct {
	step     int // that wrote its root
	size     int // in nodes
	quantity bool
}

// stackAfter pushes tokens until they run out or the tree closes.
func stackAfter(tokens []int) (s stack) {
	for step, token := range tokens {
		if s.closed() {
			break
		}
		pushed := unit{step: step, size: 1, quantity: !decoder.IsOperator(token)}
		for pushed.quantity && len(s) > 0 && s[len(s)-1].quantity {
			operator, left := s[len(s)-2], s[len(s)-1]
			s, pushed = s[:len(s)-2], unit{step: operator.step, size: 1 + left.size + pushed.size, quantity: true}
		}
		s = append(s, pushed)
	}
	return s
}

// closed is the condition that ends decoding: one quantity is left.
func (s stack) closed() bool { return len(s) == 1 && s[0].quantity }

// vacancy gives the steps that wrote the next node's parent and its left sibling's root. Past the end of the tree,
// where only a model with an end token goes, they are those of the root.
func (s stack) vacancy() (parent, sibling int) {
	switch top := len(s) - 1; {
	case top < 0 || s.closed():
		return Start, Start
	case s[top].quantity:
		return s[top-1].step, s[top].step
	default:
		return s[top].step, NoSibling
	}
}
