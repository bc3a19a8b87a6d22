package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/trainer/internal/rank"
)

// A Solution is the model's best expression for a problem.
type Solution struct {
	Expression  string   `json:"expression"` // infix; empty if there is none
	Prefix      []string `json:"prefix"`
	Answer      *float64 `json:"answer"`            // nil if the expression has no value
	Probability float64  `json:"probability"`       // for a retrieval model, the similarity
	Failure     string   `json:"failure,omitempty"` // why there is no answer
	// InvalidTemplate says that the model wrote no tree, or a slot past the text's numbers. Failure quotes it.
	InvalidTemplate bool `json:"invalid_template,omitempty"`
	// Significant is the classifier's verdict on each number of the text, if the model has one.
	Significant []bool `json:"significant,omitempty"`
	// Member is the member of an ensemble that wrote the expression, from 1.
	Member int `json:"member,omitempty"`

	// Only [Solver.Solve] fills in these.
	Warning      string     `json:"warning,omitempty"`      // why the text may not suit the model
	Alternatives []Solution `json:"alternatives,omitempty"` // the next best; see [SolverOptions]
	Tree         []Node     `json:"tree,omitempty"`

	tree  *expr.Node
	value *big.Rat
}

// solution writes out as much of a candidate as it can.
func (s *Solver) solution(c rank.Candidate) Solution {
	vocabulary, problem := s.models.Members[c.Member].Model.Vocabulary, c.Beam.Problem
	var tree *expr.Node
	var value *big.Rat
	var err error
	switch {
	case len(problem.Tokens) == 0 && problem.Fault != nil:
		err = problem.Fault
	case c.Invalid:
		err = fmt.Errorf("the model wrote %q, which is no valid expression", spell(vocabulary, problem, c.Tokens))
	case len(c.Tokens) == 0:
		err = errors.New("the model found no expression")
	default:
		if tree, err = vocabulary.Decode(problem, c.Tokens); err == nil {
			value, err = tree.Eval()
		}
	}
	solution := solutionOf(tree, value, err)
	if solution.InvalidTemplate, solution.Significant = c.Invalid, c.Beam.Significant; tree != nil {
		solution.Probability = math.Exp(c.LogProbability)
	}
	if s.models.Rule != nil {
		solution.Member = c.Member + 1
	}
	return solution
}

// solutionOf takes a tree, if there is one, and a value or the reason why there is none.
func solutionOf(tree *expr.Node, value *big.Rat, failure error) Solution {
	s := Solution{Answer: approximate(value), tree: tree, value: value}
	if tree != nil {
		s.Expression, s.Prefix = tree.String(), tree.Prefix()
	}
	if s.Answer == nil {
		s.value, s.Failure = nil, cmp.Or(failure, errors.New("the value is too large")).Error()
	}
	return s
}

// spell writes out tokens that need not be a tree. A slot past the text's numbers is n4 or the like.
func spell(vocabulary *dataset.Vocabulary, problem dataset.Problem, tokens []int) string {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		constant := token - expr.OperatorCount
		switch slot := constant - len(vocabulary.Constants); {
		case token == decoder.OpenBracket:
			words[i] = "("
		case token == decoder.CloseBracket:
			words[i] = ")"
		case constant < 0:
			words[i] = expr.Operator(token).String()
		case slot < 0:
			words[i] = vocabulary.Constants[constant]
		case slot < len(problem.Numbers):
			words[i] = problem.Tokens[problem.Numbers[slot].Position]
		default:
			words[i] = fmt.Sprint("n", slot+1)
		}
	}
	return strings.Join(words, " ")
}

// approximate is the nearest float, or nil if there is none.
func approximate(value *big.Rat) *float64 {
	if value == nil {
		return nil
	}
	if nearest, _ := value.Float64(); !math.IsInf(nearest, 0) {
		return &nearest
	}
	return nil
}
