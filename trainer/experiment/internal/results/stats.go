package results

// This file has the summaries, intervals and paired tests of a results table. Nothing here returns NaN or an
// infinity: what too few values cannot give is reported as absent.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// upperQuantile leaves 2.5% in each tail, so every interval here has 95% confidence.
const upperQuantile = 0.975

// A Summary describes repeated measurements, such as one accuracy a seed.
type Summary struct {
	N    int
	Mean float64 // 0 without values
	SD   float64 // the sample standard deviation, over N-1; 0 below two values
}

// An Interval is a two-sided 95% confidence interval.
type Interval struct{ Low, High float64 }

// Summarise takes finite values.
func Summarise(values []float64) Summary {
	switch {
	case len(values) == 0:
		return Summary{}
	case slices.Min(values) == slices.Max(values): // summing would round, and leave a spread where there is none
		return Summary{N: len(values), Mean: values[0]}
	}
	mean, sd := stat.MeanStdDev(values, nil)
	return Summary{N: len(values), Mean: mean, SD: sd}
}

// Interval is Student's t interval for the mean. It needs two values.
func (s Summary) Interval() (interval Interval, ok bool) {
	if s.N < 2 {
		return Interval{}, false
	}
	margin := s.student().Quantile(upperQuantile) * s.standardError()
	return Interval{s.Mean - margin, s.Mean + margin}, true
}

func (s Summary) standardError() float64 { return s.SD / math.Sqrt(float64(s.N)) }

func (s Summary) student() distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: float64(s.N - 1)} }

// Wilson is the score interval for the proportion correct/total, within 0 and 1. It needs one trial.
func Wilson(correct, total int) (interval Interval, ok bool) {
	if total < 1 || correct < 0 || correct > total {
		return Interval{}, false
	}
	z := distuv.UnitNormal.Quantile(upperQuantile)
	lowerBound := func(hits, misses float64) float64 {
		if hits == 0 {
			return 0
		}
		return (hits + z*z/2 - z*math.Sqrt(hits*misses/(hits+misses)+z*z/4)) / (hits + misses + z*z)
	}
	right, wrong := float64(correct), float64(total-correct)
	return Interval{lowerBound(right, wrong), 1 - lowerBound(wrong, right)}, true
}
