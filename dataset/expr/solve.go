package expr

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// Solutions are the one or two of a system, each with a value for every one of its [Node.Unknowns]. An expression has
// one, which is its value. The first is the one that a word problem most likely means: one whose values are all
// positive, and otherwise the one nearer to zero.
type Solutions [][]*big.Rat

// Only is a value as the one solution, or none if the value is nil.
func Only(value *big.Rat) Solutions {
	if value == nil {
		return nil
	}
	return Solutions{{value}}
}

var (
	errNoSolution = errors.New("the equations have no real solution")
	errDegree     = errors.New("the equations are neither linear nor, once the linear ones are put in, quadratic")
	errLaborious  = errors.New("the equations are too long to solve; simplify them")
)

// Solve is exact, except that an irrational root is rounded to about 70 digits. It clears the denominators, puts each
// linear equation into the others, and takes the roots of what is left by formula.
func (n *Node) Solve() (_ Solutions, err error) {
	if !n.IsSystem() {
		value, err := n.Eval()
		return Only(value), err
	}
	defer catch(&err)
	s := solver{names: n.Unknowns()}
	if len(s.names) > len(UnknownNames) || len(n.Equations()) > len(UnknownNames) {
		return nil, errTooManyUnknowns
	} else if s.names == nil {
		return nil, errMalformed
	}
	for _, equation := range n.Equations() {
		if equation.Operator != Equals {
			return nil, errMalformed
		}
		zero, _ := s.fraction(Subtract.Of(equation.Left, equation.Right))
		s.zeros = append(s.zeros, zero)
	}
	for i := range s.names {
		s.values = append(s.values, variable(i))
	}
	return s.solutions(), nil
}

type solver struct {
	algebra
	names    []string
	zeros    []polynomial // the equations, without their denominators
	divisors []polynomial // which must not be zero
	values   []polynomial // each unknown, in those that are not yet eliminated
}

// fraction is a tree as one polynomial over another.
func (s *solver) fraction(n *Node) (above, below polynomial) {
	switch {
	case n.IsUnknown():
		return variable(slices.Index(s.names, n.Text)), unit
	case n == nil || n.IsSystem() || n.IsNumber() && n.Value == nil:
		check(errMalformed)
	case n.IsNumber():
		return constant(n.Value), unit
	}
	a, b := s.fraction(n.Left)
	c, d := s.fraction(n.Right)
	switch n.Operator {
	case Subtract:
		c = s.times(c, minusOne)
		fallthrough
	case Add:
		if len(s.plus(b, s.times(d, minusOne))) == 0 {
			return s.plus(a, c), b
		}
		return s.plus(s.times(a, d), s.times(c, b)), s.times(b, d)
	case Multiply:
		return s.times(a, c), s.times(b, d)
	case Divide:
		return s.over(s.times(a, d), s.times(b, c))
	}
	if c.degree()+d.degree() > 0 {
		check(errDegree)
	} else if a.degree()+b.degree() == 0 { // both denominators are then 1
		value, err := power(a.at(""), c.at(""))
		check(err)
		return s.times(constant(value), unit), unit
	}
	exponent := c.at("")
	if !exponent.IsInt() || exponent.Num().CmpAbs(big.NewInt(MaxDegree)) > 0 {
		check(errDegree)
	}
	above, below = unit, unit
	for range max(exponent.Num().Int64(), -exponent.Num().Int64()) {
		above, below = s.times(above, a), s.times(below, b)
	}
	if exponent.Sign() < 0 {
		return s.over(below, above)
	}
	return above, below
}

// over leaves no denominator that is a number, but 1.
func (s *solver) over(above, below polynomial) (_, _ polynomial) {
	if len(below) == 0 {
		check(errDivisionByZero)
	} else if below.degree() == 0 {
		return s.times(above, constant(new(big.Rat).Inv(below[""]))), unit
	}
	s.divisors = append(s.divisors, below)
	return above, below
}

// eliminate replaces an unknown everywhere by what a linear equation says of it.
func (s *solver) eliminate(linear polynomial) {
	unknown := linear.lead()
	scale := new(big.Rat).Inv(linear[unknown])
	value := s.plus(polynomial{unknown: unit[""]}, s.times(linear, constant(scale.Neg(scale))))
	for _, all := range [][]polynomial{s.zeros, s.divisors, s.values} {
		for i, p := range all {
			all[i] = s.substitute(p, unknown, value)
		}
	}
}

