package model

import (
	"slices"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/trainer/internal/significance"
)

// A Basis is what a model takes from its training part, beside weights.
type Basis struct {
	Vocabulary *dataset.Vocabulary `json:"vocabulary"`
	Slots      int                 `json:"slots"`
	Kept       []decoder.Kept      `json:"kept,omitempty"`
	Traits     []string            `json:"traits,omitempty"`
}

// Survey finds the basis of a model for training examples. It builds on the vocabulary, slots and traits of another.
func Survey(config Config, from Basis, train []dataset.Example) Basis {
	v := newViewer(config.Preprocess, Basis{Vocabulary: from.Vocabulary, Slots: from.Slots})
	for _, problem := range v.trainingViews(train) {
		v.Slots = max(v.Slots, len(problem.Numbers))
	}
	if keeper, keeps := config.Decoder.chosen().(decoder.Keeper); keeps {
		v.Kept = keeper.Keep(v.trainingViews(train))
	}
	v.Traits = config.Preprocess.surveyTraits(train, from.Traits)
	return v.Basis
}

// A viewer shows examples to the encoder and the decoder as the preprocessing leaves them.
type viewer struct {
	Preprocess Preprocess
	Basis
	traitRows      map[string]int // in the embeddings, after the words
	constantValues []float64
}

func newViewer(preprocess Preprocess, basis Basis) viewer {
	v := viewer{Preprocess: preprocess, Basis: basis, traitRows: map[string]int{}}
	for i, trait := range basis.Traits {
		v.traitRows[trait] = v.wordCount() + i
	}
	for _, spelling := range basis.Vocabulary.Constants {
		constant, _ := expr.Parse(spelling) // the vocabulary has checked it
		value, _ := constant.Value.Float64()
		v.constantValues = append(v.constantValues, value)
	}
	return v
}

const unknownWord = 0

func (v viewer) firstSlot() int { return expr.OperatorCount + len(v.Vocabulary.Constants) }

// wordCount includes the words of indexed numbers, which follow the vocabulary's own.
func (v viewer) wordCount() int {
	if v.Preprocess.IndexNumbers {
		return len(v.Vocabulary.Words) + v.Slots
	}
	return len(v.Vocabulary.Words)
}

// GoldSignificance says of each of an example's numbers whether its target uses it.
func (v viewer) GoldSignificance(example dataset.Example) []bool {
	return significance.Labels(example, v.firstSlot())
}

// trainingViews take the gold labels for which numbers are significant.
func (v viewer) trainingViews(batch []dataset.Example) []decoder.Problem {
	problems := make([]decoder.Problem, len(batch))
	for i, example := range batch {
		var significant []bool
		if v.Preprocess.Significance.Enabled {
			significant = v.GoldSignificance(example)
		}
		var shown []int
		problems[i], shown = v.view(example, significant)
		for _, tokens := range example.Target {
			problems[i].Target = append(problems[i].Target, v.inView(tokens, shown))
		}
	}
	return problems
}

// view hides the numbers that are not significant, if that is known, and lists the others. It has no target.
func (v viewer) view(example dataset.Example, significant []bool) (problem decoder.Problem, shown []int) {
	problem.Words = slices.Clone(example.Words)
	for i, position := range example.Numbers {
		if significant != nil && !significant[i] {
			problem.Words[position] = unknownWord
			continue
		}
		if v.Preprocess.IndexNumbers && len(shown) < v.Slots {
			problem.Words[position] = len(v.Vocabulary.Words) + len(shown)
		}
		problem.Numbers, shown = append(problem.Numbers, position), append(shown, i)
	}
	return problem, shown
}

// inView turns the slots of an example into those of its view, which must show them.
func (v viewer) inView(tokens, shown []int) []int {
	tokens = slices.Clone(tokens)
	for i, token := range tokens {
		if token >= v.firstSlot() {
			tokens[i] = v.firstSlot() + slices.Index(shown, token-v.firstSlot())
		}
	}
	return tokens
}

// restore undoes inView, in place. A slot past the view's numbers stays past the example's.
func (v viewer) restore(p *decoder.Prediction, shown []int, example dataset.Example) {
	p.Tokens = slices.Clone(p.Tokens) // it may be a template that the model keeps
	for i, token := range p.Tokens {
		if slot := token - v.firstSlot(); slot >= len(shown) {
			p.Tokens[i] += len(example.Numbers) - len(shown)
		} else if slot >= 0 {
			p.Tokens[i] = v.firstSlot() + shown[slot]
		}
	}
	for i := range p.Alternatives {
		v.restore(&p.Alternatives[i], shown, example)
	}
}
