package graph

import (
	"slices"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/encoder"
)

// An Objective turns log-probabilities into a loss. The zero one is the cross entropy.
type Objective struct {
	// Smoothing is the share of each step's target that is spread evenly over the outputs that it is offered.
	Smoothing float64
	// Loss, if it is set, gives the loss of each step in place of that: [steps, 1].
	Loss func(Scored) cgo.Tensor

	batch *Batch
}

// Scored is the steps of a batch's targets, in no fixed order.
type Scored struct {
	LogProbabilities cgo.Tensor // [steps, outputs]; −∞ for an output that a step is not offered
	Right            cgo.Tensor // [steps, 1]: that of the likeliest right output
	Problems         cgo.Tensor // [steps]: each one's place in the batch
	*Batch                      // that scored them; nil for a model that uses no graph
}

// A Target is the outputs that are right at one step of a problem.
type Target struct {
	Outputs []int
	Problem int
}

// Plan is the mean over the targets of their losses, each times its problem's weight. score gives the
// log-probabilities, with a row for each target, once the indices are uploaded.
func (o Objective) Plan(problems []decoder.Problem, targets []Target, indices []*cgo.Index,
	score func(encoder.Memory) cgo.Tensor,
) decoder.Plan {
	right, owners, weights := &cgo.Table{}, &cgo.Index{}, make([]float64, len(targets))
	for _, t := range targets {
		right.Width = max(right.Width, len(t.Outputs))
	}
	for row, t := range targets {
		for i := range right.Width {
			right.Add(t.Outputs[i%len(t.Outputs)]) // copies cannot change which is likeliest
		}
		owners.Add(t.Problem)
		weights[row] = problems[t.Problem].Weight
	}
	even, shares := !slices.ContainsFunc(weights, func(w float64) bool { return w != 1 }), cgo.Floats(weights)
	plan := decoder.Plan{Indices: append(indices, &right.Index, owners, shares), Terms: len(targets)}
	plan.Loss = func(memory encoder.Memory) cgo.Tensor {
		all := score(memory)
		if even && right.Width == 1 && o.Smoothing == 0 && o.Loss == nil {
			return all.CrossEntropy(right.Tensor)
		}
		terms, _ := all.Columns(right.Matrix()).Max()
		sign := -1.0
		if o.Loss != nil {
			terms, sign = o.Loss(Scored{all, terms, owners.Tensor, o.batch}), 1
		} else if o.Smoothing > 0 {
			terms = terms.Scale(1 - o.Smoothing).Add(all.FiniteMeans().Scale(o.Smoothing))
		}
		if terms = terms.View(len(targets)); !even {
			terms = terms.Mul(shares.Tensor)
		}
		return terms.Sum(0).Scale(sign / float64(len(targets)))
	}
	return plan
}
