// Package tally turns the finished runs of a table into its figures, and those into a report's document.
package tally

import (
	"fmt"
	"slices"
	"strings"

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
	unpaired []string // why some comparisons are absent
}

// A Row is a variant's figures. Its score is nil until a run is finished, and for one that is only published.
type Row struct {
	Name      string       `json:"name"`
	Label     string       `json:"label"`
	Value     string       `json:"value,omitempty"` // of the sweep
	Score     *Score       `json:"score"`
	Published *float64     `json:"published"`
	Runs      int          `json:"runs"`
	Counted   int          `json:"runs_counted"`
	Groups    []GroupScore `json:"groups,omitempty"`

	*variant `json:"-"`
}

// A GroupScore is a row's figure on one group of problems.
type GroupScore struct {
	Label     string   `json:"label"`
	Score     *Score   `json:"score"`
	Published *float64 `json:"published"`
}

// New reads what the store has of a table. A run that cannot be read is missing, never an error.
func New(planned table.Table, runs store.Store) (*Tally, error) {
	t := &Tally{
		Title: planned.Title, Small: planned.Small, Part: planned.Part, Measure: planned.Measure, table: planned,
	}
	var known bool
	if t.measure, known = measures[planned.Measure]; !known {
		return nil, fmt.Errorf("this build has no measure %q; upgrade mathtree", planned.Measure)
	}
	variants, missing := make([]*variant, len(planned.Variants)), make([][]Missing, len(planned.Variants))
	for i, v := range planned.Variants {
		variants[i], missing[i] = gather(v, func(cell table.Cell, _ place) (run, store.State, string) {
			return read(cell, runs.Run(cell.Run, planned.Part))
		})
	}
	for i, v := range planned.Variants {
		if v.Ensemble != nil {
			var members []*variant
			for _, at := range planned.MembersOf(v) {
				members = append(members, variants[at])
			}
			if len(members) != len(v.Ensemble.Members) || len(members) == 0 {
				return nil, fmt.Errorf("the plan is damaged: it lacks the members of the row %s", v.Name)
			}
			variants[i], missing[i] = gatherEnsemble(v, members, planned.Part, runs)
		}
		t.Rows, t.Missing = append(t.Rows, t.rowOf(variants[i])), append(t.Missing, missing[i]...)
	}
	t.Complete = len(t.Missing) == 0
	t.compareRows()
	t.Banner, t.Protocol = Banner(planned), t.protocol()
	if !t.Complete {
		t.Banner = append(t.Banner, fmt.Sprintf("Partial: %d of %d runs are missing.", len(t.Missing), t.cellCount()))
	}
	return t, nil
}

func (t *Tally) rowOf(v *variant) Row {
	trials := v.trials(v.seeds, v.folds)
	row := Row{
		Name: v.Name, Label: v.Label, Value: v.Value, variant: v, Runs: len(v.Cells), Counted: len(v.counted()),
		Score: t.measure.score(trials, nil), Published: fraction(v.Published),
	}
	for _, group := range t.table.Groups {
		holds := func(o outcome) bool { return group.Holds(o.Tokens, o.operators()) }
		scored := GroupScore{Label: group.Label, Score: t.measure.score(trials, holds)}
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
		if comparison, note := t.measure.compare(row.variant, t.Rows[other].variant); comparison != nil {
			t.Comparisons = append(t.Comparisons, *comparison)
		} else {
			t.unpaired = append(t.unpaired, note)
		}
	}
}

func (t *Tally) cellCount() (count int) {
	for _, row := range t.Rows {
		count += row.Runs
	}
	return count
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
