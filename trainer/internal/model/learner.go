package model

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset"
)

// ErrDiverged means that a step met a loss or gradient that was not finite, and made no update.
var ErrDiverged = errors.New("the loss or a gradient is not finite, so no update was made; " +
	"try a lower train.learning_rate, and under Muon lower rates in train.muon, in a new folder")

// A Learner trains a model. Its steps never wait for the device: their losses add up there until read.
type Learner struct {
	*Model
	optimiser *nn.Optimiser
	sums      nn.Weights // of the whole loss, and of its named terms
	parts     int        // in which a step's problems go through the model
}

const wholeLoss = "" // which no term is named

// NewLearner starts an optimiser for m, and takes over the freeing of m.
func NewLearner(m *Model, config Optimisation) (*Learner, error) {
	l := &Learner{Model: m, sums: nn.Weights{}, parts: max(config.Accumulate, 1)}
	if err := cgo.Run(m.Device, func(s *cgo.Scope) {
		l.optimiser = nn.NewOptimiser(s, m.Weights, m.training, config.method())
		l.sum(s, wholeLoss)
	}); err != nil {
		m.Free()
		return nil, withAdvice(err, smallerModel)
	}
	return l, nil
}

// Free releases the model and the optimiser.
func (l *Learner) Free() {
	l.Model.Free()
	l.optimiser.Free()
	l.sums.Free()
}

// Parameters counts the numbers that training changes.
func (l *Learner) Parameters() (count int) {
	for name, weight := range l.Weights {
		if !l.training[name].Frozen() {
			size := 1
			for _, length := range weight.Shape() {
				size *= length
			}
			count += size
		}
	}
	return count
}

// A Step is one update.
type Step struct {
	Number       int // from 1
	Epoch        int // from 1
	LearningRate float64
	Seed         uint64 // of its dropout masks
}

// A Planned is a step's problems, which are being planned or have been. It serves one step.
type Planned struct {
	step  Step
	size  int                    // of a part
	parts func() ([]part, error) // whose gradients add up; it waits for the planning
}

// Plan starts planning a step on a goroutine of its own, so another can run meanwhile.
func (l *Learner) Plan(problems []dataset.Example, step Step) Planned {
	size := max((len(problems)+l.parts-1)/l.parts, 1)
	parts := sync.OnceValues(func() (parts []part, err error) {
		err = cgo.Try(func() {
			for batch := range slices.Chunk(problems, size) {
				parts = append(parts, l.plan(batch, step))
			}
		})
		return parts, err
	})
	go parts() //nolint:errcheck // the step gets it
	return Planned{step, size, parts}
}

// Learn takes one step on a batch.
func (l *Learner) Learn(batch Planned) error {
	return l.explain(batch, cgo.Train(l.Device, func(s *cgo.Scope) { l.learn(s, batch) }))
}

// Count is Learn by the operations that CUDA would use, and counts them.
func (l *Learner) Count(batch Planned) (cost cgo.Cost, err error) {
	err = cgo.Train(l.Device, func(s *cgo.Scope) { cost = s.Count(func() { l.learn(s, batch) }) })
	return cost, l.explain(batch, err)
}

// learn weighs each part's loss by its share of the terms, so that they add up to the loss of one large batch.
func (l *Learner) learn(s *cgo.Scope, batch Planned) {
	s.Seed(batch.step.Seed)
	parts, err := batch.parts()
	if err != nil {
		cgo.Fail(err)
	}
	terms := 0
	for _, part := range parts {
		terms += part.terms
	}
	for i, part := range parts {
		sweep := s.Sweeper()
		share := float64(part.terms) / float64(terms)
		loss, named := part.loss(s)
		if len(parts) > 1 {
			loss = loss.Scale(share)
		}
		for _, term := range named {
			l.sum(s, term.Name).Assign(term.Value.Scale(share).Add(l.sum(s, term.Name)))
		}
		sweep(loss)
		if i < len(parts)-1 {
			loss.Backward()
		} else {
			l.optimiser.Minimise(loss, batch.step.Number, batch.step.LearningRate)
		}
		l.sums[wholeLoss].Assign(loss.Add(l.sums[wholeLoss]))
	}
}

func (l *Learner) explain(batch Planned, err error) error {
	if err == nil || cgo.OutOfMemory(err) {
		advice := "lower train.batch_size, in a new folder (train.accumulate can make up for it)"
		if l.Pretrained != nil && l.config.Encoder.Pretrained.TunedLayers >= 0 {
			advice = "lower encoder.pretrained.cache_megabytes and resume, or " + advice
		}
		return withAdvice(err, "step %d ran out of memory on a batch of %d; %s", batch.step.Number, batch.size, advice)
	}
	return fmt.Errorf("step %d, on a batch of %d: %w", batch.step.Number, batch.size, err)
}

// Sums are the losses of some steps, added up.
type Sums struct {
	Loss  float32            `json:"loss_sum"`
	Terms map[string]float32 `json:"term_sums,omitempty"` // by name, and without their weights
}

func (l *Learner) sum(s *cgo.Scope, name string) cgo.Tensor {
	if _, met := l.sums[name]; !met {
		l.sums[name] = s.Zeros().Keep()
	}
	return l.sums[name]
}

// LossSum waits for the steps so far, and returns the sums of their losses or [ErrDiverged].
func (l *Learner) LossSum() (sums Sums, err error) {
	err = cgo.Run(l.Device, func(s *cgo.Scope) {
		if l.optimiser.Diverged(s) {
			cgo.Fail(ErrDiverged)
		}
		sums.Terms = map[string]float32{}
		for name, sum := range l.sums {
			if sums.Terms[name] = sum.In(s).Floats()[0]; !isFinite(float64(sums.Terms[name])) {
				cgo.Fail(fmt.Errorf("the loss term %q is not finite", name))
			}
		}
		sums.Loss = sums.Terms[wholeLoss]
		delete(sums.Terms, wholeLoss)
	})
	return sums, err
}

// SetLossSum restarts the sums from some values.
func (l *Learner) SetLossSum(sums Sums) error {
	l.sums.Free()
	clear(l.sums)
	return cgo.Run(l.Device, func(s *cgo.Scope) {
		l.sum(s, wholeLoss).Assign(s.Floats([]float32{sums.Loss}))
		for name, sum := range sums.Terms {
			l.sum(s, name).Assign(s.Floats([]float32{sum}))
		}
	})
}

// OptimiserState is the optimiser's tensors by their names in a checkpoint.
func (l *Learner) OptimiserState() map[string]cgo.Tensor { return l.optimiser.State() }
