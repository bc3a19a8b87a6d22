package trainer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
)

// An Outcome is one problem of an evaluation, and a line of predictions.jsonl.
type Outcome struct {
	ID     string   `json:"id"`
	Tokens []string `json:"tokens"`
	Solution
	GoldExpression string   `json:"gold_expression"`
	GoldAnswer     *float64 `json:"gold_answer"`
	Correct        bool     `json:"correct"`
	ExactMatch     bool     `json:"exact_match"`
	Fault          string   `json:"fault,omitempty"` // what is wrong with a bad record

	problem         dataset.Problem
	unknownShare    float64 // of its words
	goldSignificant []bool  // nil where the classifier cannot be judged
}

// An Evaluation is a score and the outcomes behind it.
type Evaluation struct {
	Score
	BadRecords int `json:"bad_records"` // the outcomes with a Fault
	Unscorable int `json:"unscorable"`  // those of them that lack a text or an answer, and so count as wrong
	// Warning says why the problems may not suit the model.
	Warning  string    `json:"warning,omitempty"`
	Outcomes []Outcome `json:"-"`
}

// Evaluate solves problems and scores the answers. When ctx ends it returns the context's cause.
func (s *Solver) Evaluate(ctx context.Context, problems []dataset.Problem) (Evaluation, error) {
	var outcomes []Outcome
	read := func(m *model.Model) []dataset.Problem { return m.Reread(problems) }
	if err := s.predict(ctx, 1, read, func(candidates []candidate) error {
		outcomes = append(outcomes, candidates[0].judge())
		return nil
	}); err != nil {
		return Evaluation{}, err
	}
	return s.sumUp(outcomes), nil
}

func (s *Solver) sumUp(outcomes []Outcome) Evaluation {
	evaluation, unknown, bare := Evaluation{Score: scoreOf(outcomes), Outcomes: outcomes}, 0.0, 0
	for _, outcome := range outcomes {
		if unknown += outcome.unknownShare / float64(len(outcomes)); outcome.Fault != "" {
			evaluation.BadRecords++
		}
		if !canBeScored(outcome.problem) {
			evaluation.Unscorable++
		} else if len(outcome.problem.Numbers) < 2 {
			bare++
		}
	}
	if evaluation.Warning = warningOfUnknownWords(unknown, s.first().Config.Data); 2*bare > len(outcomes) {
		evaluation.Warning = fmt.Sprintf("%d of %d texts have one number or none; "+
			"if the rest of a problem is in another field, join the two, as with --text-field story+question", bare, len(outcomes))
	}
	return evaluation
}

func canBeScored(problem dataset.Problem) bool {
	return problem.Answer != nil && len(problem.Tokens) > 0
}

func (c candidate) judge() Outcome {
	problem, example, solution := c.problem, c.example, c.solution()
	outcome := Outcome{
		ID: problem.ID, Tokens: problem.Tokens, Solution: solution,
		GoldAnswer: approximate(problem.Answer),
		Correct:    problem.SolvedBy(solution.value),
		ExactMatch: example.Target != nil && slices.EqualFunc(example.Target, solution.tokens, slices.Contains),
		problem:    problem, unknownShare: c.Model.UnknownShare(example),
	}
	if fault := problem.ScoringFault(); fault != nil {
		outcome.Fault = fault.Error()
	}
	if problem.Equation != nil {
		outcome.GoldExpression = problem.Equation.String()
	}
	if solution.Significant != nil && example.Target != nil {
		outcome.goldSignificant = c.Model.GoldSignificance(example)
	}
	return outcome
}

// DataName names the data that the model was trained on, and its split. For an ensemble, that is its first member's.
func (s *Solver) DataName() string { return s.first().Config.Data.String() }

// ReadFile reads problems with the given field names, and for the rest those of that data; see [dataset.ReadFile].
func (s *Solver) ReadFile(path string, fields dataset.Fields) ([]dataset.Problem, error) {
	problems, _, err := s.Read(path, fields)
	return problems, err
}

// Read is ReadFile, and also says how it read the file.
func (s *Solver) Read(path string, fields dataset.Fields) ([]dataset.Problem, dataset.Source, error) {
	own := s.first().Config.Data.Fields
	fields.ID, fields.Text = cmp.Or(fields.ID, own.ID), cmp.Or(fields.Text, own.Text)
	fields.Equation, fields.Answer = cmp.Or(fields.Equation, own.Equation), cmp.Or(fields.Answer, own.Answer)
	return dataset.Config{Fields: fields, Encoding: s.options.Encoding}.ReadFile(path)
}

// Split loads the "train", "valid" or "test" part of that data.
func (s *Solver) Split(name string) ([]dataset.Problem, error) { return s.splitOf(s.first(), name) }

func (s *Solver) splitOf(member *checkpoint.Member, name string) ([]dataset.Problem, error) {
	if !slices.Contains([]string{"train", "valid", "test"}, name) {
		return nil, configError{fmt.Errorf("there is no split %q; name train, valid or test", name)}
	}
	data := member.Config.Data
	data.Encoding = cmp.Or(s.options.Encoding, data.Encoding)
	splits, err := dataset.Load(data)
	if err != nil {
		return nil, err
	}
	if changes := dataChanges(member.Data, splits.Hashes); len(changes) > 0 {
		return nil, fmt.Errorf("the data is not what the model was trained with, so its split may differ: %s",
			strings.Join(changes, "; "))
	}
	if member.TrainedOn == nil {
		member.TrainedOn = member.TrainedOn.With(splits.Train)
	}
	problems := map[string][]dataset.Problem{"train": splits.Train, "valid": splits.Valid, "test": splits.Test}[name]
	if len(problems) == 0 {
		return nil, configError{fmt.Errorf("this model's data has no %s part", name)}
	}
	return problems, nil
}
