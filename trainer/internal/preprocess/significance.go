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
	"mathtree/encoder"
	"mathtree/internal/script"
)

// Significance is the [preprocess.significance] table.
type Significance struct {
	Enabled bool    `toml:"enabled" default:"false"`
	Hidden  int     `toml:"hidden" default:"128" min:"1" max:"8192"`
	Dropout float64 `toml:"dropout" default:"0.3" min:"0" below:"1"`
	Epochs  int     `toml:"epochs" default:"4" min:"1" max:"1000"`
}

// ClassifierName is where a classifier stands in a checkpoint.
const ClassifierName = "significance"

// A Classifier tells which numbers of a text its equation will use (Wang, Liu and Shi, 2017). It reads the text with
// a BiLSTM of its own, and judges each number by the state at its position.
type Classifier struct {
	Significance
	viewer  Viewer
	encoder encoder.Reader
	output  nn.Linear // to the scores of "unused" and "used"
}

// NewClassifier is nil if every number counts. Its weights are frozen, since only [Classifier.Train] fits them.
func (v Viewer) NewClassifier(b nn.Builder) *Classifier {
	keys := v.Preprocess.Significance
	if !keys.Enabled {
		return nil
	}
	b = b.Under(ClassifierName).Frozen()
	reader := encoder.Config{
		Cell: cgo.LSTM, Embedding: keys.Hidden, Hidden: keys.Hidden, Layers: 1, Directions: "joined",
		EmbeddingDropout: keys.Dropout,
	}.New(b.Under("encoder"), encoder.Sizes{Words: len(v.Vocabulary.Words)})
	return &Classifier{keys, v, reader, nn.NewLinear(b.Under("output"), reader.Width(), 2)}
}

// GoldSignificance says of each of an example's numbers whether its target uses it.
func (v Viewer) GoldSignificance(example dataset.Example) []bool {
	used := make([]bool, len(example.Numbers))
	for _, token := range slices.Concat(example.Target...) {
		if token >= v.FirstSlot() {
			used[token-v.FirstSlot()] = true
		}
	}
	return used
}

// scores has a row for each number of the batch, which must have one. It uploads the given indices too.
func (c *Classifier) scores(s *cgo.Scope, batch []dataset.Example, also ...*cgo.Index) cgo.Tensor {
	texts := make([]encoder.Text, len(batch))
	for i, example := range batch {
		texts[i].Words = example.Words
	}
	reading := c.encoder.Plan(texts)
	var rows cgo.Index
	for i, example := range batch {
		for _, position := range example.Numbers {
			rows.Add(reading.Rows[i][position])
		}
	}
	memory := reading.Encode(s, append(also, &rows)...)
	return c.output.Apply(memory.States.Rows(rows.Tensor).Dropout(c.Dropout))
}

// Predict judges each number of each example, without a look at its target. Where it would keep none, it keeps all.
func (c *Classifier) Predict(s *cgo.Scope, batch []dataset.Example) [][]bool {
	verdicts := make([][]bool, len(batch))
	if !slices.ContainsFunc(batch, hasNumbers) {
		return verdicts
	}
	scores := c.scores(s, batch).Floats()
	for i, example := range batch {
		for range example.Numbers {
			verdicts[i], scores = append(verdicts[i], scores[1] >= scores[0]), scores[2:]
		}
		if !slices.Contains(verdicts[i], true) {
			verdicts[i] = slices.Repeat([]bool{true}, len(example.Numbers))
		}
	}
	return verdicts
}

func hasNumbers(example dataset.Example) bool { return len(example.Numbers) > 0 }

// Train fits the classifier's part of a model's weights to examples with targets.
func (c *Classifier) Train(
	ctx context.Context, device *cgo.Device, weights nn.Weights, examples []dataset.Example, random *rand.Rand,
) error {
	const batchSize, learningRate, weightDecay = 64, 5e-3, 1e-5 // the rate falls linearly to zero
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
	step, steps := 0, c.Epochs*((len(examples)+batchSize-1)/batchSize)
	for range c.Epochs {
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
		for _, used := range c.viewer.GoldSignificance(example) {
			labels.Add(classes[used])
		}
	}
	return c.scores(s, batch, &labels).LogSoftmax().CrossEntropy(labels.Tensor)
}

var classes = map[bool]int{false: 0, true: 1}

const predictScript = `
def predict(self, words: List[List[int]], numbers: List[List[int]]) -> List[List[bool]]:
    found: List[List[bool]] = []
    for i, memory in enumerate(self.encoder.encode_all(words)):
        scores = torch.linear(memory[0], self.output.weight, self.output.bias)
        verdicts = [bool(scores[position, 1] >= scores[position, 0]) for position in numbers[i]]
        found.append(verdicts if any(verdicts) else [True] * len(verdicts))
    return found
`

// Script is Predict, as the method predict(words, numbers).
func (c *Classifier) Script() script.Script {
	reader := script.Script{Source: c.encoder.(encoder.Scripted).Script()}
	return script.Script{Source: predictScript, Parts: map[string]script.Script{"encoder": reader}}
}
