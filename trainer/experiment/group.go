package experiment

import (
	"strings"

	"mathtree/internal/settings"
	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/results"
)

// Group scores outcomes on each value of some fields of their data. The data is a list of groups.
func Group(outcomes []trainer.Outcome, fields []string) (Output, error) {
	t := results.Of("Groups", 0, results.Side{Name: "Accuracy (%)", Outcomes: outcomes})
	if err := t.GroupBy(fields); err != nil {
		return Output{}, settings.Wrongf("%w", err)
	}
	var tables []string
	for _, section := range results.FieldSections(t) {
		tables = append(tables, report.Document{Title: section.Title, Sections: []report.Section{{Table: section.Table}}}.String())
	}
	return Output{Text: strings.Join(tables, "\n\n"), Data: t.Rows[0].By}, nil
}
