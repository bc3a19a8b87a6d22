package variant

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
)

var (
	one = big.NewRat(1, 1)
	// An equation may mean these as constants even where the text has them, so they never change.
	usualConstants = []*big.Rat{new(big.Rat), one, big.NewRat(2, 1), big.NewRat(100, 1), big.NewRat(314, 100)}
)

func count(values []*big.Rat, value *big.Rat) (n int) {
	for _, other := range values {
		if gold.Equal(other, value) {
			n++
		}
	}
	return n
}

func has(values []*big.Rat, value *big.Rat) bool { return count(values, value) > 0 }

// mentions reports whether a value is in the text or the equation, or is the answer.
func (d Draft) mentions(value *big.Rat) bool {
	return has(slices.Concat(d.Text.values(), leaves(d.Equation), []*big.Rat{d.Answer}), value)
}

func leaves(n *expr.Node) []*big.Rat {
	if n == nil {
		return nil
	} else if n.IsNumber() {
		return []*big.Rat{n.Value}
	}
	return append(leaves(n.Left), leaves(n.Right)...)
}

// changeNumbers draws new values for those that the equation uses, until the story still makes sense. Any other
// constant in the equation may have been worked out from the text, so such a problem is left alone.
func changeNumbers(d Draft, s Source) (Draft, bool) {
	const attempts = 300
	used, known := leaves(d.Equation), slices.Concat(d.Text.values(), usualConstants)
	value, _ := d.Equation.Eval()
	isAnswer := dataset.Problem{Answer: d.Answer}.SolvedBy
	if !isAnswer(value) || slices.ContainsFunc(used, func(v *big.Rat) bool { return !has(known, v) }) {
		return d, false
	}
	for attempt := range attempts {
		changed, drawn := Draft{Text: slices.Clone(d.Text)}, map[string]*expr.Node{}
		for i, t := range d.Text {
			if t.Value == nil || !has(used, t.Value) || has(usualConstants, t.Value) {
				continue
			}
			key := t.Value.RatString()
			if drawn[key] == nil {
				// Late attempts keep some of the numbers, as those hemmed in by others must be.
				if drawn[key] = redrawn(t, s); s.IntN(attempts) < attempt-attempts/2 {
					drawn[key] = t.leaf()
				}
			}
			changed.Text[i] = Token{drawn[key].Text, drawn[key].Value}
		}
		changed.Equation = substituted(d.Equation, drawn)
		if inSameOrder(d.Text.values(), changed.Text.values()) && alike(d.Equation, changed.Equation) {
			if changed.Answer, _ = changed.Equation.Eval(); !isAnswer(changed.Answer) {
				return changed, true
			}
		}
	}
	return d, false
}

// redrawn is a number near the old one, or a multiple of it, in the same notation. A fraction or a negative number
// stays.
func redrawn(t Token, s Source) *expr.Node {
	digits, percent := strings.CutSuffix(t.Text, "%")
	if strings.Contains(digits, ".") && t.Value.IsInt() { // 17.0 is a count
		digits = strings.Split(digits, ".")[0]
	}
	whole, decimals, _ := strings.Cut(digits, ".")
	units, err := strconv.ParseInt(whole+decimals, 10, 48)
	if err != nil {
		return t.leaf()
	}
	if s.IntN(3) == 0 {
		units *= 2 + s.Int64N(2)
	} else {
		units = units/2 + 1 + s.Int64N(units+5)
	}
	text := strconv.FormatInt(units, 10)
	if decimals != "" {
		text = strings.Repeat("0", max(0, len(decimals)+1-len(text))) + text
		text = text[:len(text)-len(decimals)] + "." + text[len(text)-len(decimals):]
	}
	if percent {
		text += "%"
	}
	number, _ := expr.ScanNumber(text)
	return number
}

func substituted(n *expr.Node, drawn map[string]*expr.Node) *expr.Node {
	if n.IsNumber() {
		return cmp.Or(drawn[n.Value.RatString()], n)
	}
	return n.Operator.Of(substituted(n.Left, drawn), substituted(n.Right, drawn))
}

// inSameOrder holds if every two numbers compare as they did, each is on the same side of 1, and none has become a
// constant.
func inSameOrder(before, after []*big.Rat) bool {
	for i := range before {
		for j := range i {
			if before[i].Cmp(before[j]) != after[i].Cmp(after[j]) {
				return false
			}
		}
		if before[i].Cmp(one) != after[i].Cmp(one) || has(usualConstants, before[i]) != has(usualConstants, after[i]) {
			return false
		}
	}
	return true
}

// alike holds if each step of a solution keeps its sign, and stays whole if it was.
func alike(before, after *expr.Node) bool {
	was, _ := before.Eval()
	is, err := after.Eval()
	return err == nil && was.Sign() == is.Sign() && (is.IsInt() || !was.IsInt()) &&
		(before.IsNumber() || alike(before.Left, after.Left) && alike(before.Right, after.Right))
}
