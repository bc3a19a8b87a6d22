package results

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/store"
)

// unleaked is nil unless some problems are known to be leaked, and some are not.
func (m measure) unleaked(trials [][]outcome) *Score {
	all := slices.Concat(trials...)
	if slices.ContainsFunc(all, func(o outcome) bool { return o.Leaked == nil }) || !slices.ContainsFunc(all, func(o outcome) bool { return *o.Leaked }) {
		return nil
	}
	return m.score(trials, func(o outcome) bool { return !*o.Leaked })
}

// A TestScore is a row's figure on another set or file. Each run is a trial of its own.
type TestScore struct {
	Data     string `json:"data"`
	Score    *Score `json:"score"`
	Unleaked *Score `json:"unleaked,omitempty"`
	LeftOut  int    `json:"copies_left_out,omitempty"` // by the run that trained on the most
}

func (t *Tally) testsOf(v *variant, runs store.Store) (scores []TestScore) {
	for _, data := range t.table.Tests {
		var trials [][]outcome
		leftOut := 0
		for _, r := range v.counted() {
			if r.model.Runs == nil { // a file of predictions
				break
			}
			scored, err := runs.Score(r.model, data)
			if err != nil {
				v.missing, trials = append(v.missing, Missing{v.Title(), r.cell.Run + " on " + data, store.Failed, err.Error()}), nil
				break
			}
			trials, leftOut = append(trials, withGold(scored.Outcomes)), max(leftOut, *cmp.Or(scored.LeftOut, new(0)))
		}
		scores = append(scores, TestScore{data, t.measure.score(trials, nil), t.measure.unleaked(trials), leftOut})
	}
	return scores
}

func (t *Tally) tests() report.Section {
	rows := slices.DeleteFunc(t.trained(), func(row Row) bool {
		return !slices.ContainsFunc(row.Tests, func(test TestScore) bool { return test.Score != nil })
	})
	columns := []column[Row]{shown("Model", titleCell)}
	for i, data := range t.table.Tests {
		score := func(row Row) *Score { return row.Tests[i].Score }
		columns = append(columns,
			t.contest(data, ofScore(score, meanCell)),
			shown(data+", without leaks", ofScore(func(row Row) *Score { return row.Tests[i].Unleaked }, meanCell)),
			shown(data+", 95%", ofScore(score, problemsIntervalCell)),
			shown(data+", copies left out", func(row Row) (cell report.Cell) {
				if count := row.Tests[i].LeftOut; count > 0 {
					cell = report.CountCell(count)
				}
				return cell
			}),
		)
	}
	return noted(report.Section{Name: "tests", Title: t.unit() + " on other problems", Table: tabulate(rows, columns...)},
		"Every run of a row solves these problems, so ± is over seeds and folds alike. The intervals are over problems. "+
			"Copies of what a run trained on are left out as they are by eval, and the count is the largest among the row's runs.")
}

func titleCell(row Row) report.Cell { return report.TextCell(row.Title()) }

// noted leaves an empty section empty.
func noted(section report.Section, notes ...string) report.Section {
	if len(section.Table.Rows) > 0 {
		section.Notes = notes
	}
	return section
}

// label finds a field by its name in any letter case.
func (o outcome) label(field string) string {
	for name, value := range o.Labels {
		if _, exact := o.Labels[field]; name == field || !exact && strings.EqualFold(name, field) {
			return value
		}
	}
	return ""
}

// Fields lists the fields that can group the problems.
func (t *Tally) Fields() []string {
	names := map[string]string{}
	for _, row := range t.Rows {
		for _, o := range row.firstTrial() {
			maps.Copy(names, o.Labels)
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// GroupBy scores every row on each value of each field. The error names a field that no problem has.
func (t *Tally) GroupBy(fields []string) (err error) {
	for _, field := range fields {
		values := map[string]bool{}
		for _, row := range t.Rows {
			for _, o := range row.firstTrial() {
				values[o.label(field)] = true
			}
		}
		if len(values) == 0 || slices.Contains(t.fields, field) {
			continue
		} else if len(values) == 1 && values[""] {
			err = fmt.Errorf("no problem has a field %q that sorts them into at most 100 groups; the fields that do are: %s",
				field, cmp.Or(strings.Join(t.Fields(), ", "), "none"))
			continue
		}
		t.fields = append(t.fields, field)
		for i, row := range t.Rows {
			trials := row.trials(row.seeds, row.folds)
			for _, value := range slices.SortedFunc(maps.Keys(values), numbersFirst) {
				score := t.measure.score(trials, func(o outcome) bool { return o.label(field) == value })
				t.Rows[i].By = append(t.Rows[i].By, GroupScore{Field: field, Label: cmp.Or(value, "(none)"), Score: score})
			}
		}
	}
	return err
}

// numbersFirst puts grade 10 after grade 9.
func numbersFirst(a, b string) int {
	value := func(text string) float64 {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(value(a), value(b)), strings.Compare(a, b))
}

// FieldSections has a table for each field of [Tally.GroupBy].
func (t *Tally) FieldSections() (sections []report.Section) {
	for _, field := range t.fields {
		section := t.grouped("by-"+field, field, nil, func(row Row) []GroupScore {
			return slices.DeleteFunc(slices.Clone(row.By), func(g GroupScore) bool { return g.Field != field })
		})
		section.Title = t.unit() + " by " + field
		sections = append(sections, section)
	}
	return sections
}

const lowerInBeam = "lower_in_beam"

// errorsOf counts by kind. It is empty for the runs of a build that did not sort their errors.
func errorsOf(outcomes []outcome) map[string]int {
	counts := map[string]int{}
	for _, o := range outcomes {
		if o.Error != "" {
			counts[o.Error]++
		}
		if o.RightRank > 0 {
			counts[lowerInBeam]++
		}
	}
	return counts
}

func (t *Tally) kinds() report.Section {
	columns := []column[Row]{shown("Model", titleCell)}
	rows := slices.DeleteFunc(t.trained(), func(row Row) bool { return len(row.Errors) == 0 })
	for _, kind := range append(slices.Clone(trainer.MistakeKinds), lowerInBeam) {
		if slices.ContainsFunc(rows, func(row Row) bool { return row.Errors[kind] > 0 }) {
			title := strings.ToUpper(kind[:1]) + strings.ReplaceAll(kind[1:], "_", " ")
			columns = append(columns, shown(title, func(row Row) report.Cell { return report.CountCell(row.Errors[kind]) }))
		}
	}
	return noted(report.Section{Name: "kinds", Title: "Kinds of error", Table: tabulate(rows, columns...)},
		`The counts are of the first seed. Each error has one kind, and also counts under "lower in beam" if the search found a right answer too.`)
}
