package gold

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"mathtree/dataset/expr"
)

// Precision is the fewest decimals that an answer can have been rounded to, which its value does not show.
type Precision int

var (
	fraction   = regexp.MustCompile(`^[^/.,]*\d[) ]*/[( ]*\d+\D*$`)
	percentage = regexp.MustCompile(`^[^%]*\d ?%$`)
)

// PrecisionOf tells 4/5 and 80%, which 0.75 does not round to, from 0.8, which it does.
func PrecisionOf(answer string) Precision {
	if len(answer) > MaxBytes {
		return 0
	}
	switch answer = width.Fold.String(answer[strings.LastIndex(answer, "#")+1:]); {
	case fraction.MatchString(answer):
		return 30 // a fraction is exact
	case percentage.MatchString(answer):
		return 2
	}
	return 0
}

// Accepts reports whether a value is right, by the rule for a user's own file. Published sets keep [Agree].
func (p Precision) Accepts(value, answer *big.Rat, equation *expr.Node) bool {
	if value == nil || answer == nil {
		return false
	}
	if isNear(value, answer) {
		return true
	}
	if equation != nil {
		solutions, _ := equation.Solve()
		if solutions == nil {
			return false
		}
		exact := slices.MinFunc(slices.Concat(solutions...), func(a, b *big.Rat) int { return gap(a, answer).Cmp(gap(b, answer)) })
		return p.roundsTo(exact, answer) && isNear(value, exact)
	}
	// With no equation, only a precise answer is taken for a rounded one, and only for a value too long to write out.
	places, _ := answer.FloatPrec()
	digits := new(big.Rat).Quo(answer, unitAt(places))
	valuePlaces, ends := value.FloatPrec()
	return places >= 2 && digits.Num().CmpAbs(big.NewInt(100)) >= 0 && (!ends || valuePlaces > 6) && p.roundsTo(value, answer)
}

// isNear is Agree, but within 1% of a small answer. Of 0 it allows only a float's error.
func isNear(value, answer *big.Rat) bool {
	bound := new(big.Rat).Mul(answer, hundredth)
	if answer.Sign() == 0 {
		bound = unitAt(9)
	}
	return Agree(value, answer) && IsWithin(value, answer, bound)
}

func (p Precision) roundsTo(value, answer *big.Rat) bool {
	places, ends := answer.FloatPrec()
	return ends && IsWithin(value, answer, new(big.Rat).Mul(unitAt(max(places, int(p))), big.NewRat(1, 2)))
}

// IsWithin reports whether two values are at most so far apart.
func IsWithin(a, b, bound *big.Rat) bool { return gap(a, b).Cmp(new(big.Rat).Abs(bound)) <= 0 }

func gap(a, b *big.Rat) *big.Rat {
	difference := new(big.Rat).Sub(a, b)
	return difference.Abs(difference)
}

// unitAt is 1 in a decimal place.
func unitAt(place int) *big.Rat {
	return new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(place)), nil))
}

var tolerance = big.NewRat(1, 10_000)

// Agree reports whether two values are less than 1e-4 apart. It is false if either is nil.
func Agree(a, b *big.Rat) bool {
	return a != nil && b != nil && gap(a, b).Cmp(tolerance) < 0
}

func gives(tree *expr.Node, answer *big.Rat) bool {
	value, _ := tree.Eval()
	return Agree(value, answer)
}