// cancelLead takes one equation from another that leads with the same product, as xy = 84 and xy - 2x = 70 do.
func (s *solver) cancelLead() (found bool) {
	for i, p := range s.zeros {
		for _, earlier := range s.zeros[:i] {
			if lead := p.lead(); lead != "" && lead == earlier.lead() {
				factor := new(big.Rat).Quo(p[lead], earlier[lead])
				s.zeros[i] = s.plus(p, s.times(earlier, constant(factor.Neg(factor))))
				return true
			}
		}
	}
	return false
}

func (s *solver) solutions() (solutions Solutions) {
	free := len(s.names)
	for {
		if at := slices.IndexFunc(s.zeros, func(p polynomial) bool { return p.degree() == 1 }); at >= 0 {
			s.eliminate(s.zeros[at])
			free--
		} else if !s.cancelLead() {
			break
		}
	}
	s.zeros = slices.DeleteFunc(s.zeros, func(p polynomial) bool { return len(p) == 0 })
	switch {
	case slices.ContainsFunc(s.zeros, func(p polynomial) bool { return p.degree() == 0 }),
		slices.ContainsFunc(s.divisors, func(p polynomial) bool { return len(p) == 0 }):
		check(errNoSolution)
	case len(s.zeros) < free:
		check(fmt.Errorf("the equations have infinitely many solutions for %.60s", strings.Join(s.names, ", ")))
	case free > 1:
		check(errDegree)
	}
	roots := []*big.Rat{new(big.Rat)} // with no unknown left, any number will do
	if free == 1 {
		roots = s.roots()
	}
	for _, root := range roots {
		var values []*big.Rat
		for _, value := range s.values {
			values = append(values, s.substitute(value, value.lead(), constant(root)).at(""))
		}
		solutions = append(solutions, values)
	}
	slices.SortStableFunc(solutions, likelierFirst)
	return solutions
}

// roots are those that all equations in the last unknown share, and that make no divisor zero.
func (s *solver) roots() []*big.Rat {
	var p polynomial
	for _, zero := range s.zeros {
		p = s.commonFactor(zero, p)
	}
	for _, divisor := range s.divisors {
		for factor := s.commonFactor(p, divisor); factor.degree() > 0; factor = s.commonFactor(p, divisor) {
			p, _ = s.divide(p, factor)
		}
	}
	x := p.lead()
	switch len(x) {
	case 0:
		check(errNoSolution)
	case 1:
		root := new(big.Rat).Quo(p.at(""), p[x])
		return []*big.Rat{root.Neg(root)}
	case 2:
		return quadraticRoots(p[x], p.at(x[:1]), p.at(""))
	}
	panic(failure{errDegree})
}

// quadraticRoots are m ± √(m² − c/a), where m = −b/2a.
func quadraticRoots(a, b, c *big.Rat) []*big.Rat {
	middle, product := new(big.Rat).Quo(b, new(big.Rat).Mul(a, big.NewRat(-2, 1))), new(big.Rat).Quo(c, a)
	square := new(big.Rat).Sub(new(big.Rat).Mul(middle, middle), product)
	if square.Sign() < 0 {
		check(errNoSolution)
	} else if square.Sign() == 0 {
		return []*big.Rat{middle}
	}
	gap := new(big.Rat).SetFrac(new(big.Int).Sqrt(square.Num()), new(big.Int).Sqrt(square.Denom()))
	if new(big.Rat).Mul(gap, gap).Cmp(square) != 0 {
		rounded := new(big.Float).SetPrec(256).SetRat(square)
		gap, _ = rounded.Sqrt(rounded).Rat(nil)
	}
	if middle.Sign() < 0 {
		gap.Neg(gap)
	}
	farther := gap.Add(middle, gap) // the other follows from their product, so that no digits cancel
	return []*big.Rat{farther, product.Quo(product, farther)}
}

func likelierFirst(a, b []*big.Rat) int {
	key := func(values []*big.Rat) (leastSign int, size, first float64) {
		leastSign = 1
		for _, value := range slices.Backward(values) {
			first, _ = value.Float64()
			leastSign, size = min(leastSign, max(value.Sign(), 0)), size+math.Abs(first)
		}
		return leastSign, size, first
	}
	aSign, aSize, aFirst := key(a)
	bSign, bSize, bFirst := key(b)
	if math.Abs(aSize-bSize) < 1e-9*aSize { // as in an exported model, which has only floats
		aSize = bSize
	}
	return cmp.Or(bSign-aSign, cmp.Compare(aSize, bSize), cmp.Compare(aFirst, bFirst))
}
