package template

import (
	"mathtree/decoder"
	"mathtree/encoder"
	"mathtree/internal/script"
)

// A term is a run of words. Numbering its repeats makes |S ∩ T| the sum of the lesser counts, and |S ∪ T| of the greater.
type term struct {
	words          [6]int32
	length, repeat int32
}

func (c Retrieval) terms(words []int) (terms []term) {
	met := map[term]int32{}
	for start := range words {
		var run term
		for _, word := range words[start:min(start+c.Ngrams, len(words))] {
			run.words[run.length] = int32(word)
			run.length++
			if met[run] == 0 || c.Counts {
				terms = append(terms, term{run.words, run.length, met[run]})
			}
			met[run]++
		}
	}
	return terms
}

// jaccard is |S ∩ T| / |S ∪ T| over two texts' terms. It needs no device.
type jaccard struct {
	Retrieval
	kept    []decoder.Kept
	sizes   []int            // |T| for each kept text
	holders map[term][]int32 // the kept texts that have each term
}

func newJaccard(c Retrieval, kept []decoder.Kept) jaccard {
	j := jaccard{Retrieval: c, kept: kept, holders: map[term][]int32{}}
	for i, text := range kept {
		terms := c.terms(text.Words)
		j.sizes = append(j.sizes, len(terms))
		for _, t := range terms {
			j.holders[t] = append(j.holders[t], int32(i))
		}
	}
	return j
}

func (j jaccard) of(_ encoder.Memory, texts [][]int) func(int) []float64 {
	return func(text int) []float64 {
		terms, scores := j.terms(texts[text]), make([]float64, len(j.kept))
		for _, t := range terms {
			for _, kept := range j.holders[t] {
				scores[kept]++
			}
		}
		for kept, both := range scores {
			scores[kept] = both / (float64(len(terms)+j.sizes[kept]) - both)
		}
		return scores
	}
}

// The script has no index. It finds each run in all the kept words at once, where a -1 follows each text.
const jaccardScript = `
{{search}}
    kept, sizes = torch.tensor(self.words), torch.tensor(self.sizes)
    holders = (kept < 0).cumsum(0)
    both, size = torch.zeros_like(sizes).double(), 0
    for start in range(len(words)):
        found = torch.arange(kept.size(0))
        for length in range(1, min({{.Ngrams}}, len(words) - start) + 1):
            run = words[start:start + length]
            found = found[kept[found + length - 1] == run[-1]]
            repeat = sum([int(words[i:i + length] == run) for i in range(start)])
{{- if not .Counts}}
            if repeat > 0:
                continue
{{- end}}
            both += torch.bincount(holders[found], None, sizes.size(0)) > repeat
            size += 1
    return self.pick(both / (size + sizes - both), numbers, count)
`

func (j jaccard) script() decoder.Script {
	var words []int
	for _, text := range j.kept {
		words = append(append(words, text.Words...), -1)
	}
	return decoder.Script{
		Source:   script.Render(jaccardScript, j.Retrieval),
		Integers: map[string][]int{"words": words, "sizes": j.sizes},
	}
}
