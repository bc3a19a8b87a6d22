package main

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/encoder"
	"mathtree/trainer"
)

// runningSum is an encoder that gives only states, so the tests of every model cover the summary that such a one gets.
type runningSum struct {
	words encoder.Words
	width int
}

func (runningSum) New(b nn.Builder, sizes encoder.Sizes) encoder.Reader {
	return runningSum{encoder.NewWords(b, sizes), sizes.Embedding}
}

func (r runningSum) Width() int { return r.width }

// Plan adds the words so far to each word. Without them all numbers would have one state, and tie in a search.
func (r runningSum) Plan(texts []encoder.Text) encoder.Plan {
	embedded, soFar, starts := r.words.Plan(texts), &cgo.Index{}, &cgo.Index{}
	for _, rows := range embedded.Rows {
		for position := range rows {
			starts.Add(soFar.Len())
			soFar.Add(rows[:position+1]...)
		}
	}
	return embedded.Then(func(x cgo.Tensor) cgo.Tensor {
		plantMistake(x.Scope())
		return x.BagSums(soFar.Tensor, starts.Tensor).Scale(0.2)
	}, soFar, starts)
}

func init() {
	if err := trainer.RegisterEncoder("running-sum", runningSum{}); err != nil {
		panic(err)
	}
}
