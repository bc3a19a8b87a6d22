package preprocess

import (
	"math/rand/v2"
	"slices"
	"testing"

	"mathtree/dataset"
)

func TestDroppedWordsAreUnknownAndNeverNumbers(t *testing.T) {
	const known, length = 7, 2000
	example := dataset.Example{Words: slices.Repeat([]int{known}, length)}
	for position := 0; position < length; position += 2 {
		example.Numbers = append(example.Numbers, position)
	}
	dropped := 0
	for position, word := range DropWords(example, 0.3, rand.New(rand.NewPCG(1, 2))).Words {
		if word == UnknownWord && position%2 == 1 {
			dropped++
		} else if word != known {
			t.Fatalf("word %d became %d", position, word)
		}
	}
	if dropped < 250 || dropped > 350 {
		t.Errorf("%d of 1,000 words were dropped, not about 300", dropped)
	}
	if slices.Contains(example.Words, UnknownWord) {
		t.Error("the example itself lost words, so later epochs would lack them too")
	}
}
