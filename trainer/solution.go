package trainer

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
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

	tokens []int
	tree   *expr.Node
	value  *big.Rat
}

func (c candidate) solution() Solution {
	solution := Solution{InvalidTemplate: c.prediction.Invalid, Significant: c.prediction.Significant, Member: c.number}
	if err := solution.writeOut(c.Model.Vocabulary, c.problem, c.prediction.Prediction); err != nil {
		solution.Failure = err.Error()
	}
	return solution
}

// writeOut fills as much of the solution as the prediction allows.
func (s *Solution) writeOut(vocabulary *dataset.Vocabulary, problem dataset.Problem, prediction decoder.Prediction) error {
	switch {
	case len(problem.Tokens) == 0 && problem.Fault != nil:
		return problem.Fault
	case prediction.Invalid:
		return fmt.Errorf("the model wrote %q, which is no valid expression", spell(vocabulary, problem, prediction.Tokens))
	case len(prediction.Tokens) == 0:
		return errors.New("the model found no expression")
	}
	tree, err := vocabulary.Decode(problem, prediction.Tokens)
	if err != nil {
		return err
	}
	s.tree, s.Expression, s.Prefix = tree, tree.String(), tree.Prefix()
	s.tokens, s.Probability = prediction.Tokens, math.Exp(prediction.LogProbability)
	if s.value, err = tree.Eval(); err != nil {
		return err
	}
	if s.Answer = approximate(s.value); s.Answer == nil {
		return errors.New("the value is too large")
	}
	return nil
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
