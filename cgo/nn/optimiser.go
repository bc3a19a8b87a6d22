package nn

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"mathtree/cgo"
)

// A Method says how gradients become updates. Without Muon it is Adam with L2 weight decay.
type Method struct {
	// BaseRate is the learning rate at which Muon and the pretrained weights have their own. They follow it in proportion.
	BaseRate    float64
	WeightDecay float64
	ClipNorm    float64 // 0 for no clipping
	Muon        *Muon
}

// Muon updates the hidden matrices, and leaves the other weights to AdamW. The matrices and the lookup tables have
// rates of their own.
type Muon struct {
	MatrixRate, LookupRate float64
	BlockRows              int
}

// An Optimiser holds device memory until Free. A step reads nothing back from the device.
type Optimiser struct {
	method    Method
	trained   []cgo.Tensor
	groups    []*group
	state     Weights
	nonFinite cgo.Tensor
}

// A group is the weights that one update serves. Hidden ones are Muon's matrices, and Output ones take the plain rate.
type group struct {
	Training
	weights, means, squares []cgo.Tensor
}

// NewOptimiser starts with zero moments. A weight that is not among the declared is hidden, and has the full rate.
func NewOptimiser(s *cgo.Scope, weights Weights, declared map[string]Training, method Method) *Optimiser {
	o := &Optimiser{method: method, state: Weights{}, nonFinite: s.Zeros().Keep()}
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		training, found := declared[name]
		if !found {
			training.Rate = 1
		}
		if !training.Frozen() {
			o.add(s, name, weights[name], training)
		}
	}
	// Only Adam looks at the loss, so it must raise the flag before the matrices move.
	slices.SortStableFunc(o.groups, func(a, b *group) int { return cmp.Compare(b.Role, a.Role) })
	return o
}

func (o *Optimiser) add(s *cgo.Scope, name string, weight cgo.Tensor, training Training) {
	if o.method.Muon == nil || training.Pretrained || training.Role == Hidden && len(weight.Shape()) != 2 {
		training.Role = Output
	}
	i := slices.IndexFunc(o.groups, func(g *group) bool { return g.Training == training })
	if i < 0 {
		i, o.groups = len(o.groups), append(o.groups, &group{Training: training})
	}
	g := o.groups[i]
	moment := func(kind string) cgo.Tensor {
		o.state[kind+name] = s.Zeros(weight.Shape()...).Keep()
		return o.state[kind+name]
	}
	o.trained, g.weights = append(o.trained, weight), append(g.weights, weight)
	if g.Role == Hidden {
		g.means = append(g.means, moment("muon.momentum."))
	} else {
		g.means, g.squares = append(g.means, moment("adam.mean.")), append(g.squares, moment("adam.square."))
	}
}

// Minimise takes the step-th step, counted from 1, down the gradient of loss.
func (o *Optimiser) Minimise(loss cgo.Tensor, step int, learningRate float64) {
	loss.Backward()
	if o.method.ClipNorm > 0 || len(o.groups) > 1 { // one bad gradient must stop every group's update
		cgo.ClipGradients(o.trained, cmp.Or(o.method.ClipNorm, math.Inf(1)), o.nonFinite)
	}
	muon, base, decay := o.method.Muon, o.method.BaseRate, o.method.WeightDecay
	for _, g := range o.groups {
		rate := g.Rate * learningRate
		switch {
		case g.Role == Hidden:
			cgo.MuonUpdate{
				Weights: g.weights, Momenta: g.means, BlockRows: muon.BlockRows,
				LearningRate: rate / base * muon.MatrixRate, WeightDecay: decay, NonFinite: o.nonFinite.In(loss.Scope()),
			}.Apply()
			continue
		case g.Role == Lookup:
			rate = rate / base * muon.LookupRate
		case g.Pretrained:
			rate /= base
		}
		cgo.AdamUpdate{
			Weights: g.weights, Means: g.means, Squares: g.squares, NonFinite: o.nonFinite,
			Step: step, LearningRate: rate, WeightDecay: decay, Decoupled: g.Pretrained || muon != nil,
		}.Apply(loss)
	}
}

// Diverged reports whether a loss or gradient was ever not finite. That step and all later ones changed nothing.
// It waits for the device.
func (o *Optimiser) Diverged(s *cgo.Scope) bool { return o.nonFinite.In(s).Floats()[0] != 0 }

// State is the moments by their names in a checkpoint.
func (o *Optimiser) State() Weights { return o.state }

// Free releases the state.
func (o *Optimiser) Free() {
	o.state.Free()
	o.nonFinite.Free()
}
