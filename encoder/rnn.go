package encoder

import (
	"errors"
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
)

// Config is the recurrent encoder's keys, which stand directly in the [encoder] table.
type Config struct {
	Cell      cgo.Cell `toml:"cell" default:"gru" oneof:"gru,lstm"`
	Embedding int      `toml:"embedding" default:"128" min:"1" max:"8192"`
	Hidden    int      `toml:"hidden" default:"512" min:"1" max:"8192"`
	Layers    int      `toml:"layers" default:"2" min:"1" max:"16"`
	// Directions are "summed" in GTS (Eq. 3), and "joined" in Seq2Tree (Eq. 1).
	Directions       string  `toml:"directions" default:"summed" oneof:"summed,joined"`
	EmbeddingDropout float64 `toml:"embedding_dropout" default:"0.5" min:"0" below:"1"`
	LayerDropout     float64 `toml:"layer_dropout" default:"0.5" min:"0" below:"1"`
}

// Width is that of a state.
func (c Config) Width() int {
	if c.joined() {
		return 2 * c.Hidden
	}
	return c.Hidden
}

func (c Config) joined() bool { return c.Directions == "joined" }

// recurrent is a stack of bidirectional layers, each reading both directions of the one below.
type recurrent struct {
	Config
	words  Words
	layers []nn.BiRNN
}

// New declares the encoder, whose embeddings are as wide as the config says. It is [Scripted].
func (c Config) New(b nn.Builder, sizes Sizes) Reader {
	sizes.Embedding = c.Embedding
	words := NewWords(b, sizes)
	return &recurrent{c, words, c.newLayers(b, c.Embedding)}
}

func (c Config) newLayers(b nn.Builder, input int) (stack []nn.BiRNN) {
	for i := range c.Layers {
		stack, input = append(stack, nn.NewBiRNN(b.Under(layers.Name(i)), c.Cell, input, c.Hidden)), 2*c.Hidden
	}
	return stack
}

func (e *recurrent) Plan(texts []Text) Plan {
	packed := pack(texts)
	embed, indices := e.words.in(packed.rows, texts)
	return e.words.shownIn(e.over(packed, embed, indices))
}

// A packing lays texts out time step by time step, longest text first, as recurrent layers read them.
type packing struct {
	rows       [][]int
	batchSizes []int // of each time step
}

func pack(texts []Text) packing {
	p, order := packing{rows: make([][]int, len(texts))}, make([]int, len(texts))
	for i, text := range texts {
		if len(text.Words) == 0 {
			panic(errors.New("cannot encode an empty text"))
		}
		order[i], p.rows[i] = i, make([]int, 0, len(text.Words))
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(texts[b].Words) - len(texts[a].Words) })
	next := 0
	for position := range texts[order[0]].Words {
		for len(texts[order[len(order)-1]].Words) <= position {
			order = order[:len(order)-1]
		}
		for _, i := range order {
			p.rows[i], next = append(p.rows[i], next), next+1
		}
		p.batchSizes = append(p.batchSizes, len(order))
	}
	return p
}

// over plans the layers on inputs, [tokens, input], whose rows are packed and which need some indices.
func (e *recurrent) over(packed packing, inputs func(*cgo.Scope) cgo.Tensor, indices []*cgo.Index) Plan {
	// Where each text ends going forward and going backward, in a layer's results cut into rows of one direction.
	var finalStates, finalCells cgo.Index
	for _, rows := range packed.rows {
		finalStates.Add(2*rows[len(rows)-1], 2*rows[0]+1)
		finalCells.Add(rows[0], len(packed.rows)+rows[0])
	}
	ends := func(all cgo.Tensor, rows cgo.Index) cgo.Tensor {
		return e.combine(all.View(-1, e.Hidden).Rows(rows.Tensor))
	}
	return Plan{packed.rows, append(indices, &finalStates, &finalCells), func(s *cgo.Scope) Memory {
		x, dropout := inputs(s), e.EmbeddingDropout
		var results []nn.State
		for _, layer := range e.layers {
			states, cells := layer.Apply(x.Dropout(dropout), packed.batchSizes)
			results = append(results, nn.State{H: states, C: cells})
			x, dropout = states, e.LayerDropout
		}
		return Memory{
			Rows: packed.rows, States: e.combine(x),
			summary: func(cgo.Tensor) cgo.Tensor { return ends(x, finalStates) },
			final: func(layer int) nn.State {
				all := results[min(layer, len(results)-1)]
				return nn.State{H: ends(all.H, finalStates), C: ends(all.C, finalCells)}
			},
		}
	}}
}

// combine makes one state of each forward vector and the backward one that follows it.
func (e *recurrent) combine(pairs cgo.Tensor) cgo.Tensor {
	if e.joined() {
		return pairs.View(-1, 2*e.Hidden)
	}
	return pairs.View(-1, 2, e.Hidden).Sum(1)
}
