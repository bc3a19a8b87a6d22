package experiment

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/expr"
)

var (
	one = big.NewRat(1, 1)
	// An equation may mean these as constants even where the text has them, so they never change.
	usualConstants = []*big.Rat{new(big.Rat), one, big.NewRat(2, 1), big.NewRat(100, 1), big.NewRat(314, 100)}
)

func has(values []*big.Rat, value *big.Rat) bool {
	return slices.ContainsFunc(values, func(other *big.Rat) bool { return other.Cmp(value) == 0 })
}

func (d draft) values() (values []*big.Rat) {
	for _, t := range d.tokens {
		if t.value != nil {
			values = append(values, t.value)
		}
	}
	return values
}

func leaves(n *expr.Node) []*big.Rat {
	if n == nil {
		return nil
	} else if n.IsNumber() {
		return []*big.Rat{n.Value}
	}
	return append(leaves(n.Left), leaves(n.Right)...)
}

// changeNumbers draws new values for those that the equation uses, until the story still makes sense. Any other constant in
// the equation may have been worked out from the text, so such a problem is left alone.
func changeNumbers(d draft, random *rand.Rand) (draft, bool) {
	const attempts = 300
	used, known := leaves(d.equation), slices.Concat(d.values(), usualConstants)
	value, _ := d.equation.Eval()
	if !(dataset.Problem{Answer: d.answer}).SolvedBy(value) || slices.ContainsFunc(used, func(v *big.Rat) bool { return !has(known, v) }) {
		return d, false
	}
	for attempt := range attempts {
		changed, drawn := draft{tokens: slices.Clone(d.tokens)}, map[string]*expr.Node{}
		for i, t := range d.tokens {
			if t.value == nil || !has(used, t.value) || has(usualConstants, t.value) {
				continue
			}
			if key := t.value.RatString(); drawn[key] == nil {
				// Late attempts keep some of the numbers, as those hemmed in by others must be.
				if drawn[key] = redrawn(t, random); random.IntN(attempts) < attempt-attempts/2 {
					drawn[key] = &expr.Node{Text: t.text, Value: t.value}
				}
			}
			changed.tokens[i] = token{drawn[t.value.RatString()].Text, drawn[t.value.RatString()].Value}
		}
		if changed.equation = substituted(d.equation, drawn); inSameOrder(d.values(), changed.values()) && alike(d.equation, changed.equation) {
			if changed.answer, _ = changed.equation.Eval(); !(dataset.Problem{Answer: d.answer}).SolvedBy(changed.answer) {
				return changed, true
			}
		}
	}
	return d, false
}

// redrawn is a number near the old one, or a multiple of it, in the same notation. A fraction or a negative number stays.
func redrawn(t token, random *rand.Rand) *expr.Node {
	digits, percent := strings.CutSuffix(t.text, "%")
	if strings.Contains(digits, ".") && t.value.IsInt() { // 17.0 is a count
		digits = strings.Split(digits, ".")[0]
	}
	whole, decimals, _ := strings.Cut(digits, ".")
	units, err := strconv.ParseInt(whole+decimals, 10, 48)
	if err != nil {
		return &expr.Node{Text: t.text, Value: t.value}
	}
	if random.IntN(3) == 0 {
		units *= 2 + random.Int64N(2)
	} else {
		units = units/2 + 1 + random.Int64N(units+5)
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
	return &expr.Node{Operator: n.Operator, Left: substituted(n.Left, drawn), Right: substituted(n.Right, drawn)}
}

// inSameOrder holds if every two numbers compare as they did, each is on the same side of 1, and none has become a constant.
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
