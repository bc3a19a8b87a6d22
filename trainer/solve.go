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
	"mathtree/trainer/internal/rank"
)

// Solve reads each text as a problem and solves it. A text that cannot be read, or one of its quantities, gets a
// Solution with a Failure.
func (s *Solver) Solve(texts ...string) (solutions []Solution, _ error) {
	read := func(m *model.Model) []dataset.Problem { return parse(m, texts) }
	if err := s.predict(context.Background(), s.options.Top, read, func(ranked []rank.Candidate) error {
		solution, err := s.describe(ranked)
		solution.Warning = s.warning(ranked[0])
		solutions = append(solutions, solution)
		return err
	}); err != nil {
		return nil, err
	}
	return solutions, nil
}

func parse(m *model.Model, texts []string) []dataset.Problem {
	problems := make([]dataset.Problem, len(texts))
	for i, text := range texts {
		problem, err := m.Vocabulary.ParseText(text)
		if err == nil && len(problem.Numbers) == 0 {
			err = errors.New("the text has no number")
		} else if err == nil {
			err = m.Pretrained.Admit(problem.Tokens)
		}
		if problems[i] = problem; err != nil {
			problems[i] = dataset.Problem{Fault: err}
		}
	}
	return problems
}

func (s *Solver) warning(c rank.Candidate) string {
	if fault := c.Beam.Problem.Fault; fault != nil {
		return fault.Error()
	}
	member, warnings := &s.models.Members[c.Member], c.Beam.Problem.Warnings()
	if unknown := warningOfUnknownWords(member.Model.UnknownShare(c.Beam.Example), member.Config.Data); unknown != "" {
		warnings = append(warnings, unknown)
	}
	return strings.Join(warnings, "; also, ")
}

func warningOfUnknownWords(share float64, trainedOn dataset.Config) string {
	const tooMany = 0.3
	if share <= tooMany {
		return ""
	}
	return fmt.Sprintf("%.0f%% of the words are unknown to this model, which was trained on %s", 100*share, trainedOn)
}

// describe adds the alternatives and the tree. If nothing found has a value, it says why the likeliest has none.
func (s *Solver) describe(ranked []rank.Candidate) (Solution, error) {
	best, solution := ranked[0], s.solution(ranked[0])
	seen := map[string]bool{solution.Expression: true}
	for _, other := range ranked[1:] {
		alternative := s.solution(other)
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
	weights, err := s.models.Members[best.Member].Model.Attention(best)
	for i, token := range solution.Prefix {
		solution.Tree = append(solution.Tree, Node{Token: token})
		if weights != nil {
			solution.Tree[i].Attention = heaviest(best.Beam.Problem.Tokens, weights[i])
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
