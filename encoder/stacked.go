package encoder

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
)

// Transformer is the [encoder.transformer] table.
type Transformer struct{ layers.Attention }

// Of is the encoder whose width, layers and dropout the recurrent encoder's keys give.
func (t Transformer) Of(c Config) Kind {
	return stacked{config: c, declare: func(b nn.Builder, s layers.Sizes) *layers.Stack { return layers.NewTransformers(b, t.Attention, s) }}
}

// ConvS2S is the [encoder.convs2s] table.
type ConvS2S struct{ layers.Convolution }

// Of is as for a [Transformer].
func (v ConvS2S) Of(c Config) Kind {
	return stacked{config: c, declare: func(b nn.Builder, s layers.Sizes) *layers.Stack { return layers.NewConvolutions(b, v.Convolution, s) }}
}

type stacked struct {
	config  Config
	declare func(nn.Builder, layers.Sizes) *layers.Stack

	words Words
	stack *layers.Stack
}

func (e stacked) New(b nn.Builder, sizes Sizes) Reader {
	e.words, e.stack = NewWords(b, sizes), e.declare(b, layers.Sizes{
		Embedding: sizes.Embedding, Width: e.Width(), Layers: e.config.Layers,
		EmbeddingDropout: e.config.EmbeddingDropout, LayerDropout: e.config.LayerDropout,
	})
	return e
}

func (e stacked) Width() int { return e.config.Width() }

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
