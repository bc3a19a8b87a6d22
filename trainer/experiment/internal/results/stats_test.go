package results

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Expected values are from SciPy 1.17.1 and statsmodels 0.15.0.
func check(t *testing.T, input, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		t.Errorf("%v: -want +got:\n%s", input, diff)
	}
}

// numpy.std(ddof=1), and scipy.stats.t.interval(0.95, n-1, mean, scipy.stats.sem(values)).
func TestMeansEqualSciPys(t *testing.T) {
	for _, c := range []struct {
		values              []float64
		mean, sd, low, high float64
	}{
		{[]float64{74.1, 74.6}, 74.35, 0.353553390593274, 71.1734488159563, 77.5265511840437},
		{
			[]float64{0.743, 0.751, 0.738, 0.749, 0.756},
			0.7474, 0.00702139587261679, 0.738681785527835, 0.756118214472165,
		},
		{[]float64{-3, 0, 2.5, 10}, 2.375, 5.55840204855076, -6.46965803134589, 11.2196580313459},
		{[]float64{1e9 + 1, 1e9 + 2, 1e9 + 4}, 1000000002.33333, 1.52752523165195, 999999998.53875, 1000000006.12792},
		{[]float64{0.1, 0.1, 0.1}, 0.1, 0, 0.1, 0.1}, // the limit; SciPy refuses a scale of 0
	} {
		summary := Summarise(c.values)
		interval, ok := summary.Interval()
		want := []any{Summary{len(c.values), c.mean, c.sd}, Interval{c.low, c.high}, true}
		check(t, c.values, want, []any{summary, interval, ok})
	}
}

func TestFewerThanTwoValuesHaveNoInterval(t *testing.T) {
	for want, values := range map[Summary][]float64{{}: nil, {N: 1, Mean: 0.7}: {0.7}} {
		_, ok := Summarise(values).Interval()
		check(t, values, []any{want, false}, []any{Summarise(values), ok})
	}
}

// statsmodels.stats.proportion.proportion_confint(correct, total, method="wilson").
func TestWilsonEqualsStatsmodels(t *testing.T) {
	for counts, want := range map[[2]int]Interval{
		{756, 1000}:    {0.728433531820657, 0.781607167834739},
		{17209, 23162}: {0.737316543166822, 0.748571267988604},
		{3, 7}:         {0.15821985525147, 0.749541635472343},
		{0, 20}:        {0, 0.161125158052819},
		{20, 20}:       {0.83887484194718, 1},
		{0, 1}:         {0, 0.793450685622763},
		{1, 1}:         {0.206549314377237, 1},
		{0, 0}:         {},
		{3, 2}:         {},
		{-1, 2}:        {},
	} {
		got, ok := Wilson(counts[0], counts[1])
		check(t, counts, []any{want, want != Interval{}}, []any{got, ok})
	}
}

// statsmodels.stats.contingency_tables.mcnemar([[0, b], [c, 0]]), with exact=True and exact=False.
func TestMcNemarEqualsStatsmodels(t *testing.T) {
	for _, c := range []struct {
		b, c                                   int
		exact, exactP, chiSquared, chiSquaredP float64
	}{
		{0, 0, 0, 1, 0, 1}, // statsmodels' chi-squared form divides by zero here
		{0, 1, 0, 1, 0, 1},
		{5, 5, 5, 1, 0.1, 0.751829634045849},
		{0, 10, 0, 0.001953125, 8.1, 0.00442652585791983},
		{3, 12, 3, 0.03515625, 4.26666666666667, 0.0388671038124173},
		{17, 7, 7, 0.0639146566390991, 3.375, 0.0661925797221935},
		{18, 7, 7, 0.0432852506637573, 4, 0.0455002638963586},
		{30, 30, 30, 1, 0.0166666666666667, 0.897278961260083},
		{121, 59, 59, 4.43444926375516e-06, 20.6722222222222, 5.45009482542712e-06},
		{1900, 2100, 1900, 0.00164926637513573, 9.90025, 0.00165256320387159},
		{2500, 1500, 1500, 8.8236404939098e-57, 249.50025, 3.33726053950273e-56},
	} {
		exact, large := McNemarExact(c.b, c.c), McNemarChiSquared(c.b, c.c)
		want := []float64{c.exact, c.exactP, c.chiSquared, c.chiSquaredP}
		check(t, c, want, []float64{exact.Statistic, exact.P, large.Statistic, large.P})
	}
	check(t, "24 discordant pairs", McNemarExact(17, 7), McNemar(17, 7))
	check(t, "25 discordant pairs", McNemarChiSquared(18, 7), McNemar(18, 7))
}

// scipy.stats.ttest_rel(first, second).
func TestPairedTEqualsSciPys(t *testing.T) {
	for _, c := range []struct {
		first, second []float64
		t, p          float64
	}{
		{
			[]float64{74.3, 75.1, 73.8, 74.9, 75.6}, []float64{70.0, 70.9, 70.2, 69.5, 71.3},
			14.989988778961, 0.000115390349065046,
		},
		{[]float64{1, 2}, []float64{2, 5}, -2, 0.295167235300867},
		{[]float64{1, 2, 3}, []float64{3, 2, 1}, 0, 1},
		{[]float64{0.5, 0.61, 0.58, 0.7}, []float64{0.52, 0.6, 0.63, 0.69}, -0.870388279778489, 0.448136399982885},
	} {
		got, ok := PairedT(c.first, c.second)
		check(t, c, []any{c.t, c.p, true}, []any{got.Statistic, got.P, ok})
	}
}

func TestPairedTNeedsDifferencesThatVary(t *testing.T) {
	for _, pair := range [][2][]float64{
		{nil, nil}, {{1}, {2}}, {{1, 2}, {1}}, {{1, 2}, {1, 2}}, {{0.3, 0.8, 0.5}, {0.2, 0.7, 0.4}},
	} {
		if test, ok := PairedT(pair[0], pair[1]); ok {
			t.Errorf("%v gives %+v", pair, test)
		}
	}
}
