// Package nn holds named weights, the layers made of them, and the optimiser.
package nn

import (
	"fmt"
	"math"

	"mathtree/cgo"
)

// Weights are kept tensors by their names in a checkpoint.
type Weights map[string]cgo.Tensor

// Free releases them all.
func (w Weights) Free() {
	for _, weight := range w {
		weight.Free()
	}
}

// A Builder declares weights under a name prefix. It lasts only as long as its scope; the weights outlive it.
type Builder struct {
	scope   *cgo.Scope
	weights Weights
	prefix  string
	admit   func(values int, frozen bool) error

	training Training
	declared map[string]Training
}

// NewBuilder returns a builder that adds to weights.
func NewBuilder(s *cgo.Scope, weights Weights) Builder {
	return Builder{
		scope: s, weights: weights, admit: func(int, bool) error { return nil },
		training: Training{Rate: 1}, declared: map[string]Training{},
	}
}

// Admitting returns a builder that asks before it draws each weight. A refusal ends the scope.
func (b Builder) Admitting(admit func(values int, frozen bool) error) Builder {
	b.admit = admit
	return b
}

// Under returns a builder for the names that begin with name and a dot.
func (b Builder) Under(name string) Builder {
	b.prefix += name + "."
	return b
}

// Uniform declares a weight drawn from U(±1/√fanIn), as PyTorch does for affine maps and RNNs.
func (b Builder) Uniform(name string, fanIn int, shape ...int) cgo.Tensor {
	return b.declare(name, shape, func() cgo.Tensor { return b.scope.Uniform(1/math.Sqrt(float64(fanIn)), shape...) })
}

// Normal declares a weight drawn from N(0, 1), as PyTorch does for embeddings.
func (b Builder) Normal(name string, shape ...int) cgo.Tensor {
	return b.declare(name, shape, func() cgo.Tensor { return b.scope.Normal(shape...) })
}

// Filled declares a weight whose values all start alike.
func (b Builder) Filled(name string, value float32, shape ...int) cgo.Tensor {
	return b.declare(name, shape, func() cgo.Tensor { return b.scope.Zeros(shape...).AddNumber(float64(value)) })
}

func (b Builder) declare(name string, shape []int, draw func() cgo.Tensor) cgo.Tensor {
	values := 1
	for _, size := range shape {
		values *= size
	}
	if err := b.admit(values, b.training.Frozen()); err != nil {
		cgo.Fail(err)
	}
	name = b.prefix + name
	if _, taken := b.weights[name]; taken {
		panic(fmt.Errorf("weight %s is declared twice", name))
	}
	if b.training.Pretrained {
		draw = func() cgo.Tensor { return b.scope.Zeros(shape...) }
	}
	initial := draw()
	if !b.training.Frozen() {
		initial.RequireGradient()
	}
	b.weights[name], b.declared[name] = initial.Keep(), b.training
	return b.weights[name]
}
