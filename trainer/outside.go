package trainer

import (
	"fmt"

	"mathtree/dataset"
	"mathtree/trainer/internal/mistake"
)

// A Marking is the evaluation of predictions that were made elsewhere.
type Marking struct {
	Evaluation
	Missing    int `json:"missing"`    // the problems with no prediction, which count as wrong
	Unreadable int `json:"unreadable"` // those whose prediction has no value, which do too
}

// Mark scores a file's predictions by the rules of [Solver.Evaluate]. An id that is unknown or repeated is an error.
func Mark(problems []dataset.Problem, path string, predictions []dataset.Prediction) (Marking, error) {
	given := map[string]*dataset.Prediction{}
	for _, problem := range problems {
		if _, repeated := given[problem.ID]; repeated {
			return Marking{}, fmt.Errorf("two problems have the id %.60q, so predictions cannot be matched to them; give each its own", problem.ID)
		}
		given[problem.ID] = nil
	}
	for _, p := range predictions {
		switch earlier, known := given[p.ID]; {
		case !known && len(problems) > 0:
			return Marking{}, fmt.Errorf("%s:%d: no problem has the id %.60q; the first of the %d has %.60q", path, p.Line, p.ID, len(problems), problems[0].ID)
		case earlier != nil:
			return Marking{}, fmt.Errorf("%s:%d: the id %.60q is repeated from line %d; keep one prediction for each problem", path, p.Line, p.ID, earlier.Line)
		}
		given[p.ID] = &p
	}
	var marking Marking
	var outcomes []Outcome
	for _, problem := range problems {
		solution := Solution{Failure: "there is no prediction"}
		if prediction := given[problem.ID]; prediction == nil {
			marking.Missing++
		} else if solution = solutionIn(*prediction, problem); solution.Answer == nil {
			marking.Unreadable++
			solution.Failure = fmt.Sprintf("%s:%d: %s", path, prediction.Line, solution.Failure)
		}
		outcome := judge(problem, solution)
		if outcome.ExactMatch = solution.Expression != "" && solution.Expression == outcome.GoldExpression; !canBeScored(problem) {
			outcome.Error = mistake.UnwritableGold
		}
		outcomes = append(outcomes, outcome)
	}
	marking.Evaluation = sumUp(outcomes)
	return marking, nil
}

func solutionIn(prediction dataset.Prediction, problem dataset.Problem) Solution {
	answered, err := problem.As(prediction)
	if err != nil {
		return Solution{Failure: err.Error()}
	}
	solution := Solution{Answer: approximate(answered.Answer), value: answered.Answer}
	if solution.Answer == nil {
		return Solution{Failure: "the value is too large"}
	}
	// A lone number is an answer, and a tree with another value does not explain it.
	if value, _ := answered.Equation.Eval(); answered.SolvedBy(value) && !answered.Equation.IsNumber() {
		solution.tree, solution.Expression, solution.Prefix = answered.Equation, answered.Equation.String(), answered.Equation.Prefix()
	}
	return solution
}
