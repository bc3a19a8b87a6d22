package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/trainer/internal/model"
)

// Solve reads each text as a problem and solves it. A text that cannot be read, or one of its quantities, gets a Solution with a Failure.
func (s *Solver) Solve(texts ...string) ([]Solution, error) {
	var solutions []Solution
	read := func(m *model.Model) []dataset.Problem { return parse(m, texts) }
	if err := s.predict(context.Background(), s.options.Top, read, func(candidates []candidate) error {
		solution, err := s.describe(candidates)
		solution.Warning = candidates[0].warning()
		solutions = append(solutions, solution)
		return err
	}); err != nil {
		return nil, err
	}
	return solutions, nil
}

var errNoNumber = errors.New("the text has no number")

func parse(m *model.Model, texts []string) []dataset.Problem {
	problems := make([]dataset.Problem, len(texts))
	for i, text := range texts {
		problem, err := m.Vocabulary.ParseText(text)
		if err == nil && len(problem.Numbers) == 0 {
			err = errNoNumber
		}
		if err == nil {
			err = m.Pretrained.Admit(problem.Tokens)
		}
		if problems[i] = problem; err != nil {
			problems[i] = dataset.Problem{Fault: err}
		}
	}
	return problems
}

// tooManyUnknown is a share of a text's words.
const tooManyUnknown = 0.3

func (c candidate) warning() string {
	if c.problem.Fault != nil {
		return c.problem.Fault.Error()
	}
	warnings := c.problem.Warnings()
	if unknown := warningOfUnknownWords(c.Model.UnknownShare(c.example), c.Config.Data); unknown != "" {
		warnings = append(warnings, unknown)
	}
	return strings.Join(warnings, "; also, ")
}

func warningOfUnknownWords(share float64, trainedOn dataset.Config) string {
	if share <= tooManyUnknown {
		return ""
	}
	return fmt.Sprintf("%.0f%% of the words are unknown to this model, which was trained on %s", 100*share, trainedOn)
}

// describe adds the alternatives and the tree. If nothing found has a value, it says why the likeliest has none.
func (s *Solver) describe(candidates []candidate) (Solution, error) {
	best, solution := candidates[0], candidates[0].solution()
	seen := map[string]bool{solution.Expression: true}
	for _, other := range candidates[1:] {
		alternative := other.solution()
		switch {
		case alternative.Answer == nil || seen[alternative.Expression]:
			continue
		case solution.Answer == nil:
			best, solution = other, alternative
		case 1+len(solution.Alternatives) < s.options.Top:
			alternative.Significant = nil
			solution.Alternatives = append(solution.Alternatives, alternative)
		}
		seen[alternative.Expression] = true
	}

	if !s.options.Explain || solution.Prefix == nil {
		return solution, nil
	}
	weights, err := best.Model.Attention(best.example, best.prediction)
	for i, token := range solution.Prefix {
		solution.Tree = append(solution.Tree, Node{Token: token})
		if weights != nil {
			solution.Tree[i].Attention = heaviest(best.problem.Tokens, weights[i])
		}
	}
	return solution, err
}

// A Node is one token of an expression in prefix order.
type Node struct {
	Token string `json:"token"`
	// Attention is the three words that weighed most when the model wrote it. Some decoders give none.
	Attention []Attended `json:"attention,omitempty"`
}

// Attended is a word of the text with its attention weight.
type Attended struct {
	Word     string  `json:"word"`
	Position int     `json:"position"` // from 0
	Weight   float64 `json:"weight"`
}

func heaviest(words []string, weights []float32) []Attended {
	all := make([]Attended, len(words))
	for i, word := range words {
		all[i] = Attended{word, i, float64(weights[i])}
	}
	slices.SortStableFunc(all, func(a, b Attended) int { return cmp.Compare(b.Weight, a.Weight) })
	return all[:min(3, len(all))]
}
