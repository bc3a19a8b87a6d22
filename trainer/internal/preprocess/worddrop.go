package preprocess

import (
	"math/rand/v2"
	"slices"

	"mathtree/dataset"
)

// DropWords returns an example in which a random share of the words are unknown. They keep their traits, so the model
// learns to read a rare word by its characters. Numbers are never dropped.
func DropWords(example dataset.Example, share float64, random *rand.Rand) dataset.Example {
	example.Words = slices.Clone(example.Words)
	for position := range example.Words {
		if random.Float64() < share && !slices.Contains(example.Numbers, position) {
			example.Words[position] = UnknownWord
		}
	}
	return example
}
