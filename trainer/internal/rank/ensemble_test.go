package rank

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"mathtree/decoder"
)

func TestEachRuleRanksAsItSays(t *testing.T) {
	const add, subtract, divide, a, b, zero = 0, 1, 3, 5, 6, 7
	trees := map[string][]int{"a+b": {add, a, b}, "b+a": {add, b, a}, "a-b": {subtract, a, b}, "a/b": {divide, a, b}, "a/0": {divide, a, zero}}
	trees["0/a"], trees["a-a"] = []int{divide, zero, a}, []int{subtract, a, a}
	beam := func(retrieved bool, found ...any) Beam {
		var all []decoder.Prediction
		for i := 0; i < len(found); i += 2 {
			tokens, known := trees[found[i].(string)]
			all = append(all, decoder.Prediction{Tokens: tokens, Invalid: !known, LogProbability: math.Log(found[i+1].(float64))})
		}
		all[0].Alternatives = all[1:]
		own := beamFor(all[0], 1, 7, 3, 0)
		own.Retrieved = retrieved
		return own
	}
	models := []Beam{beam(false, "a-b", 0.5, "a+b", 0.45), beam(false, "b+a", 0.4, "a/b", 0.3), beam(false, "a/0", 0.9, "junk", 0.1)}
	hybrid := []Beam{beam(true, "a/b", 0.5), beam(false, "a+b", 0.9)}
	for _, c := range []struct {
		rule        Rule
		preferRound float64
		beams       []Beam
		want        string
	}{
		{Rule{Likeliest, 0}, 1, models, "0:a-b 0.50, 1:b+a 0.40, 0:a+b 0.45, 1:a/b 0.30"},
		{Rule{Sum, 0}, 1, models, "0:a+b 0.28, 0:a-b 0.17, 1:a/b 0.10"},
		{Rule{Sum, 0}, 1, []Beam{beam(false, "a/b", 0.8), beam(false, "a-b", 0.1)}, "0:a/b 0.40, 1:a-b 0.05"},
		{Rule{Sum, 0}, 3, []Beam{beam(false, "a/b", 0.8), beam(false, "a-b", 0.1)}, "1:a-b 0.05, 0:a/b 0.40"},
		{Rule{Sum, 0}, 3, []Beam{beam(false, "0/a", 0.8), beam(false, "a-b", 0.1)}, "0:0/a 0.40, 1:a-b 0.05"},
		{Rule{Sum, 0}, 3, []Beam{beam(false, "a-a", 0.8), beam(false, "a-b", 0.1)}, "1:a-b 0.05, 0:a-a 0.40"},
		{Rule{Sum, 0.49}, 1, hybrid, "0:a/b 0.50, 1:a+b 0.90"},
		{Rule{Likeliest, 0.5}, 1, hybrid, "1:a+b 0.90, 0:a/b 0.50"},
		{Rule{Sum, 1}, 1, []Beam{models[2], hybrid[0]}, "1:a/b 0.50"},
		{Rule{Sum, 0}, 1, []Beam{models[2], models[2]}, "0:a/0 0.90"},
	} {
		var got []string
		c.beams[len(c.beams)-1].PreferRound = c.preferRound // the keenest member's counts for all
		for _, choice := range Rank(&c.rule, c.beams...) {
			for name, tokens := range trees {
				if fmt.Sprint(tokens) == fmt.Sprint(choice.Tokens) {
					got = append(got, fmt.Sprintf("%d:%s %.2f", choice.Member, name, math.Exp(choice.LogProbability)))
				}
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%v gives %q, not %s", c.rule, got, c.want)
		}
	}
}

func TestTheBestThreshold(t *testing.T) {
	gain, loss := func(s float64) Trial { return Trial{s, true, false} }, func(s float64) Trial { return Trial{s, false, true} }
	for want, trials := range map[float64][]Trial{
		1:     {loss(0.9), gain(0.5), {0.25, true, true}},
		0.625: {loss(0.5), gain(0.75), gain(0.25)},
		0.375: {gain(1), gain(0.5), loss(0.5), gain(0.5), loss(0.25)},
		0.875: {gain(1), gain(0.75), loss(0.75)}, // no threshold parts a tie
		0.25:  {gain(0.5)},
	} {
		if got := BestThreshold(trials); got != want {
			t.Errorf("%v gives %v, not %v", trials, got, want)
		}
	}
}
