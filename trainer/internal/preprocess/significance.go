package preprocess

// This file tells which numbers of a text its equation will use (Wang, Liu and Shi, 2017).

import (
	"slices"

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

// A Classifier reads the text with a BiLSTM of its own, and judges each number by the state at its position.
type Classifier struct {
	config    Significance
	firstSlot int // the output token of a text's first number
	encoder   encoder.Scripted
	output    nn.Linear // to the scores of "unused" and "used"
}

// NewClassifier declares a classifier's weights. They are frozen, since only [Classifier.Train] fits them.
func NewClassifier(b nn.Builder, config Significance, words, firstSlot int) *Classifier {
	b = b.Under(ClassifierName).Frozen()
	reader := encoder.Config{
		Cell: cgo.LSTM, Embedding: config.Hidden, Hidden: config.Hidden, Layers: 1, Directions: "joined",
		EmbeddingDropout: config.Dropout,
	}
	return &Classifier{
		config: config, firstSlot: firstSlot,
		encoder: reader.New(b.Under("encoder"), encoder.Sizes{Words: words}).(encoder.Scripted),
		output:  nn.NewLinear(b.Under("output"), reader.Width(), 2),
	}
}

// UsedNumbers says of each number whether the gold tree uses its value.
func UsedNumbers(example dataset.Example, firstSlot int) []bool {
	used := make([]bool, len(example.Numbers))
	for _, token := range slices.Concat(example.Target...) {
		if token >= firstSlot {
			used[token-firstSlot] = true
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
	return c.output.Apply(memory.States.Rows(rows.Tensor).Dropout(c.config.Dropout))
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
	return script.Script{Source: predictScript, Parts: map[string]script.Script{"encoder": {Source: c.encoder.Script()}}}
}
