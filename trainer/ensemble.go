package trainer

import (
	"cmp"
	"context"
	"fmt"

	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rank"
)

// EnsembleOptions say how [Join] makes an ensemble.
type EnsembleOptions struct {
	Device string // as in [SolverOptions]
	// Rule is how the models decide. "sum", the default, adds up the probabilities of the expressions that have
	// one value. "likeliest" takes the member that is surest of its own choice.
	Rule string
	// Threshold is the similarity above which a retrieval member answers in the models' place. If it is nil, it is
	// chosen on the validation part of the first member's data.
	Threshold *float64
	// Plain has the members search with no preference for round answers and no ranker.
	Plain bool
}

// Join opens checkpoints or run folders as one ensemble, which [Solver.SaveTo] can keep. An ensemble among them
// gives its members.
func Join(ctx context.Context, paths []string, options EnsembleOptions) (_ *Solver, err error) {
	rule := &rank.Rule{Name: cmp.Or(options.Rule, rank.Sum), Threshold: *cmp.Or(options.Threshold, new(0.0))}
	switch {
	case len(paths) < 2:
		return nil, settings.Wrongf("an ensemble needs at least two checkpoints")
	case rule.Name != rank.Sum && rule.Name != rank.Likeliest:
		return nil, settings.Wrongf("there is no rule %q; name %s or %s. A retrieval member needs no rule of its own",
			rule.Name, rank.Sum, rank.Likeliest)
	case !(0 <= rule.Threshold && rule.Threshold <= 1):
		return nil, settings.Wrongf("the threshold is a similarity, from 0 to 1, and cannot be %v", rule.Threshold)
	}
	s := &Solver{models: checkpoint.Models{Rule: rule}, options: SolverOptions{Device: options.Device}}
	if options.Plain {
		s.options.PreferRound = 1
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	for _, path := range paths {
		own, err := Open(path, s.options)
		if err != nil {
			return nil, err
		}
		s.models.Members, s.paths = append(s.models.Members, own.models.Members...), append(s.paths, own.paths...)
	}
	if _, needed := s.Threshold(); needed && options.Threshold == nil {
		if rule.Threshold, err = s.bestThreshold(ctx); err != nil {
			return nil, fmt.Errorf("cannot choose the threshold of retrieval: %w", err)
		}
	} else if !needed && options.Threshold != nil {
		return nil, settings.Wrongf("a threshold has no effect unless the members are a retrieval model " +
			"and a trained one; remove it")
	}
	return s, nil
}

// Threshold is the similarity above which retrieval answers, in an ensemble of retrieval and trained models.
func (s *Solver) Threshold() (_ float64, exists bool) {
	kinds := map[bool]bool{}
	for _, member := range s.models.Members {
		kinds[member.Config.Learns()] = true
	}
	if len(kinds) < 2 {
		return 0, false
	}
	return s.models.Rule.Threshold, true
}

// bestThreshold solves the validation part twice: always by retrieval, and never.
func (s *Solver) bestThreshold(ctx context.Context) (float64, error) {
	const wayOn = "give a threshold, or train the members on one split that has such a part, as with data.holdout"
	problems, err := s.Split("valid")
	if err != nil {
		return 0, fmt.Errorf("%w; %s", err, wayOn)
	}
	var always, never Evaluation
	for threshold, into := range []*Evaluation{&always, &never} {
		s.models.Rule.Threshold = float64(threshold)
		if *into, err = s.score(ctx, problems); err != nil {
			return 0, err
		}
	}
	if s.history().mark(&never); never.Leaks != nil && 2*never.LeakedWhole > len(problems) {
		return 0, settings.Wrongf("a member trained on %d of the %d problems of the first member's validation part; %s",
			never.LeakedWhole, len(problems), wayOn)
	}
	var trials []rank.Trial
	for i, o := range always.Outcomes {
		if !s.models.Members[o.Member-1].Config.Learns() {
			solved := never.Outcomes[i].Correct
			trials = append(trials, rank.Trial{Similarity: o.Probability, Retrieved: o.Correct, ModelSolved: solved})
		}
	}
	return rank.BestThreshold(trials), nil
}
