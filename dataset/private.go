package dataset

import (
	"slices"

	"mathtree/dataset/internal/numerals"
)

// TrainsOnOwnFile reports whether a file of the user's is among the training data, and not only named sets.
func (c Config) TrainsOnOwnFile() bool {
	return slices.ContainsFunc(c.TrainList(), func(name string) bool { return !IsSet(name) })
}

// WithoutRareWords is v with no trace of a word that has no id, but for how many there were of each length.
// That may change how it cuts raw Chinese. A second call changes nothing.
func (v *Vocabulary) WithoutRareWords() *Vocabulary {
	if len(v.ChineseCounts) == 0 {
		return v
	}
	counts := map[string]int{}
	for word, count := range v.ChineseCounts {
		if v.ids[word] == unknownID {
			word = numerals.Masked(word)
		}
		counts[word] += count
	}
	masked := *v
	masked.ChineseCounts, masked.segmenter = counts, numerals.NewSegmenter(counts)
	return &masked
}

// FrequentTokens lists those that occur at least so often, as they are spelled, and in an order that tells nothing of the texts.
func FrequentTokens(examples []Example, minCount int) []string {
	counts := map[string]int{}
	for _, example := range examples {
		for _, token := range example.Tokens {
			counts[token]++
		}
	}
	return frequentWords(counts, minCount)
}
