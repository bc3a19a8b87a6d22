package model

import (
	"fmt"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/trainer/internal/rank"
)

// A Prediction is in the output tokens of its example, whichever numbers the decoder saw.
type Prediction struct {
	decoder.Prediction
	Significant []bool // the classifier's verdict on each number; nil without one
}

// Solve predicts an expression for each example. One with no word, or nothing to put in a leaf, gets no tokens.
// A batch that has too many tokens, or does not fit in memory, is solved in halves.
func (m *Model) Solve(batch []dataset.Example, search decoder.Search) ([]Prediction, error) {
	var solvable []dataset.Example
	var places []int
	tokens := 0
	for i, example := range batch {
		if len(example.Words) > 0 && len(example.Numbers)+len(m.Vocabulary.Constants) > 0 {
			solvable, places = append(solvable, example), append(places, i)
			tokens += len(example.Words)
		}
	}
	predictions := make([]Prediction, len(batch))
	if len(solvable) == 0 {
		return predictions, nil
	}
	if tokens > MaxBatchTokens && len(batch) > 1 {
		return m.solveInHalves(batch, search)
	}
	err := cgo.Run(m.Device, func(s *cgo.Scope) {
		for i, prediction := range m.solve(s, solvable, search) {
			predictions[places[i]] = prediction
		}
	})
	if cgo.OutOfMemory(err) && len(batch) > 1 {
		return m.solveInHalves(batch, search)
	}
	return predictions, withAdvice(err, "search ran out of memory on one problem, with a beam of %d; "+
		"lower search.beam or --beam, or use a device with more memory", search.Beam)
}

func (m *Model) solveInHalves(batch []dataset.Example, search decoder.Search) ([]Prediction, error) {
	first, err := m.Solve(batch[:len(batch)/2], search)
	if err != nil {
		return nil, err
	}
	rest, err := m.Solve(batch[len(batch)/2:], search)
	return append(first, rest...), err
}

func (m *Model) solve(s *cgo.Scope, batch []dataset.Example, search decoder.Search) []Prediction {
	significant := make([][]bool, len(batch))
	if m.classifier != nil {
		significant = m.classifier.Predict(s, batch)
	}
	problems, shown := make([]decoder.Problem, len(batch)), make([][]int, len(batch))
	for i, example := range batch {
		problems[i], shown[i] = m.Show(example, significant[i])
	}
	if search.PreferRound > 1 {
		search.Alternatives = max(search.Alternatives, search.Beam-1)
	}
	found, predictions := m.decoder.Solve(m.read(batch, problems).Encode(s), problems, search), make([]Prediction, len(batch))
	if len(found) != len(batch) {
		panic(fmt.Errorf("the decoder's Solve gave %d predictions for %d problems; it must give one for each", len(found), len(batch)))
	}
	var ranker rank.Ranker
	if m.HasRanker() && search.PreferRound > 1 {
		ranker = m.ranker(s)
	}
	for i, prediction := range found {
		m.Restore(&prediction, shown[i], batch[i])
		if ranker != nil {
			prediction = ranker.Reweigh(prediction, batch[i], m.Leaves(batch[i]))
		}
		if search.PreferRound > 1 {
			prediction = m.Answers.Preference(search.PreferRound).Order(prediction, batch[i].Values, m.Leaves(batch[i]))
		}
		predictions[i] = Prediction{prediction, significant[i]}
	}
	return predictions
}

// Attention is the weight of each word at each node of a valid prediction, or nil if the decoder has no such thing.
func (m *Model) Attention(example dataset.Example, prediction Prediction) (weights [][]float32, err error) {
	explainer, explains := m.decoder.(decoder.Explainer)
	if !explains {
		return nil, nil
	}
	problem, shown := m.Show(example, prediction.Significant)
	err = cgo.Run(m.Device, func(s *cgo.Scope) {
		memory := m.read([]dataset.Example{example}, []decoder.Problem{problem}).Encode(s)
		weights = explainer.Attention(memory, problem, m.InView(prediction.Tokens, shown))
	})
	return weights, err
}
