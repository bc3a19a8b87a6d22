package results

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Test is the outcome of a two-sided test of the hypothesis that two rows do equally well.
type Test struct {
	Method    string // as a note under a table would name it
	Statistic float64
	P         float64
}

// Below this many discordant pairs the chi-squared approximation is poor.
const fewDiscordantPairs = 25

// McNemar compares two rows on the same problems, from the counts of those that only one of them solved.
// It is exact below 25 such problems, and takes the chi-squared form from there.
func McNemar(onlyFirst, onlySecond int) Test {
	if onlyFirst+onlySecond < fewDiscordantPairs {
		return McNemarExact(onlyFirst, onlySecond)
	}
	return McNemarChiSquared(onlyFirst, onlySecond)
}

// McNemarExact is the binomial form. Its statistic is the smaller count.
func McNemarExact(onlyFirst, onlySecond int) Test {
	fewer, more := float64(min(onlyFirst, onlySecond)), float64(max(onlyFirst, onlySecond))
	test := Test{Method: "McNemar's exact test", Statistic: fewer, P: 1}
	if fewer >= 0 && fewer < more {
		test.P = min(1, 2*mathext.RegIncBeta(more, fewer+1, 0.5)) // twice the binomial distribution's lower tail
	}
	return test
}

// McNemarChiSquared is the large-sample form, with continuity correction. Without a discordant pair P is 1.
func McNemarChiSquared(onlyFirst, onlySecond int) Test {
	test := Test{Method: "McNemar's chi-squared test with continuity correction", P: 1}
	if discordant := onlyFirst + onlySecond; discordant > 0 {
		excess := math.Abs(float64(onlyFirst-onlySecond)) - 1
		test.Statistic = excess * excess / float64(discordant)
		test.P = distuv.ChiSquared{K: 1}.Survival(test.Statistic)
	}
	return test
}

// PairedT tests the mean of first[i]-second[i]. It needs slices of one length, two pairs, and differences that vary.
func PairedT(first, second []float64) (test Test, ok bool) {
	if len(first) != len(second) {
		return Test{}, false
	}
	differences := Summarise(floats.SubTo(make([]float64, len(first)), first, second))
	// Equal differences still vary by the rounding of the subtraction, which would pass for overwhelming evidence.
	rounding := 1e-14 * max(floats.Norm(first, math.Inf(1)), floats.Norm(second, math.Inf(1)))
	if !(differences.SD > rounding) {
		return Test{}, false
	}
	t := differences.Mean / differences.standardError()
	return Test{Method: "paired t-test", Statistic: t, P: 2 * differences.student().Survival(math.Abs(t))}, true
}
