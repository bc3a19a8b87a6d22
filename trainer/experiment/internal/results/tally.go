// Package results turns the finished runs of a table into its figures, and those into a report's document.
package results

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/table"
)

// A Tally is a table's figures so far. Shares, the published ones too, are from 0 to 1.
type Tally struct {
	Title       string       `json:"title"`
	Small       bool         `json:"small"`
	Complete    bool         `json:"complete"`
	Banner      []string     `json:"banner,omitempty"`
	Part        string       `json:"part"`
	Measure     string       `json:"measure"`
	Rows        []Row        `json:"rows"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	Protocol    []string     `json:"protocol"`
	Missing     []Missing    `json:"missing,omitempty"`

	table    table.Table
	measure  measure
	fields   []string // that group the problems
	remark   error    // on a field that does not
	unpaired []string // why some comparisons are absent
	// showsPlain is set where ranked searches would otherwise stand beside published figures.
	showsPlain bool
	notPlain   []string // why some rows then lack the plain search's figures
}

// A Row is a variant's figures. Its score is nil until a run is finished, and for one that is only published.
type Row struct {
	Name      string         `json:"name"`
	Label     string         `json:"label"`
	Value     string         `json:"value,omitempty"` // of the sweep
	Score     *Score         `json:"score"`
	Unleaked  *Score         `json:"unleaked,omitempty"` // on the problems whose words no training problem has, if some do
	Plain     *Score         `json:"plain,omitempty"`    // with no preference and no ranker, in a table that has those and published figures
	Published *float64       `json:"published"`
	Runs      int            `json:"runs"`
	Counted   int            `json:"runs_counted"`
	Groups    []GroupScore   `json:"groups,omitempty"`
	By        []GroupScore   `json:"by,omitempty"`
	Errors    map[string]int `json:"errors,omitempty"` // of the first seed, by kind
	Tests     []TestScore    `json:"tests,omitempty"`
	Tuning    []Try          `json:"tuning,omitempty"`
	// Differences are from the row DiffersFrom: the one that it is set against, or else the first with a recipe.
	DiffersFrom string       `json:"differs_from,omitempty"`
	Differences []Difference `json:"differences,omitempty"`

	*variant `json:"-"`
	other    *variant // the one named DiffersFrom
}

// A GroupScore is a row's figure on one group of problems.
type GroupScore struct {
	Field     string   `json:"field,omitempty"`
	Label     string   `json:"label"`
	Score     *Score   `json:"score"`
	Plain     *Score   `json:"plain,omitempty"`
	Published *float64 `json:"published"`
}

// New reads what the store has of a table. A run that cannot be read is missing, and no error.
func New(planned table.Table, runs store.Store) (*Tally, error) {
	t := &Tally{
		Title: planned.Title, Small: planned.Small, Part: planned.Part, Measure: planned.Measure, table: planned,
	}
	var known bool
	if t.measure, known = measures[planned.Measure]; !known {
		return nil, fmt.Errorf("this build has no measure %q; upgrade mathtree", planned.Measure)
	}
	variants, err := t.gatherRows(runs)
	if err != nil {
		return nil, err
	}
	t.searchPlainly(variants, runs)
	for _, v := range variants {
		row := t.rowOf(v)
		row.Tests = t.testsOf(v, runs)
		t.Rows, t.Missing = append(t.Rows, row), append(t.Missing, v.missing...)
	}
	t.remark = t.GroupBy(planned.By)
	t.Complete = len(t.Missing) == 0
	t.findDifferences()
	t.compareRows()
	t.Banner, t.Protocol = Banner(planned), t.protocol()
	if !t.Complete {
		t.Banner = append(t.Banner, fmt.Sprintf("Partial: %d of %d runs are missing.", len(t.Missing), t.cellCount()))
	}
	return t, nil
}

// A Side is one model's outcomes.
type Side struct {
	Name     string
	Outcomes []trainer.Outcome
}

// Of tallies outcomes that come from no table. Two sides must have the same problems in one order, and are compared.
func Of(title string, cases int, sides ...Side) *Tally {
	t := &Tally{Title: title, Complete: true, Measure: "accuracy", measure: measures["accuracy"], table: table.Table{Cases: cases}}
	for i, side := range sides {
		planned := table.Variant{Row: table.Row{Name: fmt.Sprint(i), Label: side.Name}, Cells: []table.Cell{{Run: fmt.Sprint(i)}}}
		if i+1 < len(sides) {
			planned.Against = fmt.Sprint(i + 1)
		}
		t.Rows = append(t.Rows, t.rowOf(gather(planned, func(table.Cell, place) (run, store.State, string) {
			return run{outcomes: withGold(side.Outcomes)}, store.Finished, ""
		})))
	}
	t.compareRows()
	return t
}

func (t *Tally) rowOf(v *variant) Row {
	trials, plain := v.trials(v.seeds, v.folds), v.plainTrials(v.seeds, v.folds)
	row := Row{
		Name: v.Name, Label: v.Label, Value: v.Value, variant: v, Runs: len(v.Cells), Counted: len(v.counted()),
		Score: t.measure.score(trials, nil), Unleaked: t.measure.unleaked(trials), Published: fraction(v.Published),
		Errors: errorsOf(v.firstTrial()), Tuning: v.tries, Plain: t.measure.score(plain, nil),
	}
	for _, group := range t.table.Groups {
		holds := func(o outcome) bool { return group.Holds(o.Tokens, o.operators()) }
		scored := GroupScore{Label: group.Label, Score: t.measure.score(trials, holds), Plain: t.measure.score(plain, holds)}
		if published, given := group.Published[v.Name]; given {
			scored.Published = fraction(&published)
		}
		row.Groups = append(row.Groups, scored)
	}
	return row
}

func (t *Tally) compareRows() {
	for _, row := range t.Rows {
		other := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == row.Against && r.Value == row.Value })
		if row.Against == "" || other < 0 {
			continue
		}
		if row.repeats(t.Rows[other]) {
			t.unpaired = append(t.unpaired, fmt.Sprintf("%s and %s differ in no key that has an effect, so they are not compared.",
				row.Title(), t.Rows[other].Title()))
		} else if comparison, note := t.measure.compare(row.variant, t.Rows[other].variant); comparison != nil {
			t.Comparisons = append(t.Comparisons, *comparison)
		} else {
			t.unpaired = append(t.unpaired, note)
		}
	}
}

func (t *Tally) cellCount() (count int) {
	for _, row := range t.Rows {
		count += row.Runs * max(len(row.Tuning), 1)
	}
	return count
}

// Paths lists the files and folders that the configs of the rows name.
func (t *Tally) Paths() (paths []string) {
	for _, row := range t.trained() {
		c := row.Cells[0].Config
		if paths = slices.AppendSeq(paths, maps.Values(c.Inputs())); filepath.IsAbs(c.Encoder.Pretrained.Model) {
			paths = append(paths, c.Encoder.Pretrained.Model)
		}
	}
	return paths
}

// trained lists the rows that are not only published.
func (t *Tally) trained() []Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return row.Runs == 0 })
}

// Banner says what sets a table apart from the experiment that its file describes.
func Banner(planned table.Table) (banner []string) {
	if planned.Small {
		banner = append(banner, "Small budget: not the full settings, so do not compare with published figures.")
	}
	if len(planned.Overrides) > 0 {
		banner = append(banner, "Changed by --set: "+report.Plain(strings.Join(planned.Overrides, ", "))+".")
	}
	return banner
}
