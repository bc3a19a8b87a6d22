package model

import (
	"context"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/trainer/internal/rank"
)

const rankerName = "ranker.weight"

// HasRanker says whether a search that prefers round answers also has a learnt ranker.
func (m *Model) HasRanker() bool { return m.config.Ranker.Enabled }

// RankerProblems is how many problems of a training part the ranker has searched in each epoch.
func (c Config) RankerProblems(train int) int {
	if !c.Ranker.Enabled {
		return 0
	}
	return min(train, c.Ranker.Problems)
}

// ranker is a copy on the host, where values are computed.
func (m *Model) ranker(s *cgo.Scope) rank.Ranker { return m.Weights[rankerName].In(s).Floats() }

// TrainRanker has the ranker learn from what the model now finds for some examples. It changes nothing if it fails.
func (m *Model) TrainRanker(ctx context.Context, examples []dataset.Example, search decoder.Search) error {
	var ranker rank.Ranker
	if err := cgo.Run(m.Device, func(s *cgo.Scope) { ranker = m.ranker(s) }); err != nil {
		return err
	}
	plain := search
	plain.PreferRound, plain.Alternatives = 1, search.Beam-1
	for batch := range slices.Chunk(examples[:m.config.RankerProblems(len(examples))], SearchBatch(search)) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		beams, err := m.Solve(batch, plain)
		if err != nil {
			return err
		}
		for _, beam := range beams {
			ranker.Learn(beam, m.Answers.Preference(search.PreferRound))
		}
	}
	return cgo.Run(m.Device, func(s *cgo.Scope) { m.Weights[rankerName].Assign(s.Floats(ranker, len(ranker))) })
}
