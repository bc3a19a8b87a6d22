// Package layers is what BERT, the Transformer and ConvS2S are made of, as encoders and as decoders.
//
// The tokens of a batch lie end to end in one matrix, so no product is spent on padding.
package layers

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/cgo/nn"
)

// Sizes are those of a [Stack].
type Sizes struct {
	Embedding, Width, Layers       int
	EmbeddingDropout, LayerDropout float64
	Decodes                        bool // a token reads only those before it, and attends to a text
}

// Positions is how many have a vector. Any later one shares the last.
const Positions = 256

// A Stack adds each token's position to its embedding, maps that to the width, and applies layers.
type Stack struct {
	Sizes
	window     []int // the offsets of the tokens that a convolution reads
	positions  nn.Embedding
	projection nn.Linear
	layers     []layer
}

type layer interface {
	// over readies the layer for the texts' states. The input is what the first layer read.
	over(text cgo.Tensor) func(x, input cgo.Tensor, b *Batch) cgo.Tensor
	// Script is statements that replace x, and may read text, and the input as projected.
	Script(name string) string
}

// Name is that of a layer's weights.
func Name(i int) string { return fmt.Sprintf("layer%d", i+1) }

func newStack(b nn.Builder, sizes Sizes, window []int, newLayer func(nn.Builder, int) layer) *Stack {
	s := &Stack{Sizes: sizes, window: window}
	s.positions = nn.NewEmbedding(b.Under("positions"), Positions, s.Embedding)
	s.projection = nn.NewLinear(b.Under("projection"), s.Embedding, s.Width)
	for i := range s.Layers {
		s.layers = append(s.layers, newLayer(b.Under(Name(i)), i))
	}
	return s
}

// A Batch is a stack's sequences, laid out.
type Batch struct {
	own, text *Grid
	positions cgo.Index
	windows   cgo.Index // 1 + the row of each token that each token reads, and 0 past either end
}

// Plan takes the rows of sequences that lie end to end, and for a decoder, the rows of each one's text.
func (s *Stack) Plan(rows, texts [][]int) (*Batch, []*cgo.Index) {
	b := &Batch{own: NewGrid(rows), text: NewGrid(texts)}
	for _, own := range rows {
		for position := range own {
			b.positions.Add(min(position, Positions-1))
			for _, offset := range s.window {
				if at := position + offset; 0 <= at && at < len(own) {
					b.windows.Add(1 + own[at])
				} else {
					b.windows.Add(0)
				}
			}
		}
	}
	return b, slices.Concat(b.own.Indices(), b.text.Indices(), []*cgo.Index{&b.positions, &b.windows})
}

// Over readies the stack for many batches about the same texts, whose states only a decoder needs. The function maps
// [tokens, embedding] to [tokens, width].
func (s *Stack) Over(text cgo.Tensor) func(embedded cgo.Tensor, b *Batch) cgo.Tensor {
	var layers []func(x, input cgo.Tensor, b *Batch) cgo.Tensor
	for _, l := range s.layers {
		layers = append(layers, l.over(text))
	}
	return func(embedded cgo.Tensor, b *Batch) cgo.Tensor {
		input := s.projection.Apply(embedded.Add(s.positions.Apply(b.positions.Tensor)).Dropout(s.EmbeddingDropout))
		x, sweep := input, input.Scope().Sweeper()
		for _, apply := range layers {
			x = apply(x, input, b)
			sweep(x)
		}
		return x
	}
}

const stackScript = `
def run(self, x: Tensor, text: Tensor) -> Tensor:
    x = x + self.positions.weight[torch.arange(x.size(0), device=x.device).clamp(max=%d)]
    x = torch.linear(x, self.projection.weight, self.projection.bias)
%s    return x
`

// Script defines run(embedded, text) for one sequence.
func (s *Stack) Script() string {
	var statements strings.Builder
	for i, l := range s.layers {
		statements.WriteString(l.Script("self." + Name(i)))
	}
	source := statements.String()
	if strings.Contains(source, "projected") {
		source = "    projected = x\n" + source
	}
	return fmt.Sprintf(stackScript, Positions-1, source)
}
