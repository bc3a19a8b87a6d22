package expr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// UnknownNames are those that a model gives its unknowns. A system has no more unknowns, and no more equations.
var UnknownNames = [...]string{"x", "y", "z", "u", "v", "w"}

// Unknowns is how many a model can write. Its output tokens begin with the operators that so many need, and then the
// unknowns themselves. With 0 it writes expressions, and otherwise only systems.
type Unknowns int

// Operators counts the arithmetic ones, and then = and ; if they are needed.
func (u Unknowns) Operators() int { return OperatorCount + min(int(u), 2) }

// IsOperator reports whether an output token is an operator.
func (u Unknowns) IsOperator(token int) bool { return 0 <= token && token < u.Operators() }

// IsSystem reports whether n is one or more equations, and so no expression.
func (n *Node) IsSystem() bool { return n != nil && n.Operator >= Equals }

// IsUnknown reports whether n is a leaf that has a name, and no value.
func (n *Node) IsUnknown() bool { return n.IsNumber() && n.Value == nil && n.Text != "" }

// Unknowns lists their names, in the order in which they first stand.
func (n *Node) Unknowns() (names []string) {
	for node := range n.Nodes {
		if node.IsUnknown() && !slices.Contains(names, node.Text) {
			names = append(names, node.Text)
		}
	}
	return names
}

// Equations lists those of a system.
func (n *Node) Equations() []*Node {
	if n.Operator == And {
		return append(n.Left.Equations(), n.Right.Equations()...)
	}
	return []*Node{n}
}

func systemOf(equations []*Node) *Node {
	system := equations[0]
	for _, equation := range equations[1:] {
		system = And.Of(system, equation)
	}
	return system
}

var (
	powerSigns  = strings.NewReplacer("²", "^2", "³", "^3")
	spacedTimes = regexp.MustCompile(`^[xX] +\d`)
	// Where e is an unknown, 2e+4f has no exponent.
	loneE, numberBeforeE = regexp.MustCompile(`(?:^|[^\pL\d.])[eE]\b`), regexp.MustCompile(`(\d)([eE][-+])`)
)

// ParseSystem reads equations as they are written, with a semicolon or a comma between two. An unknown may have any
// name, and a product needs no sign before one or before a bracket: x + y = 20; 2x + 4y = 56.
func ParseSystem(source string) (*Node, error) {
	if loneE.MatchString(source) {
		source = numberBeforeE.ReplaceAllString(source, "$1*$2")
	}
	return parse(powerSigns.Replace(source), func(p *parser) *Node {
		p.allowsUnknown, p.inSystem = true, true
		var equations []*Node
		for more := true; more; more = strings.TrimSpace(p.rest) != "" {
			left := p.expression(0)
			if p.peek() != '=' {
				p.expected("an operator or '='")
			}
			p.skip(1)
			equations = append(equations, Equals.Of(left, p.expression(0)))
			if next := p.peek(); next == ';' || next == ',' {
				p.skip(1)
			} else if p.rest != "" {
				p.expected("an operator or ';'")
			}
			if len(equations) > len(UnknownNames) {
				check(errTooManyUnknowns)
			}
		}
		if slices.ContainsFunc(equations, func(equation *Node) bool { return equation.Unknowns() == nil }) {
			check(errors.New("one of its equations has no unknown; remove that one"))
		}
		return systemOf(equations)
	})
}

var errTooManyUnknowns = fmt.Errorf("it has more than %d equations or unknowns; simplify it", len(UnknownNames))

func (p *parser) readName() *Node {
	name := unknownName.FindString(p.rest)
	p.countOperand()
	p.skip(len(name))
	return &Node{Text: name}
}

// impliesProduct reports whether what comes next multiplies what was just read. Two words in a row do not,
// and the x of 3 x 4 is a sign.
func (p *parser) impliesProduct() bool {
	if !p.inSystem || p.rest == "" || spacedTimes.MatchString(p.rest) {
		return false
	}
	read := strings.TrimRight(p.source[:len(p.source)-len(p.rest)], " ")
	return p.rest[0] == '(' || strings.ContainsAny(read[len(read)-1:], "0123456789%)]") && unknownName.MatchString(p.rest)
}
