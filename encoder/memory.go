package encoder

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
)

// Memory is what a decoder reads of a batch. It holds no padding.
type Memory struct {
	Embeddings cgo.Tensor // [vocabulary, embedding]; only an encoder that begins with [Words] gives them
	States     cgo.Tensor // [tokens, width]: the top layer's
	Rows       [][]int    // Rows[text][position] is that token's row of States

	summary func(states cgo.Tensor) cgo.Tensor
	final   func(layer int) nn.State // nil unless the encoder is recurrent
}

// Summary is a vector for each text: [texts, width]. The recurrent encoder gives its top layer's final states
// (GTS Eq. 4), a pretrained one what it makes of [CLS], and any other the mean of the text's states.
func (m Memory) Summary() cgo.Tensor { return m.summary(m.States) }

// settled is a summary that no later layer changes.
func settled(summary cgo.Tensor) func(cgo.Tensor) cgo.Tensor {
	return func(cgo.Tensor) cgo.Tensor { return summary }
}

// Final is where a layer's two directions ended: [texts, width] each. The top layer stands in for any above it.
// An encoder that is not recurrent gives its summary, and cells of zeros.
func (m Memory) Final(layer int) nn.State {
	if m.final != nil {
		return m.final(layer)
	}
	summary := m.Summary()
	return nn.State{H: summary, C: summary.Scope().Zeros(summary.Shape()...)}
}
