package encoder

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
)

// Transformer is the [encoder.transformer] table. Its width, layers and dropout are those of [Sizes.Shared].
type Transformer struct{ layers.Attention }

// New declares the weights.
func (t Transformer) New(b nn.Builder, sizes Sizes) Reader {
	return stacked{NewWords(b, sizes), layers.NewTransformers(b, t.Attention, sizes.ofStack())}
}

// ConvS2S is the [encoder.convs2s] table. It is sized as a [Transformer] is.
type ConvS2S struct{ layers.Convolution }

// New declares the weights.
func (c ConvS2S) New(b nn.Builder, sizes Sizes) Reader {
	return stacked{NewWords(b, sizes), layers.NewConvolutions(b, c.Convolution, sizes.ofStack())}
}

func (s Sizes) ofStack() layers.Sizes {
	return layers.Sizes{
		Embedding: s.Embedding, Width: s.Shared.Width(), Layers: s.Shared.Layers,
		EmbeddingDropout: s.Shared.EmbeddingDropout, LayerDropout: s.Shared.LayerDropout,
	}
}

type stacked struct {
	words Words
	stack *layers.Stack
}

func (e stacked) Width() int { return e.stack.Width }

func (e stacked) Plan(texts []Text) Plan {
	embedded := e.words.Plan(texts)
	batch, indices := e.stack.Plan(embedded.Rows, nil)
	return embedded.Then(func(x cgo.Tensor) cgo.Tensor { return e.stack.Over(cgo.Tensor{})(x, batch) }, indices...)
}

const stackedScript = `
def encode(self, ` + encodeArguments + `
    states = self.run(self.embed(words, traits), torch.empty(0))
    summary = states.mean(0)
    return states, torch.stack([summary, torch.zeros_like(summary)])[None], self.embedding.weight
`

func (e stacked) Script() string { return embedScript + e.stack.Script() + stackedScript }
