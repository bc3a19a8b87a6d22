package results

import (
	"cmp"
	"slices"

	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/table"
)

// grouped has a line for each group, and counts the problems of the first row that has any. planned is nil for the groups
// of a field.
func (t *Tally) grouped(name, heading string, planned []table.Group, groupsOf func(Row) []GroupScore) report.Section {
	at := slices.IndexFunc(t.Rows, func(row Row) bool { return row.Score != nil })
	if at < 0 {
		return report.Section{}
	}
	counted, groups := t.Rows[at], groupsOf(t.Rows[at])
	problems := func(g int) int { return cmp.Or(groups[g].Score, &Score{}).Problems }
	columns := []column[int]{
		shown(heading, func(g int) report.Cell { return report.TextCell(groups[g].Label) }),
		shown("Problems", func(g int) report.Cell { return report.CountCell(problems(g)) }),
		published("Problems", func(g int) report.Cell {
			if planned == nil || planned[g].PublishedCount < 0 {
				return report.Cell{}
			}
			return report.CountCell(planned[g].PublishedCount)
		}),
		shown("Share (%)", func(g int) report.Cell {
			return report.PercentCell(new(float64(problems(g)) / float64(counted.Score.Problems)))
		}),
		published("Share (%)", func(g int) report.Cell {
			if planned == nil {
				return report.Cell{}
			}
			return report.PercentCell(fraction(planned[g].PublishedShare))
		}),
	}
	figure, indices := t.figure(name, heading), make([]int, len(groups))
	for g, group := range groups {
		indices[g], figure.Categories = g, append(figure.Categories, group.Label)
	}
	for _, row := range t.trained() {
		own, bars := groupsOf(row), t.newPair(row.Title(), row)
		if planned != nil {
			bars.ours.Name = t.plainly(row.Title())
		}
		score := func(g int) *Score { return own[g].Score }
		columns = append(columns,
			shown(row.Title(), ofScore(score, meanCell)),
			shown(t.plainly(row.Title()), ofScore(func(g int) *Score { return own[g].Plain }, meanCell)),
			published(row.Title(), func(g int) report.Cell { return report.PercentCell(own[g].Published) }),
			shown(row.Title()+", 95%", ofScore(score, problemsIntervalCell)),
		)
		for g, group := range own {
			if planned != nil {
				group.Score = t.besidePublished(group.Score, group.Plain)
			}
			bars.add(float64(g), group.Score, group.Published)
		}
		figure.Series = append(figure.Series, bars.ours, bars.published)
	}
	notes := []string{"The runs and the protocol are those of the results; the intervals are over problems."}
	if slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Score != nil && row.Score.Problems != counted.Score.Problems }) {
		notes = append(notes, "Problems are counted for "+counted.Title()+".")
	}
	return noted(report.Section{Name: name, Title: t.unit() + " in each group", Table: tabulate(indices, columns...), Figures: drawn(figure)}, notes...)
}
