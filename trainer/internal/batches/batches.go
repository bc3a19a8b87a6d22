// Package batches readies a run: it makes the learner for a data set, and cuts that into the batches of its steps.
package batches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"mathtree/dataset"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
)

// A Corpus is a data set made ready for training.
type Corpus struct {
	Valid, Test []dataset.Problem
	Examples    []dataset.Example // the training problems whose tree the model can write
	Skipped     []error           // why each of the others is left out

	viewer   preprocess.Viewer
	problems []dataset.Problem // of Examples; they are large, so only a reviser has them kept
	valid    []dataset.Example // those of Valid that the model can write
	keys     config.Config     // with the warm-up as it is shortened for this run
}

// newCorpus encodes the training part.
func newCorpus(keys config.Config, splits *dataset.Splits, basis preprocess.Fitted) (*Corpus, error) {
	c := &Corpus{Valid: basis.Admit(splits.Valid), Test: basis.Admit(splits.Test), keys: keys}
	c.viewer = preprocess.NewViewer(keys.Preprocess, basis)
	for _, problem := range basis.Reread(splits.Train) {
		if example, err := c.viewer.Encode(problem); err != nil {
			c.Skipped = append(c.Skipped, err)
		} else {
			c.Examples, c.problems = append(c.Examples, example), append(c.problems, problem)
		}
	}
	if len(c.Examples) == 0 {
		reason := cmp.Or(append(c.Skipped, errors.New("that part is empty"))...)
		return nil, fmt.Errorf("no problem of the training part has an equation that the model can write: %w", reason)
	}
	return c, nil
}

// ValidLoss is the loss on the validation part after a step, or nil if there is none.
func (c *Corpus) ValidLoss(ctx context.Context, m *model.Model, step int) (*float64, error) {
	return m.MeanLoss(ctx, c.valid, c.keys.Train.BatchSize, c.Step(step))
}

// Each use of train.seed draws from a stream of its own. So no random state needs saving but the position.
const (
	orderStream = iota + 1
	dropoutStream
	Word2VecStream
	SignificanceStream
	wordDropoutStream
	revisionStream
)

// Random is the numbers of one use of a stream.
func Random(seed, stream, number int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(seed), uint64(stream)<<56|uint64(number)))
}

// Batches shuffles the examples for an epoch counted from 0, and cuts them up.
func (c *Corpus) Batches(epoch int) [][]dataset.Example { return c.Revised(epoch, nil) }

// Revised is Batches with each example's candidates in its place.
func (c *Corpus) Revised(epoch int, candidates Candidates) (batches [][]dataset.Example) {
	train := c.keys.Train
	if !c.keys.Learns() {
		return nil
	}
	examples, places := slices.Clone(c.Examples), make([]int, len(c.Examples))
	drops, order := Random(train.Seed, wordDropoutStream, epoch), Random(train.Seed, orderStream, epoch)
	for i := range places {
		if places[i] = i; train.WordDropout > 0 {
			examples[i] = preprocess.DropWords(examples[i], train.WordDropout, drops)
		}
	}
	shuffle(order, places)
	if train.Bucketing {
		for pool := range slices.Chunk(places, batchesInPool*train.StepSize()) {
			slices.SortStableFunc(pool, func(a, b int) int { return len(examples[a].Words) - len(examples[b].Words) })
		}
	}
	for chosen := range slices.Chunk(places, train.StepSize()) {
		var batch []dataset.Example
		for _, i := range chosen {
			if candidates == nil {
				batch = append(batch, examples[i])
				continue
			}
			for _, candidate := range candidates[i] {
				if candidate.Weight > 0 {
					batch = append(batch, c.viewer.Teaching(examples[i], candidate))
				}
			}
		}
		batches = append(batches, batch)
	}
	if train.Bucketing {
		shuffle(order, batches)
	}
	return batches
}

func shuffle[T any](random *rand.Rand, all []T) {
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
}

// Bucketing sorts by length only within pools, so that a problem still meets other neighbours in each epoch.
const batchesInPool = 32

// Plans returns a function that gives the plan of each batch in turn, and starts on the one after it.
// So many steps were taken before these.
func (c *Corpus) Plans(learner *model.Learner, batches [][]dataset.Example, taken int) func() model.Planned {
	var ahead model.Planned
	next := func() (current model.Planned) {
		if current, taken = ahead, taken+1; len(batches) > 0 {
			ahead, batches = learner.Plan(batches[0], c.Step(taken)), batches[1:]
		}
		return current
	}
	next()
	return next
}

func (c *Corpus) stepsInEpoch() int { return (len(c.Examples)-1)/c.keys.Train.StepSize() + 1 }

// Step is the update with a number, counted from 1.
func (c *Corpus) Step(number int) model.Step {
	train := c.keys.Train
	return model.Step{
		Number: number, Epoch: (number-1)/c.stepsInEpoch() + 1,
		LearningRate: train.RateAt(number, train.Epochs, c.stepsInEpoch()),
		Seed:         Random(train.Seed, dropoutStream, number).Uint64(),
	}
}
