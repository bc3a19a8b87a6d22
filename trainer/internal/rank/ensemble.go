package rank

import (
	"cmp"
	"math"
	"slices"

	"mathtree/decoder"
)

// The ways in which an ensemble's models decide.
const (
	Sum       = "sum"       // the value whose expressions have the most probability in all
	Likeliest = "likeliest" // the likeliest of the members' own choices, as in Wang et al. (2018)
)

// A Rule is how an ensemble chooses. The export's ensemble.tmpl is this file for one text.
type Rule struct {
	Name string `json:"name"`
	// Threshold is the similarity above which a retrieval member goes before the models, as in Wang et al. (2017).
	Threshold float64 `json:"threshold"`
}

// A Ballot is what one member found for a problem.
type Ballot struct {
	decoder.Prediction
	Numbers, Leaves []float64 // as for [Preference.Order]
	Retrieved       bool      // its probabilities are similarities
}

// A Choice is an expression in the tokens of the member that wrote it.
type Choice struct {
	decoder.Prediction
	Member int // from 0
}

// SameValue is the relative gap within which two values are one. Floats round differently in different trees.
const SameValue = 1e-9

func sameValue(a, b float64) bool { return math.Abs(a-b) <= SameValue*max(1, math.Abs(b)) }

// Choices lists a prediction and then its alternatives.
func Choices(p decoder.Prediction, member int) []Choice {
	all := []Choice{{p, member}}
	all[0].Alternatives = nil
	for _, other := range p.Alternatives {
		all = append(all, Choice{other, member})
	}
	return all
}

// joined undoes Choices.
func joined(choices []Choice) decoder.Prediction {
	first := choices[0].Prediction
	for _, other := range choices[1:] {
		first.Alternatives = append(first.Alternatives, other.Prediction)
	}
	return first
}

type entry struct {
	Choice
	tier         int // a lower one wins whatever its merit
	value, merit float64
}

// Rank orders the expressions that have a value. If none has, it gives the first member's choice. Under Sum, the preference
// discounts each value as it does the expression that stands for it.
func (r Rule) Rank(ballots []Ballot, preference Preference) (ranking []Choice) {
	var entries, sums []entry
	models := 0.0
	for member, ballot := range ballots {
		tier := 2
		switch {
		case !ballot.Retrieved:
			models++
		case ballot.LogProbability > math.Log(r.Threshold):
			tier = 0
		default: // for want of any other answer
			tier = 4
		}
		for place, choice := range Choices(ballot.Prediction, member) {
			switch e := (entry{choice, tier + min(place, 1), valueOf(choice.Prediction, ballot.Leaves), math.Exp(choice.LogProbability)}); {
			case math.IsNaN(e.value):
			case r.Name == Sum && !ballot.Retrieved:
				sums = added(sums, e)
			default:
				entries = append(entries, e)
			}
		}
	}
	for _, e := range sums {
		e.tier, e.LogProbability = 2, math.Log(e.merit/models)
		e.merit /= preference.discount(e.Prediction, ballots[e.Member].Numbers, ballots[e.Member].Leaves)
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		return Choices(ballots[0].Prediction, 0)[:1]
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(a.tier-b.tier, cmp.Compare(b.merit, a.merit)) })
	for _, e := range entries {
		ranking = append(ranking, e.Choice)
	}
	return ranking
}

// added gives an entry's merit to the sum of its value, for which the likeliest expression stands.
func added(sums []entry, e entry) []entry {
	at := slices.IndexFunc(sums, func(sum entry) bool { return sameValue(sum.value, e.value) })
	if at < 0 {
		return append(sums, e)
	}
	if sums[at].merit += e.merit; e.LogProbability > sums[at].LogProbability {
		sums[at].Choice = e.Choice
	}
	return sums
}

// A Trial is a problem that both retrieval and the models have tried.
type Trial struct {
	Similarity             float64
	Retrieved, ModelSolved bool // whether each was right
}

// BestThreshold solves the most trials, and of those that do, retrieves the least. It lies midway between two
// similarities, so that rounding moves no trial across it.
func BestThreshold(trials []Trial) float64 {
	trials = append(slices.Clone(trials), Trial{})
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Compare(b.Similarity, a.Similarity) })
	threshold, gain, best := 1.0, 0, 0
	for i, trial := range trials[:len(trials)-1] {
		if trial.Retrieved && !trial.ModelSolved {
			gain++
		} else if trial.ModelSolved && !trial.Retrieved {
			gain--
		}
		if next := trials[i+1].Similarity; next < trial.Similarity && gain > best {
			threshold, best = (trial.Similarity+next)/2, gain
		}
	}
	return threshold
}
