package expr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const solveIt = "write the equation as x=…"

var unknownName = regexp.MustCompile(`^(?:\pL[\pL\d_]*|[?□])`)

// ParseEquation is Parse for the ways in which data sets state a solution:
//
//	x=17+8   17+8=x   17+8   17+8=25   x=17+8=25   x-8=17   + 17 8
//
// The unknown may have any name. Inside an expression it must stand once, and is then solved for.
// A result after the expression is dropped, and so is a trailing unit, as in x=80km/h.
func ParseEquation(source string) (*Node, error) { return parse(source, (*parser).equation) }

// SolveEquation is ParseEquation that also takes a linear equation whose unknown stands several times.
// The tree is over the equation's own numbers: 18+4*x=7*x gives 18 / (7 - 4).
func SolveEquation(source string) (*Node, error) {
	return parse(source, func(p *parser) *Node {
		p.allowsRepeats = true
		return p.equation()
	})
}

// DroppedSide is the 25 of 17+8=25, which ParseEquation drops unchecked. It is empty if there is none, or it has a remainder.
func DroppedSide(source string) (dropped string) {
	_, _ = parse(source, func(p *parser) *Node { // which stops at an unknown
		sides, written := p.sides(), strings.Split(p.source, "=")
		worked := workedSide(sides, false)
		if len(sides) == 2 && len(written) == 2 && !strings.ContainsAny(p.rest, "123456789") {
			dropped = strings.TrimSpace(written[1-slices.Index(sides, worked)])
		}
		return worked
	})
	return dropped
}

func (p *parser) equation() *Node {
	if tokens := prefixTokens(p.source); len(tokens) > 2*maxOperands {
		p.fail(errTooWide)
	} else if tokens != nil {
		tree, err := Prefix.Parse(tokens)
		check(err)
		return tree
	}
	p.allowsUnknown = strings.Contains(p.source, "=")
	sides := p.sides()
	at := slices.IndexFunc(sides, p.holdsUnknown)
	switch {
	case at < 0:
		return workedSide(sides, len(sides) > 2)
	case p.repeats > 0:
		return p.solveLinear(sides)
	case len(sides) == 1:
		p.expected("a number or an opening bracket")
	}
	known := workedSide(slices.Concat(sides[:at], sides[at+1:]), true)
	solved := sides[at].Isolate(p.holdsUnknown, known)
	if solved == nil {
		check(errors.New("the unknown stands in a power; " + solveIt))
	}
	return solved
}

// prefixTokens returns nil unless source starts with an operator and ends with two operands, as infix hardly can.
// It writes -2 as - 0 2.
func prefixTokens(source string) (tokens []string) {
	fields := strings.Fields(source)
	if len(fields) < 3 {
		return nil
	}
	isOperand := func(field string) bool {
		number, _ := ScanNumber(strings.TrimPrefix(field, "-"))
		return number != nil && strings.HasSuffix(field, number.Text)
	}
	last := len(fields) - 1
	if operator, leads := operatorWritten(fields[0]); !leads || operator > Power || !isOperand(fields[last]) || !isOperand(fields[last-1]) {
		return nil
	}
	for _, field := range fields {
		if magnitude, negative := strings.CutPrefix(field, "-"); negative && magnitude != "" {
			tokens = append(tokens, "-", "0", magnitude)
		} else {
			tokens = append(tokens, field)
		}
	}
	return tokens
}

// sides reads the expressions between equals signs. A spreadsheet's =1+2 and an exercise's 1+2= have one.
func (p *parser) sides() []*Node {
	if p.peek() == '=' {
		p.skip(1)
	}
	sides := []*Node{p.expression(0)}
	for p.peek() == '=' {
		if p.skip(1); p.peek() != 0 {
			sides = append(sides, p.expression(0))
		}
	}
	p.dropUnit()
	return sides
}

func (p *parser) readUnknown() *Node {
	name := unknownName.FindString(p.rest)
	switch {
	case p.unknown == nil:
		p.unknown = &Node{Text: name}
	case !p.allowsRepeats:
		p.fail(fmt.Errorf("%.20q is a second unknown, or the same one again; %s", name, solveIt))
	case !strings.EqualFold(name, p.unknown.Text):
		p.fail(fmt.Errorf("it has several unknowns, %.20q and %.20q; write an equation for each, with ; between them",
			p.unknown.Text, name))
	case p.repeats == maxOperands:
		p.fail(errTooWide)
	default:
		p.repeats++
	}
	p.skip(len(name))
	return p.unknown
}

func (p *parser) holdsUnknown(n *Node) bool {
	return n != nil && (n == p.unknown || p.holdsUnknown(n.Left) || p.holdsUnknown(n.Right))
}

// workedSide picks the side that shows the working. A lone result beside it may be rounded, so it need not agree.
func workedSide(sides []*Node, mustAgree bool) *Node {
	at := slices.IndexFunc(sides, func(side *Node) bool { return !side.IsNumber() })
	worked := sides[max(at, 0)]
	if len(sides) == 1 || at >= 0 && !mustAgree {
		return worked
	}
	want, err := worked.Eval()
	check(err)
	for _, side := range sides {
		if value, err := side.Eval(); err != nil || value.Cmp(want) != 0 {
			check(fmt.Errorf("%.40s does not equal %.40s; keep one of them", worked, side))
		}
	}
	return worked
}

// Isolate solves n = known for one leaf, by undoing the operations around it, outermost first. holdsLeaf says whether
// a part of n has that leaf. The result is nil if it stands in a power.
func (n *Node) Isolate(holdsLeaf func(*Node) bool, known *Node) *Node {
	switch {
	case n.IsNumber():
		return known
	case n.Operator == Power:
		return nil
	case holdsLeaf(n.Left):
		return n.Left.Isolate(holdsLeaf, inverses[n.Operator].Of(known, n.Right))
	case n.Operator == Add || n.Operator == Multiply:
		return n.Right.Isolate(holdsLeaf, inverses[n.Operator].Of(known, n.Left))
	}
	return n.Right.Isolate(holdsLeaf, n.Operator.Of(n.Left, known))
}
