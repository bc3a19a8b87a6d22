// Package batches turns a data set into the batches and steps of a run.
package batches

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
)

// A Corpus is a data set made ready for training.
type Corpus struct {
	Valid, Test []dataset.Problem
	Examples    []dataset.Example // the training problems whose tree the model can write
	Skipped     []error           // why each of the others is left out
	Sources     []dataset.Source

	longestWarmup int // 0 for no limit

	// Only a run that starts from a checkpoint has these.
	Inherited    audit.Fingerprints // what that trained on
	LeaksUnknown error              // why that cannot be told
}

// New encodes the training part, and does not hold on to its problems.
func New(splits *dataset.Splits, basis preprocess.Fitted, keys preprocess.Config) (*Corpus, error) {
	c := &Corpus{Valid: basis.Admit(splits.Valid), Test: basis.Admit(splits.Test), Sources: splits.Sources}
	c.longestWarmup = basis.LongestWarmup
	viewer := preprocess.NewViewer(keys, basis)
	for _, problem := range basis.Reread(splits.Train) {
		if example, err := viewer.Encode(problem); err != nil {
			c.Skipped = append(c.Skipped, err)
		} else {
			c.Examples = append(c.Examples, example)
		}
	}
	if len(c.Examples) == 0 {
		reason := cmp.Or(append(c.Skipped, errors.New("that part is empty"))...)
		return nil, fmt.Errorf("no problem of the training part has an equation that the model can write: %w", reason)
	}
	return c, nil
}

// NewLearner is a model that is yet to be trained, and the corpus that it is to learn.
func NewLearner(device *cgo.Device, keys config.Config, splits *dataset.Splits, from preprocess.Fitted) (*model.Learner, *Corpus, error) {
	var err error
	if from.Pretrained, err = keys.Encoder.Source(from.Pretrained); err != nil {
		return nil, nil, err
	}
	from.PlainNumbers = true
	c, err := New(splits, from, keys.Preprocess)
	if err != nil {
		return nil, nil, err
	}
	basis := model.Survey(keys.Config, from, c.Examples)
	if from.Pretrained != nil && keys.IsPrivate() { // an export lists the tuned pieces, so they must spell no rare word
		basis.Pretrained = from.Pretrained.Survey([][]string{dataset.FrequentTokens(c.Examples, keys.Data.MinWordCount)})
		rare := 0.0
		for _, example := range c.Examples {
			rare += basis.Pretrained.UnknownShare(example.Tokens, example.Numbers)
		}
		basis.Pretrained.RareShare = rare / float64(len(c.Examples))
	}
	c.longestWarmup = model.LongestWarmup(keys.Train.Epochs * c.stepsInEpoch(keys.Train))
	basis.LongestWarmup = c.longestWarmup

	debug.FreeOSMemory() // what reading the data left behind, before the tensors come on top of it
	m, err := model.NewToTrain(device, keys.Config, basis, uint64(keys.Train.Seed))
	if err != nil {
		return nil, nil, err
	}
	debug.FreeOSMemory() // and what reading pretrained weights did
	if err := m.ScaleEmbeddings(keys.Train.EmbeddingScale); err != nil {
		m.Free()
		return nil, nil, err
	}
	learner, err := model.NewLearner(m, keys.Train.Optimisation)
	return learner, c, err
}

// Faults says what is wrong with each bad record of the held-out parts.
func (c *Corpus) Faults() (faults []error) {
	for _, problem := range slices.Concat(c.Valid, c.Test) {
		if fault := problem.ScoringFault(); fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults
}

// Each use of train.seed draws from a stream of its own. So no random state needs saving but the position.
const (
	orderStream = iota + 1
	dropoutStream
	Word2VecStream
	SignificanceStream
	wordDropoutStream
)

// Random is the numbers of one use of a stream.
func Random(seed, stream, number int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(seed), uint64(stream)<<56|uint64(number)))
}

// Batches shuffles the examples for an epoch counted from 0, and cuts them up.
func (c *Corpus) Batches(keys config.Config, epoch int) [][]dataset.Example {
	if !keys.Learns() {
		return nil
	}
	shuffled := slices.Clone(c.Examples)
	if share := keys.Train.WordDropout; share > 0 {
		drops := Random(keys.Train.Seed, wordDropoutStream, epoch)
		for i, example := range shuffled {
			shuffled[i] = preprocess.DropWords(example, share, drops)
		}
	}
	order := Random(keys.Train.Seed, orderStream, epoch)
	order.Shuffle(len(shuffled), func(i, j int) {
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	})
	if keys.Train.Bucketing {
		for pool := range slices.Chunk(shuffled, batchesInPool*keys.Train.StepSize()) {
			slices.SortStableFunc(pool, func(a, b dataset.Example) int { return len(a.Words) - len(b.Words) })
		}
	}
	batches := slices.Collect(slices.Chunk(shuffled, keys.Train.StepSize()))
	if keys.Train.Bucketing {
		order.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	}
	return batches
}

// Bucketing sorts by length only within pools, so that a problem still meets other neighbours in each epoch.
const batchesInPool = 32

// PlansOf returns a function that gives each batch in turn, and starts planning the one after it.
func PlansOf(learner *model.Learner, batches [][]dataset.Example) func() model.Planned {
	var ahead model.Planned
	next := func() (current model.Planned) {
		if current = ahead; len(batches) > 0 {
			ahead, batches = learner.Plan(batches[0]), batches[1:]
		}
		return current
	}
	next()
	return next
}

func (c *Corpus) stepsInEpoch(train config.Train) int {
	return (len(c.Examples) + train.StepSize() - 1) / train.StepSize()
}

// Step is the update with a number, counted from 1.
func (c *Corpus) Step(train config.Train, number int) model.Step {
	if c.longestWarmup > 0 {
		train.WarmupSteps = min(train.WarmupSteps, c.longestWarmup)
	}
	return model.Step{
		Number:       number,
		LearningRate: train.RateAt(number, train.Epochs, c.stepsInEpoch(train)),
		Seed:         Random(train.Seed, dropoutStream, number).Uint64(),
	}
}
