package beam

import (
	"math"
	"slices"

	"mathtree/decoder"
)

// A TopK holds distinct outputs, best first. The earlier one wins a tie.
type TopK struct {
	places  int
	entries []decoder.Prediction
}

// NewTopK has room for a winner and the given number of alternatives.
func NewTopK(alternatives int) TopK { return TopK{places: 1 + alternatives} }

// Admits reports whether an output with that score would get a place.
func (p *TopK) Admits(score float64) bool {
	if len(p.entries) < p.places {
		return score > math.Inf(-1)
	}
	return score > p.entries[p.places-1].LogProbability
}

// Add places an output that it admits. One that it already holds keeps its better score.
func (p *TopK) Add(tokens []int, score float64) {
	if i := slices.IndexFunc(p.entries, func(e decoder.Prediction) bool { return slices.Equal(e.Tokens, tokens) }); i >= 0 {
		if p.entries[i].LogProbability >= score {
			return
		}
		p.entries = slices.Delete(p.entries, i, i+1)
	}
	place := len(p.entries)
	for place > 0 && p.entries[place-1].LogProbability < score {
		place--
	}
	p.entries = slices.Insert(p.entries, place, decoder.Prediction{Tokens: tokens, LogProbability: score})
	p.entries = p.entries[:min(len(p.entries), p.places)]
}

// Prediction is the winner with its alternatives. Each passes through finish.
func (p *TopK) Prediction(finish func(decoder.Prediction) decoder.Prediction) decoder.Prediction {
	if len(p.entries) == 0 {
		return decoder.Prediction{LogProbability: math.Inf(-1)}
	}
	all := slices.Clone(p.entries)
	for i := range all {
		all[i] = finish(all[i])
	}
	all[0].Alternatives = all[1:]
	return all[0]
}
