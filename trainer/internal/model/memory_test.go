package model

import (
	"errors"
	"slices"
	"testing"

	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/encoder"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/rank"
)

// cramped has memory for only so many problems.
type cramped struct {
	decoder.Decoder
	room int
}

func (c cramped) Solve(memory encoder.Memory, problems []decoder.Problem, search decoder.Search) []decoder.Prediction {
	if len(problems) > c.room {
		panic(errors.New("CUDA out of memory. Tried to allocate 2.00 GiB"))
	}
	return c.Decoder.Solve(memory, problems, search)
}

// counting notes the size of each batch.
type counting struct {
	decoder.Decoder
	sizes *[]int
}

func (c counting) Solve(memory encoder.Memory, problems []decoder.Problem, search decoder.Search) []decoder.Prediction {
	*c.sizes = append(*c.sizes, len(problems))
	return c.Decoder.Solve(memory, problems, search)
}

func TestSearchHalvesABatchThatDoesNotFit(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch, search := examplesOf(splits.Train[:11], vocabulary), decoder.Search{Beam: 3, MaxNodes: 5}
	m := newLearner(t, configWithoutDropout(t, small), vocabulary, batch, false).Model
	want, err := m.Solve(batch, search)
	testkit.Check(t, err)

	whole := m.decoder
	m.decoder = cramped{whole, 2}
	got, err := m.Solve(batch, search)
	testkit.Check(t, err)
	if !slices.EqualFunc(got, want, func(a, b rank.Beam) bool { return slices.Equal(a.Tokens, b.Tokens) }) {
		t.Errorf("in parts: %v\nwhole: %v", got, want)
	}

	m.decoder = counting{whole, new([]int)}
	long := batch[0]
	long.Words = slices.Concat(long.Words, make([]int, 2000-len(long.Words)))
	_, err = m.Solve(slices.Repeat([]dataset.Example{long}, 16), search)
	testkit.Check(t, err)
	if sizes := *m.decoder.(counting).sizes; !slices.Equal(sizes, []int{4, 4, 4, 4}) {
		t.Errorf("16 texts of 2,000 tokens are solved in batches of %v", sizes)
	}

	m.decoder = cramped{whole, 0}
	_, err = m.Solve(batch, search)
	testkit.WantError(t, err, "search ran out of memory on one problem, with a beam of 3; lower search.beam")
}
