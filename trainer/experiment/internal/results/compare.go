package results

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/trainer/internal/config"
)

// A Comparison is a paired test of two rows, on the seeds and folds that both have finished.
type Comparison struct {
	Row        string     `json:"row"`
	Against    string     `json:"against"`
	Value      string     `json:"value,omitempty"`
	Test       string     `json:"test,omitempty"` // one of the table's further tests; empty for the rows' own problems
	Difference float64    `json:"difference"`
	Interval   [2]float64 `json:"interval_over_problems"` // of the difference
	Plain      *float64   `json:"plain_difference,omitempty"`
	Published  *float64   `json:"published_difference"`
	Seeds      int        `json:"seeds"`
	Problems   int        `json:"problems"`
	// OnlyRow counts the problems that the measure counts in more of the row's seeds than of the other's.
	OnlyRow     int      `json:"only_row"`
	OnlyAgainst int      `json:"only_against"`
	McNemarP    float64  `json:"mcnemar_p"`
	McNemarForm string   `json:"-"`
	PairedTP    *float64 `json:"paired_t_p"` // over seeds
	// The same two, by Holm's correction for all of the table's comparisons.
	HolmP  float64  `json:"mcnemar_p_holm"`
	HolmTP *float64 `json:"paired_t_p_holm"`

	sides  [2]Side // with the first seed
	models [2]string
}

// compare gives nothing if the two cannot be paired, and then a note that says why.
func (m measure) compare(row, against Row, test string) (_ *Comparison, note string) {
	refuse := func(why string) (*Comparison, string) {
		return nil, fmt.Sprintf("%s and %s %s, so they are not compared.", row.Title(), against.Title(), why)
	}
	if row.repeats(against) {
		return refuse("differ in no key that has an effect")
	}
	seeds, folds := common(row.seeds, against.seeds), common(row.folds, against.folds)
	rowSeeds, againstSeeds := seeds, seeds
	if len(row.seeds) > 0 && row.hasNoSeeds() {
		seeds, rowSeeds, againstSeeds = against.seeds, make([]int, len(against.seeds)), against.seeds
	} else if len(against.seeds) > 0 && against.hasNoSeeds() {
		seeds, rowSeeds, againstSeeds = row.seeds, row.seeds, make([]int, len(row.seeds))
	}
	if len(seeds) == 0 || len(folds) == 0 || len(row.firstTrial()) == 0 {
		return refuse("have no finished seed and fold in common")
	}
	first, second := row.trials(rowSeeds, folds), against.trials(againstSeeds, folds)
	if test != "" {
		first, second = onSharedProblems(row.test(test).runs.eachRun(rowSeeds, folds), against.test(test).runs.eachRun(againstSeeds, folds))
	}
	if len(first) == 0 {
		return refuse("share no scored problem of " + test)
	}
	for _, trial := range slices.Concat(first, second) {
		if !slices.EqualFunc(trial, first[0], sameProblem) {
			return refuse("were scored on different problems")
		}
	}

	a, b := m.score(first, nil), m.score(second, nil)
	c := &Comparison{
		Row: row.Name, Against: against.Name, Value: row.Value, Test: test, models: [2]string{row.model(), against.model()},
		Difference: a.Mean - b.Mean, Seeds: len(seeds), Problems: a.Problems, PairedTP: pairedT(means(a.BySeed, len(seeds)), means(b.BySeed, len(seeds))),
		sides: [2]Side{{row.Title(), first[0]}, {against.Title(), second[0]}},
	}
	if row.Published != nil && against.Published != nil && test == "" {
		c.Published = fraction(new(*row.variant.Published - *against.variant.Published))
		a, b := m.score(row.plain.trials(rowSeeds, folds), nil), m.score(against.plain.trials(againstSeeds, folds), nil)
		if a != nil && b != nil {
			c.Plain = new(a.Mean - b.Mean)
		}
	}
	// Each problem is one observation, however many seeds saw it; to count every seed's would shrink p unfairly.
	leads := make([]float64, len(first[0]))
	for problem := range leads {
		lead := m.hits(first, problem) - m.hits(second, problem)
		if leads[problem] = float64(lead) / float64(len(first)); lead > 0 {
			c.OnlyRow++
		} else if lead < 0 {
			c.OnlyAgainst++
		}
	}
	c.Interval = agrestiMin(leads)
	c.McNemarP, c.McNemarForm = mcNemar(c.OnlyRow, c.OnlyAgainst)
	return c, ""
}

// eachRun has the outcomes of each fold's run, seed by seed. A nil variant has none.
func (v *variant) eachRun(seeds, folds []int) (trials [][]outcome) {
	for _, seed := range seeds {
		for _, fold := range folds {
			trials = append(trials, v.trials([]int{seed}, []int{fold})...)
		}
	}
	return trials
}

// onSharedProblems keeps those that every run was scored on, since each leaves out the copies of what it trained on.
func onSharedProblems(first, second [][]outcome) (_, _ [][]outcome) {
	all, seenBy := slices.Concat(first, second), map[string]int{}
	name := func(o outcome) string { return o.ID + "\n" + o.GoldExpression }
	for i, trial := range all {
		for _, o := range trial {
			if seenBy[name(o)] == i {
				seenBy[name(o)]++
			}
		}
	}
	for i, trial := range all {
		all[i] = slices.DeleteFunc(slices.Clone(trial), func(o outcome) bool { return seenBy[name(o)] < len(all) })
	}
	if first == nil || second == nil || len(all[0]) == 0 {
		return nil, nil
	}
	return all[:len(first)], all[len(first):]
}

// means has that of each of count equal parts.
func means(values []float64, count int) (each []float64) {
	for part := range slices.Chunk(values, len(values)/count) {
		mean, _ := meanAndSD(part)
		each = append(each, mean)
	}
	return each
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

// hasKeys is false for a row that has only a published figure, or that borrows the cells of others.
func (v *variant) hasKeys() bool {
	return v.Ensemble == nil && v.hasProblems()
}

func (v *variant) tunes(key string) bool {
	return v.tries != nil && slices.ContainsFunc(v.tries[0].Settings, func(s string) bool { return strings.HasPrefix(s, key+" = ") })
}

// findDifferences holds the row's keys against those of the row that it is set against, or else of the first with any.
func (r *Row) findDifferences(rows []*variant) {
	other := reference(rows, r.variant, (*variant).hasKeys)
	if !r.hasKeys() || other == r.variant {
		return
	}
	r.DiffersFrom, r.other = other.Name, other
	for _, d := range config.Differences(other.Cells[0].Config.Config, r.Cells[0].Config.Config) {
		if !r.tunes(d.Key) && !other.tunes(d.Key) {
			r.Differences = append(r.Differences, d)
		}
	}
}

// repeats finds a row that trains just what another does. Runs from outside may differ in their code or their files.
func (r Row) repeats(other Row) bool {
	return r.other == other.variant && r.Differences == nil && r.tries == nil && other.tries == nil && r.Run == "" && other.Run == ""
}
