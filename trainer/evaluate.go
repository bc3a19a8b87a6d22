package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"mathtree/dataset"
	"mathtree/internal/settings"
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
	// Error is the kind of a wrong answer, such as "wrong_operator". RightRank is then the place, from 1, of the first
	// right one in the beam, or 0 if it holds none.
	Error     string `json:"error,omitempty"`
	RightRank int    `json:"right_rank,omitempty"`
	Missing   bool   `json:"missing,omitempty"` // a file of predictions has none for it
	// Leaked says that a training problem has the same wording, and is nil where that is not known. A Copy has its numbers too.
	Leaked *bool             `json:"leaked,omitempty"`
	Copy   bool              `json:"leaked_whole,omitempty"`
	Labels map[string]string `json:"labels,omitempty"` // see [dataset.Problem]

	problem         dataset.Problem
	unscorable      bool
	goldSignificant []bool // nil where the classifier cannot be judged
}

// An Evaluation is a score and the outcomes behind it.
type Evaluation struct {
	Score
	*Leaks         // nil if they cannot be told
	BadRecords int `json:"bad_records"` // the outcomes with a Fault
	Unscorable int `json:"unscorable"`  // those of them that lack a text or an answer, and so count as wrong
	// Unread counts the texts with a quantity that is not read; see [dataset.Problem.Unread].
	Unread int `json:"unread"`
	// Errors counts the outcomes by their Error, and LowerInBeam those that have a RightRank.
	Errors      map[string]int `json:"errors"`
	LowerInBeam int            `json:"lower_in_beam"`
	// Warning says why the problems may not suit the model.
	Warning  string    `json:"warning,omitempty"`
	Outcomes []Outcome `json:"-"`
}

// Evaluate solves problems and scores the answers. When ctx ends it returns the context's cause.
func (s *Solver) Evaluate(ctx context.Context, problems []dataset.Problem) (Evaluation, error) {
	evaluation, err := s.score(ctx, problems)
	if err != nil {
		return Evaluation{}, err
	}
	evaluation.Leaks, _ = s.Leaks(evaluation)
	// Runners-up cost time, so only the problems that went wrong are searched for them.
	var wrong []*Outcome
	var again []dataset.Problem
	for i, outcome := range evaluation.Outcomes {
		if !outcome.Correct {
			wrong, again = append(wrong, &evaluation.Outcomes[i]), append(again, problems[i])
		}
	}
	err = s.predict(ctx, wholeBeam, reread(again), func(candidates []candidate) error {
		isRight := func(c candidate) bool { return c.problem.SolvedBy(c.solution().value) }
		if place := slices.IndexFunc(candidates, isRight); place > 0 {
			wrong[0].RightRank = place + 1
			evaluation.LowerInBeam++
		}
		wrong = wrong[1:]
		return nil
	})
	return evaluation, err
}

// score is Evaluate without leaks and ranks.
func (s *Solver) score(ctx context.Context, problems []dataset.Problem) (Evaluation, error) {
	var outcomes []Outcome
	unknown := 0.0
	if err := s.predict(ctx, 1, reread(problems), func(candidates []candidate) error {
		best := candidates[0]
		outcomes, unknown = append(outcomes, best.judge()), unknown+best.Model.UnknownShare(best.example)/float64(len(problems))
		return nil
	}); err != nil {
		return Evaluation{}, err
	}
	evaluation := sumUp(outcomes)
	evaluation.Warning = cmp.Or(s.changed, warningOfUnknownWords(unknown, s.first().Config.Data))
	return evaluation, nil
}

func reread(problems []dataset.Problem) func(*model.Model) []dataset.Problem {
	return func(m *model.Model) []dataset.Problem { return m.Reread(problems) }
}

// Reread cuts the texts of problems as the model does, or an ensemble's first member. [Solver.Evaluate] does so itself.
func (s *Solver) Reread(problems []dataset.Problem) []dataset.Problem {
	return s.first().Model.Reread(problems)
}

