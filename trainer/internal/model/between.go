package model

import (
	"cmp"
	"context"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/trainer/internal/rank"
)

// Reviser is the decoder or else its config, if either is one.
func (m *Model) Reviser() decoder.Reviser {
	own, _ := m.decoder.(decoder.Reviser)
	ofConfig, _ := m.config.Decoder.chosen().(decoder.Reviser)
	return cmp.Or(own, ofConfig)
}

// EachBeam gives the whole beam of a plain search for each example in turn. When ctx ends it returns the cause.
func (m *Model) EachBeam(ctx context.Context, all []dataset.Example, search decoder.Search, use func(rank.Beam)) error {
	search.PreferRound, search.Alternatives = 1, search.Beam-1
	for batch := range slices.Chunk(all, SearchBatch(search)) {
		beams, err := m.Solve(batch, search)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		for _, beam := range beams {
			use(beam)
		}
	}
	return nil
}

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
	preference := m.Answers.Preference(search.PreferRound)
	learn := func(beam rank.Beam) { ranker.Learn(beam, preference) }
	if err := m.EachBeam(ctx, examples[:m.config.RankerProblems(len(examples))], search, learn); err != nil {
		return err
	}
	return cgo.Run(m.Device, func(s *cgo.Scope) { m.Weights[rankerName].Assign(s.Floats(ranker, len(ranker))) })
}
