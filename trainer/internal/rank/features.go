package rank

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mathtree/dataset"
)

// Checkpoints hold weights by their features' hashes, so never change these or the features.
const (
	RankerSize    = 1<<17 - 1 // a prime, into which features are hashed
	QuestionWords = 6         // the last words of a text, which stand for its question
)

// features are the places in a [Ranker] that describe an expression. One without a value has none. Nor has
// a true zero: it is so rare in training that a ranker would learn never to choose it.
func features(c Candidate) (found []int) {
	example := c.Beam.Example
	if c.values == nil || c.isTrueZero() {
		return nil
	}
	add := func(parts ...int) { // the first says which feature it is
		hash := 0
		for _, part := range parts {
			hash = (hash*8191 + part) * 40503 % RankerSize
		}
		found = append(found, hash)
	}
	c.evaluate(func(operator int, left, right, result float64) {
		add(1, operator, kind(left), kind(right), kind(result))
	})
	unused := 0
	for i, number := range example.Values {
		uses := c.uses(number)
		add(2, min(uses, 3), min(count(example.Values, number), 2), kind(number))
		add(3, min(uses, 2), example.Words[min(example.Numbers[i]+1, len(example.Words)-1)]) // often its unit
		unused += 1 - min(uses, 1)
	}
	add(4, min(unused, 3), min(len(example.Values), 5))
	for _, answer := range c.values {
		describeAnswer(answer, example, add)
	}
	return found
}

func describeAnswer(answer float64, example dataset.Example, add func(parts ...int)) {
	standing := 0 // whether the text has a lower number, a higher one and an equal one
	for _, number := range example.Values {
		switch {
		case number < answer-NearlyZero:
			standing |= 1
		case number > answer+NearlyZero:
			standing |= 2
		default:
			standing |= 4
		}
	}
	add(5, standing, kind(answer))
	for i, word := range example.Words {
		if !slices.Contains(example.Words[i+1:], word) {
			add(6, word, standing)
			if i >= len(example.Words)-QuestionWords {
				add(7, word, kind(answer))
				add(8, word, magnitude(answer))
			}
		}
	}
}

// kind tells negative numbers, 0 and 1 apart, and the rest by how round they are and whether they are below 1.
func kind(value float64) int {
	switch {
	case value < -NearlyZero:
		return 0
	case value < NearlyZero:
		return 1
	case math.Abs(value-1) < NearlyZero:
		return 2
	}
	kind := 3
	if value < 1 {
		kind++
	}
	for _, scale := range []float64{0.01, 0.1, 1, 10, 100, 1e4, 720720} { // the last clears any denominator up to 16
		if value*scale > 0.5 && isWhole(value*scale) {
			break
		}
		kind += 2
	}
	return kind
}

// magnitude is how many of the powers of ten from 0.01 to a million a value reaches.
func magnitude(value float64) int {
	powers := []float64{0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6}
	return floats.Count(func(power float64) bool { return value > power-NearlyZero }, powers)
}
