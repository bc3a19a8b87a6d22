package model

import (
	"math"

	"mathtree/cgo/nn"
)

// Optimisation is the keys of [train] that say how weights are updated.
type Optimisation struct {
	Optimiser    string  `toml:"optimiser" default:"adam" oneof:"adam,muon"`
	LearningRate float64 `toml:"learning_rate" default:"0.001" above:"0" max:"1e30"`
	HalveEvery   int     `toml:"halve_every" default:"20" min:"0"`
	WarmupSteps  int     `toml:"warmup_steps" default:"0" min:"0"`
	DecayShare   float64 `toml:"decay_share" default:"0" min:"0" max:"1"`
	WeightDecay  float64 `toml:"weight_decay" default:"1e-5" min:"0"`
	ClipNorm     float64 `toml:"clip_norm" default:"0" min:"0"`
	// Accumulate is how many batches add their gradients up for one step.
	Accumulate int  `toml:"accumulate" default:"1" min:"1" max:"100000"`
	Muon       Muon `toml:"muon"`
}

// Muon is the [train.muon] table. Its rates follow the schedule of train.learning_rate.
type Muon struct {
	MatrixRate    float64 `toml:"matrix_rate" default:"0.01" above:"0" max:"1e30"`
	EmbeddingRate float64 `toml:"embedding_rate" default:"0.02" above:"0" max:"1e30"`
	BlockRows     int     `toml:"block_rows" default:"128" min:"1" max:"1000000"`
}

// method is the update that the keys ask for.
func (c Optimisation) method() nn.Method {
	method := nn.Method{BaseRate: c.LearningRate, WeightDecay: c.WeightDecay, ClipNorm: c.ClipNorm}
	if m := c.Muon; c.Optimiser == "muon" {
		method.Muon = &nn.Muon{MatrixRate: m.MatrixRate, LookupRate: m.EmbeddingRate, BlockRows: m.BlockRows}
	}
	return method
}

// LongestWarmup is the limit on train.warmup_steps in a run of so many steps. Without it, a small set ends before it learns.
func LongestWarmup(steps int) int { return max(steps/3, 1) }

// RateAt is the learning rate of a step counted from 1, in a run of so many epochs and steps in each.
func (c Optimisation) RateAt(step, epochs, stepsInEpoch int) float64 {
	rate := c.LearningRate
	if c.HalveEvery > 0 {
		rate = math.Ldexp(rate, -(step-1)/max(stepsInEpoch, 1)/c.HalveEvery)
	}
	if step < c.WarmupSteps {
		rate *= float64(step) / float64(c.WarmupSteps)
	}
	if steps := epochs * stepsInEpoch; c.DecayShare > 0 && steps > 0 {
		rate *= min(1, float64(max(steps-step, 0)+1)/(c.DecayShare*float64(steps)))
	}
	return rate
}
