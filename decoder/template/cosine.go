package template

import (
	"slices"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/encoder"
	"mathtree/internal/script"
)

// bags are lists of words, as [cgo.Tensor.BagSums] takes them.
type bags struct{ words, starts cgo.Index }

// add sorts the words, so that their order cannot change the rounding of a sum.
func (b *bags) add(words []int) {
	b.starts.Add(b.words.Len())
	b.words.Add(slices.Sorted(slices.Values(words))...)
}

// cosine compares the sums of two texts' word vectors.
type cosine struct{ kept bags }

func newCosine(kept []decoder.Kept) (c cosine) {
	for _, text := range kept {
		c.kept.add(text.Words)
	}
	return c
}

func (c cosine) of(memory encoder.Memory, texts [][]int) func(int) []float64 {
	var asked bags
	for _, words := range texts {
		asked.add(words)
	}
	memory.Embeddings.Scope().Upload(&c.kept.words, &c.kept.starts, &asked.words, &asked.starts)
	directions := func(b bags) cgo.Tensor { return memory.Embeddings.BagSums(b.words.Tensor, b.starts.Tensor).UnitRows() }
	cosines := directions(asked).Linear(directions(c.kept), cgo.Tensor{}).Floats() // [texts, kept]
	return func(text int) []float64 {
		scores := make([]float64, c.kept.starts.Len())
		for kept := range scores {
			scores[kept] = float64(cosines[text*len(scores)+kept])
		}
		return scores
	}
}

const cosineScript = `
{{search}}
    table = memory[2].cpu()
    sums = torch.embedding_bag(table, torch.tensor(self.words), torch.tensor(self.word_starts))[0]
    return self.pick(torch.cosine_similarity(sums, table[torch.tensor(words)].sum(0, True)), numbers, count)
`

func (c cosine) script() decoder.Script {
	return decoder.Script{
		Source:   script.Render(cosineScript, nil),
		Integers: map[string][]int{"words": c.kept.words.Values, "word_starts": c.kept.starts.Values},
	}
}
