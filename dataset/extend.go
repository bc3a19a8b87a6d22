package dataset

import (
	"maps"
	"slices"
)

// Extend is v followed by the words and constants that BuildVocabulary finds in further training problems, so every
// id of v keeps its meaning. It holds no rare word, since v's may be of anyone's texts.
func (v *Vocabulary) Extend(train []Problem, c Config) (*Vocabulary, error) {
	v, err := v.indexed()
	if err != nil {
		return nil, err
	}
	more := BuildVocabulary(v.Reread(train), c)
	words, constants, counts := slices.Clone(v.Words), slices.Clone(v.constants), map[string]int{}
	for _, word := range more.Words {
		if _, known := v.ids[word]; !known {
			words = append(words, word)
		}
	}
	for _, constant := range more.constants {
		if indexByValue(constants, constant) < 0 {
			constants = append(constants, constant)
		}
	}
	maps.Copy(counts, v.ChineseCounts)
	for word, count := range more.ChineseCounts {
		counts[word] += count
	}
	extended := assembleVocabulary(words, constants, counts).WithoutRareWords()
	extended.Habits = extended.learnHabits(v.Habits, train, c)
	return extended, nil
}
