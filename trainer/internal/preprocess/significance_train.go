package preprocess

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset"
)

const (
	batchSize    = 64
	learningRate = 5e-3 // falls linearly to zero
	weightDecay  = 1e-5
)

// Train fits the classifier's part of a model's weights to examples with targets. When ctx ends it returns its cause.
func (c *Classifier) Train(ctx context.Context, device *cgo.Device, weights nn.Weights, examples []dataset.Example, random *rand.Rand) error {
	own := nn.Weights{}
	for name, weight := range weights {
		if strings.HasPrefix(name, ClassifierName+".") {
			weight.RequireGradient()
			own[name] = weight
		}
	}
	var adam *nn.Optimiser
	if err := cgo.Run(device, func(s *cgo.Scope) {
		adam = nn.NewOptimiser(s, own, nil, nn.Method{WeightDecay: weightDecay})
	}); err != nil {
		return err
	}
	defer adam.Free()

	examples = slices.DeleteFunc(slices.Clone(examples), func(e dataset.Example) bool { return !hasNumbers(e) })
	step, steps := 0, c.config.Epochs*((len(examples)+batchSize-1)/batchSize)
	for range c.config.Epochs {
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for batch := range slices.Chunk(examples, batchSize) {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			rate := learningRate * float64(steps-step) / float64(steps)
			step++
			if err := cgo.Train(device, func(s *cgo.Scope) {
				s.Seed(random.Uint64())
				adam.Minimise(c.loss(s, batch), step, rate)
			}); err != nil {
				return err
			}
		}
	}
	return cgo.Run(device, func(s *cgo.Scope) {
		if adam.Diverged(s) {
			cgo.Fail(errors.New("the classifier of numbers diverged; try another train.seed"))
		}
	})
}

// loss is the cross entropy, as a mean over the batch's numbers.
func (c *Classifier) loss(s *cgo.Scope, batch []dataset.Example) cgo.Tensor {
	var labels cgo.Index
	for _, example := range batch {
		for _, used := range UsedNumbers(example, c.firstSlot) {
			if used {
				labels.Add(1)
			} else {
				labels.Add(0)
			}
		}
	}
	return c.scores(s, batch, &labels).LogSoftmax().CrossEntropy(labels.Tensor)
}
