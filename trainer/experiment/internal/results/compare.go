package results

import (
	"fmt"
	"slices"
)

// A Comparison is a paired test of two rows, on the seeds and folds that both have finished.
type Comparison struct {
	Row        string   `json:"row"`
	Against    string   `json:"against"`
	Value      string   `json:"value,omitempty"`
	Difference float64  `json:"difference"`
	Plain      *float64 `json:"plain_difference,omitempty"`
	Published  *float64 `json:"published_difference"`
	Seeds      int      `json:"seeds"`
	Problems   int      `json:"problems"`
	// OnlyRow counts the problems that the measure counts in more of the row's seeds than of the other's.
	OnlyRow     int      `json:"only_row"`
	OnlyAgainst int      `json:"only_against"`
	McNemarP    float64  `json:"mcnemar_p"`
	PairedTP    *float64 `json:"paired_t_p"` // over seeds

	sides [2]side
}

type side struct {
	*variant
	trials [][]outcome
}

// compare gives nothing if the two share no finished run, and a note if they cannot be paired.
func (m measure) compare(row, against *variant) (_ *Comparison, note string) {
	seeds, folds := common(row.seeds, against.seeds), common(row.folds, against.folds)
	rowSeeds, againstSeeds := seeds, seeds
	if len(seeds) > 0 && row.hasNoSeeds() {
		seeds, rowSeeds, againstSeeds = against.seeds, make([]int, len(against.seeds)), against.seeds
	} else if len(seeds) > 0 && against.hasNoSeeds() {
		seeds, rowSeeds, againstSeeds = row.seeds, row.seeds, make([]int, len(row.seeds))
	}
	if len(seeds) == 0 || len(folds) == 0 || len(row.firstTrial()) == 0 {
		return nil, fmt.Sprintf("%s and %s have no finished seed and fold in common, so they are not compared.",
			row.Title(), against.Title())
	}
	first, second := row.trials(rowSeeds, folds), against.trials(againstSeeds, folds)
	for _, trial := range slices.Concat(first, second) {
		if !slices.EqualFunc(trial, first[0], sameProblem) {
			return nil, fmt.Sprintf("%s and %s were scored on different problems, so they are not compared.",
				row.Title(), against.Title())
		}
	}

	a, b := m.score(first, nil), m.score(second, nil)
	c := &Comparison{
		Row: row.Name, Against: against.Name, Value: row.Value, sides: [2]side{{row, first}, {against, second}},
		Difference: a.Mean - b.Mean, Seeds: len(seeds), Problems: a.Problems,
	}
	if row.Published != nil && against.Published != nil {
		c.Published = fraction(new(*row.Published - *against.Published))
		if a, b := m.score(row.plainTrials(rowSeeds, folds), nil), m.score(against.plainTrials(againstSeeds, folds), nil); a != nil && b != nil {
			c.Plain = new(a.Mean - b.Mean)
		}
	}
	// Each problem is one observation, however many seeds saw it; to count every seed's would shrink p unfairly.
	for problem := range first[0] {
		if lead := m.hits(first, problem) - m.hits(second, problem); lead > 0 {
			c.OnlyRow++
		} else if lead < 0 {
			c.OnlyAgainst++
		}
	}
	c.McNemarP = McNemar(c.OnlyRow, c.OnlyAgainst).P
	if test, ok := PairedT(a.BySeed, b.BySeed); ok {
		c.PairedTP = &test.P
	}
	return c, ""
}

// hasNoSeeds finds a row that is one set of outcomes whatever grid.seeds is. It faces each seed of another row.
func (v *variant) hasNoSeeds() bool {
	return v.Predictions != "" || v.Run != "" || v.Ensemble != nil && len(v.Ensemble.Members) == 1
}

func (m measure) hits(trials [][]outcome, problem int) (count int) {
	for _, trial := range trials {
		if m.counts(trial[problem]) {
			count++
		}
	}
	return count
}

func sameProblem(a, b outcome) bool { return a.ID == b.ID && a.GoldExpression == b.GoldExpression }

func common(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(item int) bool { return !slices.Contains(b, item) })
}
