// Package rank chooses among the expressions that a search has found.
package rank

import (
	"cmp"
	"math"
	"slices"

	"mathtree/dataset/expr"
	"mathtree/decoder"
)

// Textbook problems are written to come out round, and wrong expressions seldom do. The export's round.tmpl is this file
// for one text, so values are floats in both.

// PreferRound reorders a prediction and its alternatives. Each step of roughness divides a probability by factor.
// Leaves is the value of each output token past the operators.
func PreferRound(p decoder.Prediction, leaves []float64, factor float64) decoder.Prediction {
	merit := func(c Choice) float64 {
		return c.LogProbability - roughness(valueOf(c.Prediction, leaves), leaves)*math.Log(factor)
	}
	return joined(slices.SortedStableFunc(slices.Values(Choices(p, 0)), func(a, b Choice) int { return cmp.Compare(merit(b), merit(a)) }))
}

// A value within NearlyZero of a whole number is one, unless it is so large that only rounding can have made it.
const (
	NearlyZero = 1e-6
	TooLarge   = 1e11
)

func isWhole(x float64) bool { return x < TooLarge && math.Abs(x-math.Round(x)) < NearlyZero }

func roughness(value float64, leaves []float64) float64 {
	if slices.ContainsFunc(leaves, func(leaf float64) bool { return leaf < 0 }) { // then a negative answer is no sign of a mistake
		value = math.Abs(value)
	}
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return math.Inf(1)
	case value < NearlyZero:
		return 4
	case isWhole(value):
		return 0
	case isWhole(100 * value):
		return 1
	}
	return 2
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
