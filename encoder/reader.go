// Package encoder turns the words of a batch of texts into vectors, one state a token.
//
// [Reader] says what every encoder must do. [Config] makes the recurrent one, which encoder.name calls "rnn".
// [Transformer] and [ConvS2S] learn from scratch too, and [Pretrained] runs a BERT or a RoBERTa.
// [Graph] is Graph2Tree's layer, which goes on top of any.
package encoder

import (
	"fmt"
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/script"
)

// A Text is what an encoder knows of a problem. It has at least one token, and no encoder may change it.
type Text struct {
	Tokens  []string  // as the problem spells them
	Words   []int     // the id of each token
	Traits  [][]int   // further ids for each token, if the preprocessing adds any
	Numbers []int     // the positions of the numbers that the decoder may use
	Values  []float64 // of those numbers
}

// Sizes are what the config and the training part impose.
type Sizes struct {
	Words     int // how many ids there are, those of traits included
	Embedding int // the value of encoder.embedding

	Shared Config  // the keys that stand directly in [encoder], for one that takes its width, depth or dropout from them
	Source *Source // of a pretrained encoder
}

// A Kind is an encoder's own table under [encoder].
type Kind interface {
	// New declares the encoder's weights.
	New(nn.Builder, Sizes) Reader
}

// A Reader is an encoder with its weights.
type Reader interface {
	// Width is that of a state.
	Width() int
	// Plan lays out a batch. It touches no tensor and changes nothing, since it runs while the step before it does.
	Plan([]Text) Plan
}

// A Scripted is a Reader that can run in Python.
type Scripted interface {
	Reader
	// Script is TorchScript for one text. Its encode(words, traits=None) returns the memory: the states, the finals as
	// [layers, H and C, width], and the embeddings. If it also defines encode_all, which takes and returns lists of
	// those, that is called instead.
	Script() string
}

// A Composite is like a [Scripted], but its script has parts and tables of its own, as a pretrained encoder's does.
type Composite interface{ Script() script.Script }

// A Caching is a Reader that keeps tensors beside its weights.
type Caching interface {
	// Free is called when the model is freed.
	Free()
}

// A Plan is the reading of a batch, ready to run. [NewPlan] makes one.
type Plan struct {
	Rows    [][]int      // as in [Memory]
	Indices []*cgo.Index // to upload before Run is called
	Run     func(*cgo.Scope) Memory
}

// NewPlan is for an encoder that puts each token's state at rows[text][position] of what states returns. The indices
// are uploaded before states is called, which itself neither uploads nor reads back.
func NewPlan(rows [][]int, states func(*cgo.Scope) cgo.Tensor, indices ...*cgo.Index) Plan {
	texts := new(cgo.Padded(rows))
	return Plan{rows, append(slices.Clip(indices), &texts.Index), func(s *cgo.Scope) Memory {
		return Memory{States: states(s), Rows: rows, summary: func(states cgo.Tensor) cgo.Tensor { // the mean
			evenly := s.Zeros(len(rows), 1).DotScores(s.Zeros(states.Shape()[0], 1), texts.Matrix()).Softmax()
			return evenly.WeightedRows(states, texts.Matrix())
		}}
	}}
}

// Then adds a layer that makes new states in the same rows, and the indices that it needs. The summary and final states
// of a recurrent encoder stay its own, so a layer over one must keep the width.
func (p Plan) Then(layer func(states cgo.Tensor) cgo.Tensor, indices ...*cgo.Index) Plan {
	return Plan{p.Rows, slices.Concat(p.Indices, indices), func(s *cgo.Scope) Memory {
		memory := p.Run(s)
		rows := memory.States.Shape()[0]
		if memory.States = layer(memory.States); memory.States.Shape()[0] != rows {
			cgo.Fail(fmt.Errorf("an encoder's layer turned %d rows into the shape %v; keep one row a token", rows, memory.States.Shape()))
		}
		return memory
	}}
}

// Encode runs the plan. It uploads once, and takes any further indices along.
func (p Plan) Encode(s *cgo.Scope, along ...*cgo.Index) Memory {
	s.Upload(slices.Concat(p.Indices, along)...)
	return p.Run(s)
}
