package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
)

// A part is a planned batch, whose loss is the mean of so many terms.
type part struct {
	terms int
	loss  func(*cgo.Scope) (whole cgo.Tensor, named []cgo.LossTerm)
}

// plan readies the loss of a model that learns, on a batch of which every example has a target.
func (m *Model) plan(batch []dataset.Example, step Step) part {
	problems := m.TrainingViews(batch)
	for i := range problems {
		problems[i].Epoch, problems[i].Step = step.Epoch, step.Number
	}
	reading := m.read(batch, problems)
	plan := m.decoder.(decoder.Trainable).Plan(reading.Rows, problems)
	return part{cmp.Or(plan.Terms, len(batch)), func(s *cgo.Scope) (cgo.Tensor, []cgo.LossTerm) {
		loss := plan.Loss(reading.Encode(s, plan.Indices...))
		named := s.TakeLosses()
		for _, term := range named {
			if term.Weight != 0 {
				loss = loss.Add(term.Value.Scale(term.Weight))
			}
		}
		return loss, named
	}}
}

// Loss plans a batch as that of the first step, and runs it.
func (m *Model) Loss(s *cgo.Scope, batch []dataset.Example) cgo.Tensor {
	loss, _ := m.plan(batch, Step{Number: 1, Epoch: 1}).loss(s)
	return loss
}

// Writable is the test of whether a target lies within what the training part taught the decoder to write.
func (m *Model) Writable() func(dataset.Example) bool {
	keeper, keeps := m.config.Decoder.chosen().(decoder.Keeper)
	known := map[string]bool{}
	for _, kept := range m.Kept {
		known[fmt.Sprint(kept.Template)] = true
	}
	unknown := func(kept decoder.Kept) bool { return !known[fmt.Sprint(kept.Template)] }
	return func(example dataset.Example) bool {
		view := m.TrainingViews([]dataset.Example{example})
		return len(view[0].Numbers) <= m.Slots && (!keeps || !slices.ContainsFunc(keeper.Keep(view), unknown))
	}
}

// MeanLoss is the loss, without dropout, of some writable examples. It is nil unless it is finite.
func (m *Model) MeanLoss(ctx context.Context, examples []dataset.Example, batchSize int, step Step) (*float64, error) {
	var sum, terms float64
	for batch := range slices.Chunk(examples, batchSize) {
		err := cgo.Run(m.Device, func(s *cgo.Scope) {
			part := m.plan(batch, step)
			loss, _ := part.loss(s)
			sum, terms = sum+float64(loss.Floats()[0])*float64(part.terms), terms+float64(part.terms)
		})
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
	}
	if mean := sum / terms; isFinite(mean) {
		return &mean, nil
	}
	return nil, nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
