package store

import (
	"context"
	"math"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/internal/rundir"
)

// Vouch judges predictions that an earlier build left without a seal. If it can ask best.pt, it seals them or disowns
// them, so that this is done once.
func (r Run) Vouch() error {
	name := r.predictions()
	if sealed, _ := rundir.CheckSeal(r.Dir, name); sealed || !r.Finished() {
		return nil
	}
	outcomes, err := rundir.ReadLines[trainer.Outcome](r.Path(name))
	own := err == nil && r.addUp(outcomes)
	if own {
		if own, err = r.areOfBest(outcomes); err != nil {
			return nil // without the checkpoint or the data, there is nothing more to know
		}
	}
	if claim, err := r.Claim(); err == nil { // a store that cannot be written is judged anew each time
		defer claim.Close()
		if own {
			_ = claim.Seal(name)
		} else {
			_ = claim.Disown(name)
		}
	}
	if !own {
		return rundir.NotOwn(r.Path(name))
	}
	return nil
}

// addUp holds each verdict to its own answers, and validation's to the accuracy that the run recorded.
func (r Run) addUp(outcomes []trainer.Outcome) bool {
	correct := 0.0
	for _, o := range outcomes {
		if !o.Correct {
			continue
		}
		if correct++; o.Answer == nil || o.GoldAnswer == nil || math.Abs(*o.Answer-*o.GoldAnswer) > 1e-4+1e-9*math.Abs(*o.Answer) {
			return false
		}
	}
	var result trainer.Result
	return r.Part != "valid" || rundir.ReadJSON(r.Path(rundir.Result), &result) == nil &&
		result.ValidAccuracy != nil && *result.ValidAccuracy == correct/float64(len(outcomes))
}

// areOfBest solves a sample again. Another device may round a few of them another way.
func (r Run) areOfBest(outcomes []trainer.Outcome) (bool, error) {
	solver, err := trainer.Open(r.Dir, trainer.SolverOptions{Device: "cpu"})
	if err != nil {
		return false, err
	}
	defer solver.Close()
	problems, err := solver.Split(r.Part)
	if err != nil || len(problems) != len(outcomes) {
		return false, err
	}
	var sample []dataset.Problem
	stride := (len(problems) + 31) / 32
	for i := 0; i < len(problems); i += stride {
		sample = append(sample, problems[i])
	}
	again, err := solver.Evaluate(context.Background(), sample)
	alike := 0
	for i, o := range again.Outcomes {
		if was := outcomes[i*stride]; was.Expression == o.Expression && math.Abs(was.Probability-o.Probability) <= 1e-3*o.Probability {
			alike++
		}
	}
	return 4*alike > 3*len(sample), err
}
