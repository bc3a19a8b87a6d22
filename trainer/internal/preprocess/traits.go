package preprocess

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"mathtree/dataset"
	"mathtree/dataset/expr"
)

// A trait is something that a word has in common with others, such as a character. Each has an embedding, which is
// added to the word's own.

// Ranks is how many of a text's largest numbers are told apart.
const Ranks = len(rankTraits)

var rankTraits = [...]string{"<rank 1>", "<rank 2>", "<rank 3>", "<rank 4>", "<rank 5>", "<rank 6>"}

// A character needs this many occurrences in the training part to become a trait.
const minCharacterCount = 5

// TraitKeys names the keys that are set, of those that give traits.
func (p Config) TraitKeys() (keys []string) {
	for key, set := range map[string]bool{"characters": p.Characters, "number_traits": p.NumberTraits, "relations": p.Relations} {
		if set {
			keys = append(keys, "preprocess."+key)
		}
	}
	slices.Sort(keys)
	return keys
}

// surveyTraits lists the traits that the training part has enough of. It keeps the characters among the known ones.
func (p Config) surveyTraits(train []dataset.Example, known []string) (traits []string) {
	if p.NumberTraits {
		traits = []string{"<integer>", "<decimal>", "<fraction>", "<percent>", "<below one>", "<one>", "<above one>"}
	}
	if p.NumberTraits || p.Relations {
		traits = append(traits, rankTraits[:]...)
	}
	if p.Relations {
		traits = append(traits, relations...)
	}
	if !p.Characters {
		return traits
	}
	counts := map[string]int{}
	for _, trait := range known {
		if !strings.HasPrefix(trait, "<") {
			counts[trait] = minCharacterCount
		}
	}
	for _, example := range train {
		for _, token := range example.Tokens {
			for _, character := range token {
				if unicode.Is(unicode.Han, character) {
					counts[string(character)]++
				}
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < minCharacterCount })
	return append(traits, slices.Sorted(maps.Keys(counts))...)
}

// TraitsOf lists the embedding rows of each word's traits. It is nil if the model has none.
func (v Viewer) TraitsOf(example dataset.Example) [][]int {
	if len(v.Traits) == 0 {
		return nil
	}
	const usual = 4 // traits of a word; one allocation serves all words that have no more
	rows, room := make([][]int, len(example.Words)), make([]int, usual*len(example.Words))
	add := func(position int, trait string) {
		if row, known := v.traitRows[trait]; known {
			if rows[position] == nil {
				rows[position] = room[usual*position:][:0:usual]
			}
			rows[position] = append(rows[position], row)
		}
	}
	for position, token := range example.Tokens {
		for _, character := range token {
			add(position, string(character))
		}
	}
	if v.Preprocess.Relations {
		relate(example, add)
	}
	for i, position := range example.Numbers {
		add(position, notationTrait(example.Tokens[position]))
		add(position, sizeTrait(example.Values[i]))
		add(position, rankTrait(example.Values[i], example.Values))
	}
	return rows
}

func notationTrait(spelling string) string {
	switch spelling, _ = expr.CutSign(spelling); {
	case strings.HasSuffix(spelling, "%"):
		return "<percent>"
	case strings.HasSuffix(spelling, ")"):
		return "<fraction>"
	case strings.Contains(spelling, "."):
		return "<decimal>"
	}
	return "<integer>"
}

func sizeTrait(value float64) string {
	switch {
	case exceeds(1, value):
		return "<below one>"
	case exceeds(value, 1):
		return "<above one>"
	}
	return "<one>"
}

func rankTrait(value float64, all []float64) string {
	rank := 1
	for _, other := range all {
		if exceeds(other, value) {
			rank++
		}
	}
	return rankTraits[min(rank, Ranks)-1]
}

// Rounding is the relative error allowed for, since floats differ between Go and an exported model.
const Rounding = 1e-9

func exceeds(a, b float64) bool { return a > b+Rounding*math.Abs(b) }
