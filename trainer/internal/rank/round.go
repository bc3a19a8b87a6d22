// Package rank chooses among the expressions that a search has found.
package rank

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
)

// Textbook problems are written to come out round, and wrong expressions seldom do. The export's round.tmpl is this file
// for one text, so values are floats in both.

// The roughness of an expression's value.
const (
	whole      = iota // zero too
	hundredths        // with one or two decimals
	unround
	mistaken // negative, or zero only because a number is used too often
	valueless
)

// Answers counts a training part's answers by the [kindOfText] and by their roughness.
type Answers [2][valueless]int

// Add counts the value of an example's gold tree.
func (a *Answers) Add(example dataset.Example, leaves []float64) {
	if rough := roughness(goldOf(example), example.Values, leaves); rough != valueless {
		a[kindOfText(example.Values)][rough]++
	}
}

// A Preference is what a probability is divided by, for each [kindOfText] and roughness.
type Preference [2][valueless]float64

// Preference gives each roughness a power of factor, but no more than the odds against it among the answers.
// The first two releases counted none, so a is nil for their models.
func (a *Answers) Preference(factor float64) (p Preference) {
	for text := range p {
		for rough, power := range [...]float64{whole: 0, hundredths: 1, unround: 2, mistaken: 4} {
			p[text][rough] = math.Pow(factor, power)
			if a != nil {
				odds := float64(a[text][whole]+1) / float64(a[text][rough]+1)
				p[text][rough] = max(1, min(p[text][rough], odds))
			}
		}
	}
	return p
}

// Order reorders a prediction and its alternatives. Numbers are the text's, and leaves is the value of each output token
// past the operators.
func (p Preference) Order(found decoder.Prediction, numbers, leaves []float64) decoder.Prediction {
	merit := func(c Choice) float64 { return c.LogProbability - math.Log(p.discount(c.Prediction, numbers, leaves)) }
	return joined(slices.SortedStableFunc(slices.Values(Choices(found, 0)), func(a, b Choice) int { return cmp.Compare(merit(b), merit(a)) }))
}

func (p Preference) discount(tree decoder.Prediction, numbers, leaves []float64) float64 {
	if rough := roughness(tree, numbers, leaves); rough != valueless {
		return p[kindOfText(numbers)][rough]
	}
	return math.Inf(1)
}

// A value within NearlyZero of a whole number is one, unless it is so large that only rounding can have made it.
const (
	NearlyZero = 1e-6
	TooLarge   = 1e11
)

func isWhole(x float64) bool { return x < TooLarge && math.Abs(x-math.Round(x)) < NearlyZero }

// kindOfText is 0 if all its numbers are whole, and else 1.
func kindOfText(numbers []float64) int {
	return min(1, floats.Count(func(number float64) bool { return !isWhole(math.Abs(number)) }, numbers))
}

func roughness(tree decoder.Prediction, numbers, leaves []float64) int {
	value := valueOf(tree, leaves)
	if slices.ContainsFunc(numbers, func(number float64) bool { return number < 0 }) { // then a negative answer is no sign of a mistake
		value = math.Abs(value)
	}
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return valueless
	case value < NearlyZero && !isTrueZero(tree, numbers, leaves):
		return mistaken
	case isWhole(value):
		return whole
	case isWhole(100 * value):
		return hundredths
	}
	return unround
}

// isTrueZero tells 5 - 5, of a text that has two fives, from a number that is taken from itself.
func isTrueZero(tree decoder.Prediction, numbers, leaves []float64) bool {
	if !(math.Abs(valueOf(tree, leaves)) < NearlyZero) {
		return false
	}
	var used []float64
	for _, token := range tree.Tokens {
		if !decoder.IsOperator(token) {
			used = append(used, leaves[token-expr.OperatorCount])
		}
	}
	return !slices.ContainsFunc(used, func(leaf float64) bool { return count(used, leaf) > max(count(numbers, leaf), 1) })
}

func count(values []float64, value float64) int {
	return floats.Count(func(other float64) bool { return other == value }, values)
}

func goldOf(example dataset.Example) (gold decoder.Prediction) {
	for _, tokens := range example.Target {
		gold.Tokens = append(gold.Tokens, tokens[0])
	}
	return gold
}

// valueOf is NaN for no tree, and if any part has no finite value.
func valueOf(p decoder.Prediction, leaves []float64) float64 {
	return evaluate(p, leaves, func(int, []float64, float64) {})
}

// evaluate is valueOf, and visits each node on the way. A leaf has no operands.
func evaluate(p decoder.Prediction, leaves []float64, visit func(token int, operands []float64, value float64)) float64 {
	if p.Invalid || len(p.Tokens) == 0 {
		return math.NaN()
	}
	var stack []float64
	for _, token := range slices.Backward(p.Tokens) {
		if !decoder.IsOperator(token) {
			stack = append(stack, leaves[token-expr.OperatorCount])
			visit(token, nil, stack[len(stack)-1])
			continue
		}
		left, right := stack[len(stack)-1], stack[len(stack)-2]
		result := [...]float64{left + right, left - right, left * right, left / right, math.Pow(left, right)}[token]
		if math.IsNaN(result) || math.IsInf(result, 0) {
			return math.NaN()
		}
		visit(token, []float64{left, right}, result)
		stack = append(stack[:len(stack)-2], result)
	}
	return stack[0]
}
