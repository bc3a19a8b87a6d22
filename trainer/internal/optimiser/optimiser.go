// Package optimiser updates a model's weights from their gradients, by Adam or by Muon, on a schedule.
package optimiser

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/cgo/nn"
)

// An Optimiser holds device memory until Free. A step reads nothing back from the device.
type Optimiser struct {
	config    Config
	all       []cgo.Tensor
	state     nn.Weights
	nonFinite cgo.Tensor

	// Under "adam" every weight is among the rest.
	matrices         cgo.MuonUpdate
	embeddings, rest cgo.AdamUpdate
}

// New returns an optimiser for weights, with zero moments.
func New(s *cgo.Scope, weights nn.Weights, config Config) *Optimiser {
	o := &Optimiser{config: config, state: nn.Weights{}, nonFinite: s.Zeros().Keep()}
	o.rest = cgo.AdamUpdate{WeightDecay: config.WeightDecay, NonFinite: o.nonFinite}
	o.embeddings = o.rest
	o.matrices = cgo.MuonUpdate{BlockRows: config.Muon.BlockRows, WeightDecay: config.WeightDecay, NonFinite: o.nonFinite}
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		weight := weights[name]
		o.all = append(o.all, weight)
		moment := func(kind string) cgo.Tensor {
			o.state[kind+name] = s.Zeros(weight.Shape()...).Keep()
			return o.state[kind+name]
		}
		adam := &o.rest
		if o.usesMuon() && IsEmbedding(name) {
			adam = &o.embeddings
		} else if o.usesMuon() && len(weight.Shape()) == 2 && !isOutput(name) {
			o.matrices.Weights = append(o.matrices.Weights, weight)
			o.matrices.Momenta = append(o.matrices.Momenta, moment("muon.momentum."))
			continue
		}
		adam.Weights = append(adam.Weights, weight)
		adam.Means, adam.Squares = append(adam.Means, moment("adam.mean.")), append(adam.Squares, moment("adam.square."))
	}
	return o
}

func (o *Optimiser) usesMuon() bool { return o.config.Optimiser == "muon" }

// IsEmbedding reports whether a weight's rows are looked up, rather than multiplied by.
func IsEmbedding(name string) bool { return isLayer(name, "embedding", "operators", "constants") }

// An output layer has a row for each class, and orthogonalising would give a rare one the step of a common one.
func isOutput(name string) bool { return isLayer(name, "output", "operator_scores") }

func isLayer(name string, layers ...string) bool {
	return slices.ContainsFunc(layers, func(layer string) bool { return strings.HasSuffix(name, "."+layer+".weight") })
}

// Minimise takes the step-th step, counted from 1, down the gradient of loss. The rate is from [Config.RateAt].
func (o *Optimiser) Minimise(loss cgo.Tensor, step int, rate float64) {
	loss.Backward()
	if o.config.ClipNorm > 0 || o.usesMuon() { // one bad gradient must stop all three updates
		cgo.ClipGradients(o.all, cmp.Or(o.config.ClipNorm, math.Inf(1)), o.nonFinite)
	}
	o.rest.Step, o.rest.LearningRate = step, rate
	if !o.usesMuon() {
		o.rest.Apply(loss)
		return
	}
	schedule := rate / o.config.LearningRate
	o.embeddings.Step, o.embeddings.LearningRate = step, schedule*o.config.Muon.EmbeddingRate
	o.matrices.LearningRate = schedule * o.config.Muon.MatrixRate
	o.rest.ApplyDecoupled(loss)
	o.embeddings.ApplyDecoupled(loss)
	o.matrices.Apply()
}

// Diverged reports whether a loss or gradient was ever not finite. It waits for the device.
func (o *Optimiser) Diverged(s *cgo.Scope) bool { return o.nonFinite.In(s).Floats()[0] != 0 }

// State is the moments by their names in a checkpoint.
func (o *Optimiser) State() nn.Weights { return o.state }

// Free releases the state.
func (o *Optimiser) Free() {
	o.state.Free()
	o.nonFinite.Free()
}
