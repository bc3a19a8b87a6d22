package results

import (
	"fmt"
	"slices"

	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/table"
)

const allStems = "results|groups|by.*|tests|tuning|kinds|comparisons|cases.*|sweep|loss|validation"

// Stems is a regular expression for the name of any table or figure that a table's [Tally.Document] may have.
func Stems(planned table.Table) string {
	stems := "results|kinds|loss|validation"
	for stem, has := range map[string]bool{
		"groups": len(planned.Groups) > 0, "by.*": len(planned.By) > 0, "tests": len(planned.Tests) > 0,
		"cases.*": planned.Cases > 0, "sweep": planned.Sweep.Key != "",
		"tuning":      slices.ContainsFunc(planned.Variants, func(v table.Variant) bool { return v.Choice != nil }),
		"comparisons": slices.ContainsFunc(planned.Variants, func(v table.Variant) bool { return v.Against != "" }),
	} {
		if has {
			stems += "|" + stem
		}
	}
	return stems
}

// Document is the whole report.
func (t *Tally) Document() report.Document {
	sections := []report.Section{t.results(), t.tests()}
	sections = append(sections, t.grouped("groups", t.table.GroupedBy, t.table.Groups, func(row Row) []GroupScore { return row.Groups }))
	sections = append(append(sections, t.FieldSections()...), t.comparisons(), t.differences())
	if t.table.Cases > 0 {
		for _, c := range t.Comparisons {
			sections = append(sections, c.cases(t.table.Cases))
		}
	}
	return report.Document{
		Title: t.Title, Label: t.table.Label, Banner: t.Banner, Sections: append(sections, t.kinds(), t.tuning()),
		Curves: t.curves(), Errors: t.mistakes(), Stems: allStems,
	}
}

func (t *Tally) unit() string { return t.measure.title + " (%)" }

// contest is a column of the measure, whose best figure is marked.
func (t *Tally) contest(title string, cell func(Row) report.Cell) column[Row] {
	c := shown(title, cell)
	if c.Best = slices.Max[[]float64]; t.Measure == "invalid_templates" {
		c.Best = slices.Min[[]float64]
	}
	return c
}

func (t *Tally) results() report.Section {
	of := func(cell func(*Score) report.Cell) func(Row) report.Cell {
		return ofScore(func(row Row) *Score { return row.Score }, cell)
	}
	unleaked := func(row Row) *Score { return row.Unleaked }
	table := tabulate(t.Rows,
		shown(t.table.Sweep.Label, func(row Row) report.Cell { return report.TextCell(row.Value) }),
		shown("Model", func(row Row) report.Cell { return report.TextCell(row.Label) }),
		t.contest(t.unit(), resultCell),
		t.contest("Plain search (%)", ofScore(func(row Row) *Score { return row.Plain }, meanCell)),
		published(t.unit(), func(row Row) report.Cell { return report.PercentCell(row.Published) }),
		t.contest("Without leaks (%)", ofScore(unleaked, meanCell)),
		shown(measures["accuracy"].title+" (%)", ofScore(t.accuracyBeside, meanCell)),
		dataOnly("SD", of(func(s *Score) report.Cell { return report.PercentCell(s.SD) })),
		shown("Seeds", of(func(s *Score) report.Cell { return report.CountCell(len(s.BySeed)) })),
		shown("Problems", of(func(s *Score) report.Cell { return report.CountCell(s.Problems) })),
		shown("Not leaked", ofScore(unleaked, func(s *Score) report.Cell { return report.CountCell(s.Problems) })),
		shown("95% over problems", of(problemsIntervalCell)),
		dataOnly("Low over problems", of(func(s *Score) report.Cell { return boundCell(&s.OverProblems, 0) })),
		dataOnly("High over problems", of(func(s *Score) report.Cell { return boundCell(&s.OverProblems, 1) })),
		shown("95% over seeds", of(func(s *Score) report.Cell { return report.IntervalCell(s.OverSeeds) })),
		dataOnly("Low over seeds", of(func(s *Score) report.Cell { return boundCell(s.OverSeeds, 0) })),
		dataOnly("High over seeds", of(func(s *Score) report.Cell { return boundCell(s.OverSeeds, 1) })),
		shown("Runs counted", t.countedCell),
	)
	return report.Section{
		Name: "results", Title: "Results", Table: table, Figures: t.resultFigures(),
		Notes: slices.Concat(t.gaps(), t.remarks(), t.Protocol),
	}
}

func resultCell(row Row) report.Cell {
	switch {
	case row.Runs == 0:
		return report.TextCell("published only")
	case row.Score == nil:
		return report.TextCell("missing")
	}
	return meanCell(row.Score)
}

// accuracyBeside is for a table that measures something else.
func (t *Tally) accuracyBeside(row Row) *Score {
	if t.Measure == "accuracy" {
		return nil
	}
	return measures["accuracy"].score(row.trials(row.seeds, row.folds), nil)
}

func (t *Tally) countedCell(row Row) report.Cell {
	if t.Complete || row.Runs == 0 {
		return report.Cell{}
	}
	return report.TextCell(fmt.Sprintf("%d of %d", row.Counted, row.Runs))
}

func (t *Tally) comparisons() report.Section {
	table := tabulate(t.Comparisons,
		shown("Model", func(c Comparison) report.Cell { return report.TextCell(c.sides[0].Title()) }),
		shown("Against", func(c Comparison) report.Cell { return report.TextCell(c.sides[1].Title()) }),
		shown("Difference", func(c Comparison) report.Cell { return report.DifferenceCell(&c.Difference) }),
		shown("With plain search", func(c Comparison) report.Cell { return report.DifferenceCell(c.Plain) }),
		published("Difference", func(c Comparison) report.Cell { return report.DifferenceCell(c.Published) }),
		shown("Only model", func(c Comparison) report.Cell { return report.CountCell(c.OnlyRow) }),
		shown("Only other", func(c Comparison) report.Cell { return report.CountCell(c.OnlyAgainst) }),
		shown("McNemar p", func(c Comparison) report.Cell { return report.PCell(&c.McNemarP) }),
		shown("Paired t p", func(c Comparison) report.Cell { return report.PCell(c.PairedTP) }),
	)
	notes := t.unpaired
	if len(t.Comparisons) > 0 {
		notes = append([]string{
			"Differences are in points, on the seeds and folds that both rows have finished. The tests are " +
				"two-sided, with no correction for their number.",
			`"Only" counts the problems ` + t.measure.meaning + " in more seeds of one row than of the other. " +
				"McNemar's test of those counts asks whether other problems would agree, and is blind to the luck " +
				"of training; the paired t test asks whether other seeds would, and needs two.",
		}, notes...)
	}
	return report.Section{Name: "comparisons", Title: "Paired tests", Table: table, Notes: notes}
}
