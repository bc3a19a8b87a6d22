package model

import (
	"mathtree/dataset"
	"mathtree/decoder"
)

// These bound the memory of a search. 128 problems of Math23K have about 3,600 tokens.
const (
	MaxBatchProblems = 128
	MaxBatchTokens   = 8192
)

// SearchBatch is how many problems to solve at once. It bounds the hypotheses of each length, whose vectors a search
// keeps until its batch is done.
func SearchBatch(search decoder.Search) int {
	const hypotheses = 2048
	return max(1, min(MaxBatchProblems, hypotheses/search.Beam))
}

// Predict encodes problems, and solves them.
func (m *Model) Predict(problems []dataset.Problem, search decoder.Search) ([]dataset.Example, []Prediction, error) {
	examples := make([]dataset.Example, len(problems))
	for i, problem := range problems {
		examples[i], _ = m.Encode(problem) // the error concerns the gold tree alone
	}
	predictions, err := m.Solve(examples, search)
	return examples, predictions, err
}
