package cgo

// #include "mathtree.h"
import "C"

import "errors"

// An AdamUpdate is one step of Adam with weight decay, at PyTorch's default betas and epsilon.
type AdamUpdate struct {
	Weights, Means, Squares   []Tensor
	Step                      int // from 1
	LearningRate, WeightDecay float64
	Decoupled                 bool // makes it AdamW, whose decay shrinks the weights directly; otherwise the decay is L2
	// NonFinite is a scalar that becomes 1 when the loss or a gradient is not finite. From then on nothing is updated.
	NonFinite Tensor
}

// Apply updates the weights from their gradients, and clears those. The decay reaches a weight without a gradient too.
func (u AdamUpdate) Apply(loss Tensor) {
	if len(u.Means) != len(u.Weights) || len(u.Squares) != len(u.Weights) {
		panic(errors.New("every weight needs both of Adam's moments"))
	}
	step := C.MTAdamStep{
		step: C.int64_t(u.Step), learning_rate: C.double(u.LearningRate), weight_decay: C.double(u.WeightDecay),
		beta1: 0.9, beta2: 0.999, epsilon: 1e-8, decoupled: C.bool(u.Decoupled),
	}
	check(C.mt_adam(cTensors(u.Weights), cTensors(u.Means), cTensors(u.Squares), C.int(len(u.Weights)),
		loss.c(), u.NonFinite.c(), step))
}

// A MuonUpdate is one step of Muon on matrices, with a Nesterov momentum of 0.95 and decoupled weight decay.
type MuonUpdate struct {
	Weights, Momenta          []Tensor
	BlockRows                 int // the most rows that are orthogonalised together
	LearningRate, WeightDecay float64
	NonFinite                 Tensor // as in [AdamUpdate], and in the scope whose route the update takes
}

// Apply updates the weights from their gradients, and clears those.
func (u MuonUpdate) Apply() {
	if len(u.Momenta) != len(u.Weights) {
		panic(errors.New("every weight needs its momentum"))
	}
	step := C.MTMuonStep{
		block_rows: C.int64_t(u.BlockRows), momentum: 0.95,
		learning_rate: C.double(u.LearningRate), weight_decay: C.double(u.WeightDecay),
	}
	check(C.mt_muon(cTensors(u.Weights), cTensors(u.Momenta), C.int(len(u.Weights)), u.NonFinite.c(), step, u.NonFinite.Scope().route))
}

// ClipGradients scales the weights' gradients down, all alike, until their joint length is at most maxNorm.
// If that length is not finite it raises the flag of [AdamUpdate].
func ClipGradients(weights []Tensor, maxNorm float64, nonFinite Tensor) {
	check(C.mt_clip_gradients(cTensors(weights), C.int(len(weights)), C.double(maxNorm), nonFinite.c()))
}