func sumUp(outcomes []Outcome) Evaluation {
	evaluation := Evaluation{Score: scoreOf(outcomes), Outcomes: outcomes, Errors: map[string]int{}}
	for _, outcome := range outcomes {
		if outcome.Error != "" {
			evaluation.Errors[outcome.Error]++
		}
		if outcome.Fault != "" {
			evaluation.BadRecords++
		}
		if len(outcome.problem.Unread()) > 0 {
			evaluation.Unread++
		}
		if outcome.unscorable {
			evaluation.Unscorable++
		}
	}
	return evaluation
}

func canBeScored(problem dataset.Problem) bool {
	return problem.Answer != nil && len(problem.Tokens) > 0
}

func judge(problem dataset.Problem, solution Solution) Outcome {
	outcome := Outcome{
		ID: problem.ID, Tokens: problem.Tokens, Solution: solution, Labels: problem.Labels,
		GoldAnswer: approximate(problem.Answer), Correct: problem.SolvedBy(solution.value), problem: problem, unscorable: !canBeScored(problem),
	}
	if fault := problem.ScoringFault(); fault != nil {
		outcome.Fault = fault.Error()
	}
	if problem.Equation != nil {
		outcome.GoldExpression = problem.Equation.String()
	}
	if solution.Answer == nil {
		outcome.Error = NoAnswer
	} else if !outcome.Correct {
		outcome.Error = mistakeOf(problem, solution.tree)
	}
	return outcome
}

func (c candidate) judge() Outcome {
	outcome, target := judge(c.problem, c.solution()), c.example.Target
	outcome.ExactMatch = target != nil && slices.EqualFunc(target, outcome.tokens, slices.Contains)
	if outcome.Significant != nil && target != nil {
		outcome.goldSignificant = c.Model.GoldSignificance(c.example)
	}
	if gold := c.problem.Equation; !outcome.Correct && (gold != nil || outcome.unscorable) {
		if value, _ := gold.Eval(); target == nil || !c.problem.SolvedBy(value) {
			outcome.Error = UnwritableGold
		}
	}
	return outcome
}

// Search is "ranked" if round answers or a ranker reorder what the beam finds, and otherwise "plain".
func (s *Solver) Search() string {
	if slices.ContainsFunc(s.models.Members, func(m checkpoint.Member) bool { return s.search(m).PreferRound > 1 }) {
		return "ranked"
	}
	return "plain"
}

// DataName names the data that the model was trained on, and its split. For an ensemble, that is its first member's.
func (s *Solver) DataName() string { return s.first().Config.Data.String() }

// DecimalMark is that of the texts which the model reads.
func (s *Solver) DecimalMark() string { return cmp.Or(s.first().Config.Data.DecimalMark, ".") }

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
	return dataset.Config{Fields: fields, Encoding: s.options.Encoding, DecimalMark: s.DecimalMark()}.ReadFile(path)
}

// Split loads the "train", "valid" or "test" part of that data.
func (s *Solver) Split(name string) ([]dataset.Problem, error) { return s.splitOf(s.first(), name) }

func (s *Solver) splitOf(member *checkpoint.Member, name string) ([]dataset.Problem, error) {
	if !slices.Contains([]string{"train", "valid", "test"}, name) {
		return nil, settings.Wrongf("there is no split %q; name train, valid or test", name)
	}
	splits, err := s.splitsOf(member)
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, dataset.ErrAbsent) {
		return nil, fmt.Errorf("%w; work in the folder that holds it, or name other problems with --data", err)
	} else if err != nil {
		return nil, err
	}
	if member.TrainedOn == nil {
		member.TrainedOn, member.ParentUnknown = member.TrainedOn.With(splits.Train), member.Config.Train.InitFrom != ""
	}
	problems := map[string][]dataset.Problem{"train": splits.Train, "valid": splits.Valid, "test": splits.Test}[name]
	if len(problems) == 0 {
		return nil, settings.Wrongf("this model's data has no %s part", name)
	}
	return problems, nil
}
