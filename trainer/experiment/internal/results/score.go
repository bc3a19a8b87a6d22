package results

import (
	"math"
)

// A measure is a share of the problems.
type measure struct {
	title, meaning string
	counts         func(outcome) bool
}

var measures = map[string]measure{
	"accuracy": {
		"Accuracy", "that got the right value", func(o outcome) bool { return o.Correct },
	},
	"exact_match": {
		"Exact match", "that got the gold tree", func(o outcome) bool { return o.ExactMatch },
	},
	"invalid_templates": {
		"Invalid templates", "that got no valid tree", func(o outcome) bool { return o.InvalidTemplate },
	},
}

// A Score is a measure, from 0 to 1, with the folds of each seed pooled.
type Score struct {
	Mean     float64   `json:"mean"`
	SD       *float64  `json:"sd"` // nil for one seed
	BySeed   []float64 `json:"by_seed"`
	Problems int       `json:"problems"` // that one seed is scored on
	// The 95% intervals: for other problems of this kind, and for other seeds.
	OverProblems [2]float64  `json:"interval_over_problems"`
	OverSeeds    *[2]float64 `json:"interval_over_seeds"`
}

// score takes the problems that a filter keeps, or all without one. It is nil if there are none.
func (m measure) score(trials [][]outcome, keep func(outcome) bool) *Score {
	var s Score
	for _, trial := range trials {
		hits, total := 0, 0
		for _, o := range trial {
			if keep != nil && !keep(o) {
				continue
			}
			if total++; m.counts(o) {
				hits++
			}
		}
		if total > 0 {
			s.BySeed, s.Problems = append(s.BySeed, float64(hits)/float64(total)), total
		}
	}
	summary := Summarise(s.BySeed)
	// Seeds share their problems, so more of them do not narrow this interval.
	wilson, ok := Wilson(int(math.Round(summary.Mean*float64(s.Problems))), s.Problems)
	if !ok {
		return nil
	}
	s.Mean, s.OverProblems = summary.Mean, [2]float64{wilson.Low, wilson.High}
	if interval, ok := summary.Interval(); ok {
		s.SD, s.OverSeeds = &summary.SD, &[2]float64{max(interval.Low, 0), min(interval.High, 1)}
	}
	return &s
}

// fraction turns a published percentage into the unit of a score.
func fraction(percent *float64) *float64 {
	if percent == nil {
		return nil
	}
	return new(math.Round(*percent*1e6) / 1e8) // or 74.3 would print as 0.7429999999999999
}
