package rank

import (
	"math"
	"slices"
	"testing"

	"mathtree/dataset"
	"mathtree/decoder"
)

const times, over, first, second = 2, 3, 5, 6

// asking is a text of two numbers and one word, whose gold tree applies an operator to them.
func asking(word, operator int, a, b float64) dataset.Example {
	return dataset.Example{Words: []int{1, 1, word}, Numbers: []int{0, 1}, Values: []float64{a, b}, Target: [][]int{{operator}, {first}, {second}}}
}

func beamOf(probabilities map[int]float64) decoder.Prediction {
	tree := func(operator int) decoder.Prediction {
		return decoder.Prediction{Tokens: []int{operator, first, second}, LogProbability: math.Log(probabilities[operator])}
	}
	found := tree(times)
	found.Alternatives = []decoder.Prediction{tree(over), {Tokens: []int{over}, Invalid: true, LogProbability: math.Log(0.1)}}
	return found
}

func rankedBy(ranker Ranker, found decoder.Prediction, example dataset.Example) Beam {
	return Beam{Prediction: found, Example: example, Leaves: example.Values, PreferRound: 4, Ranker: ranker}
}

func TestARankerLearnsWhatAQuestionAsksFor(t *testing.T) {
	const total, share = 7, 8
	ranker, beam := make(Ranker, RankerSize), beamOf(map[int]float64{times: 0.4, over: 0.4})
	for range 50 {
		for _, example := range []dataset.Example{asking(total, times, 2, 5), asking(share, over, 2, 5)} {
			ranker.Learn(rankedBy(nil, beam, example), uncounted.Preference(4))
		}
	}
	for word, operator := range map[int]int{total: times, share: over} {
		example := asking(word, operator, 3, 6)
		rival := times + over - operator
		got := Rank(nil, rankedBy(ranker, beamOf(map[int]float64{operator: 0.3, rival: 0.5}), example))
		valued, invalid := math.Exp(got[0].LogProbability)+math.Exp(got[1].LogProbability), math.Exp(got[2].LogProbability)
		if got[0].Tokens[0] != operator || math.Abs(valued-0.8) > 1e-12 || math.Abs(invalid-0.1) > 1e-12 {
			t.Errorf("for the word %d, the beam becomes %+v", word, got)
		}
	}
}

func TestARankerLearnsNothingFromABeamWithoutTheAnswer(t *testing.T) {
	const plus = 0
	ranker, example := make(Ranker, RankerSize), asking(7, plus, 2, 5)
	ranker.Learn(rankedBy(nil, beamOf(map[int]float64{times: 0.4, over: 0.4}), example), uncounted.Preference(4))
	ranker.Learn(rankedBy(nil, decoder.Prediction{}, example), uncounted.Preference(4))
	if slices.ContainsFunc(ranker, func(weight float32) bool { return weight != 0 }) {
		t.Error("a weight has moved")
	}
}

func TestARankerThatNeverMetATrueZeroLeavesItAlone(t *testing.T) {
	const minus = 1
	beam := decoder.Prediction{Tokens: []int{minus, first, first}, LogProbability: math.Log(0.6)}
	beam.Alternatives = []decoder.Prediction{{Tokens: []int{times, first, second}, LogProbability: math.Log(0.4)}}
	ranker, taught := make(Ranker, RankerSize), asking(7, times, 2, 5)
	for range 50 {
		ranker.Learn(rankedBy(nil, beam, taught), uncounted.Preference(1))
	}
	for other, stays := range map[float64]bool{5: true, 2: false} {
		example := asking(7, minus, 5, other)
		all := Rank(nil, rankedBy(ranker, beam, example))
		got := all[slices.IndexFunc(all, func(c Candidate) bool { return c.Tokens[0] == minus })]
		if (got.LogProbability == beam.LogProbability) != stays {
			t.Errorf("with 5 and %v, the probability of 5 - 5 becomes %v", other, math.Exp(got.LogProbability))
		}
	}
}

func TestFeaturesStayWhereCheckpointsHaveThem(t *testing.T) {
	example := asking(7, over, 2, 5)
	got := features((&Beam{Example: example, Leaves: example.Values}).gold())
	if want := []int{125710, 10705, 41022, 10705, 21898, 124932, 67409, 48934, 56262, 70897, 116523, 123851, 7415}; !slices.Equal(got, want) {
		t.Errorf("the features are %#v", got)
	}
	var kinds []int
	for _, value := range []float64{-3, 0, 1, 300, 30, 3, 2.5, 0.5, 0.25, 0.125, 4.0 / 3, 1.0 / 17} {
		kinds = append(kinds, kind(value))
	}
	if want := []int{0, 1, 2, 3, 5, 7, 9, 10, 12, 14, 15, 18}; !slices.Equal(kinds, want) {
		t.Errorf("the kinds are %v", kinds)
	}
}
