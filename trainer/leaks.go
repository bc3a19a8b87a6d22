package trainer

import (
	"fmt"

	"mathtree/dataset"
	"mathtree/dataset/audit"
)

// Leaks counts the problems of an evaluation that the model met in training, its own or that of train.init_from.
type Leaks struct {
	Leaked      int `json:"leaked"`       // those with the words of a training problem
	LeakedWhole int `json:"leaked_whole"` // those with its numbers too
	// UnleakedAccuracy is that on the problems that are not Leaked, or nil if all are.
	UnleakedAccuracy *float64 `json:"unleaked_accuracy"`
}

// Leaks looks for the problems of an evaluation among those that the model trained on, and marks its outcomes. It fails
// only for a checkpoint that is too old to have their fingerprints, and whose data is gone.
func (s *Solver) Leaks(evaluation Evaluation) (*Leaks, error) {
	trainedOn, err := s.trainedOn()
	if err != nil {
		return nil, err
	}
	var leaks Leaks
	var unleaked share
	for i, outcome := range evaluation.Outcomes {
		words, whole := trainedOn.Find(outcome.problem)
		if evaluation.Outcomes[i].Leaked = &words; words {
			leaks.Leaked++
		} else {
			unleaked.add(outcome.Correct)
		}
		if whole {
			leaks.LeakedWhole++
		}
	}
	if unleaked.total > 0 {
		leaks.UnleakedAccuracy = new(unleaked.value())
	}
	return &leaks, nil
}

func (s *Solver) trainedOn() (all audit.Fingerprints, _ error) {
	for i := range s.models.Members {
		member := &s.models.Members[i]
		if member.TrainedOn == nil {
			if _, err := s.splitOf(member, "train"); err != nil {
				return nil, fmt.Errorf("leaks were not looked for, as the checkpoint does not record what it trained on: %w", err)
			}
		}
		all = append(all, member.TrainedOn...)
	}
	return all.With(nil), nil
}

// warnOfLeaks tells of held-out problems that stand, with the same numbers, where the model can learn from them.
func (r *run) warnOfLeaks() {
	warn := func(part string, problems []dataset.Problem, among audit.Fingerprints, where string) {
		copies := 0
		for _, problem := range problems {
			if _, whole := among.Find(problem); whole {
				copies++
			}
		}
		if copies > 0 {
			r.log.Warn().Msgf("leak: %d of the %d %s problems are also in %s", copies, len(problems), part, where)
		}
	}
	training := "the training part"
	if parent := r.header.Config.Train.InitFrom; parent != "" {
		training += ", of this run or of " + parent
	}
	warn("test", r.corpus.Test, r.header.TrainedOn, training)
	warn("test", r.corpus.Test, audit.Fingerprints{}.With(r.corpus.Valid), "the validation part, which chooses the epoch")
	warn("validation", r.corpus.Valid, r.header.TrainedOn, training)
	if r.corpus.LeaksUnknown != nil {
		r.log.Warn().Msgf("train.init_from: %s", r.corpus.LeaksUnknown)
	}
}
