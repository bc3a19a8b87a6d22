package results

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A GroupScore is a row's figure on one group of problems.
type GroupScore struct {
	Field     string   `json:"field,omitempty"`
	Label     string   `json:"label"`
	Score     *Score   `json:"score"`
	Plain     *Score   `json:"plain,omitempty"`
	Published *float64 `json:"published"`
}

// groupsBy has the values of a field, or without one, the groups that the table defines.
func (r Row) groupsBy(field string) []GroupScore {
	return slices.DeleteFunc(slices.Concat(r.Groups, r.By), func(g GroupScore) bool { return g.Field != field })
}

// labelOf finds a field by its name in any letter case.
func labelOf(o outcome, field string) string {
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
				values[labelOf(o, field)] = true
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
				score := t.measure.score(trials, func(o outcome) bool { return labelOf(o, field) == value })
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
