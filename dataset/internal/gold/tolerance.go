package gold

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"mathtree/dataset/expr"
)

// Spelling is the text that states some answers. It tells 4/5 and 80%, which 0.75 does not round to, from 0.8.
type Spelling string

// Accepts reports whether a value is right, by the rule for a user's own file. Published sets keep [Agree].
func (s Spelling) Accepts(value, answer *big.Rat, equation *expr.Node) bool {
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
		return isNear(value, exact) && s.roundsTo(exact, answer)
	}
	// With no equation, only a precise answer is taken for a rounded one, and only for a value too long to write out.
	places, _ := answer.FloatPrec()
	digits := new(big.Rat).Quo(answer, unitAt(places))
	valuePlaces, ends := value.FloatPrec()
	return places >= 2 && digits.Num().CmpAbs(big.NewInt(100)) >= 0 && (!ends || valuePlaces > 6) && s.roundsTo(value, answer)
}

// isNear is Agree, but within 1% of a small answer. Of 0 it allows only a float's error.
func isNear(value, answer *big.Rat) bool {
	bound := new(big.Rat).Mul(answer, hundredth)
	if answer.Sign() == 0 {
		bound = unitAt(9)
	}
	return Agree(value, answer) && IsWithin(value, answer, bound)
}

var share = regexp.MustCompile(`(?:\d+ +)?\d+ */ *\d+|[\d.]+ ?%`)

// roundsTo takes a fraction as exact, and a percentage as having two decimals or more.
func (s Spelling) roundsTo(value, answer *big.Rat) bool {
	roundsAt := func(place int) bool {
		return IsWithin(value, answer, new(big.Rat).Mul(unitAt(place), big.NewRat(1, 2)))
	}
	places, ends := answer.FloatPrec()
	if !ends || !roundsAt(places) {
		return false
	}
	plain := strings.NewReplacer("(", " ", ")", " ", "⁄", "/").Replace(width.Fold.String(string(s)))
	return !slices.ContainsFunc(share.FindAllString(plain, -1), func(written string) bool {
		stated, _ := evaluate(written)
		return Equal(stated, new(big.Rat).Abs(answer)) && (strings.Contains(written, "/") || !roundsAt(2))
	})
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
