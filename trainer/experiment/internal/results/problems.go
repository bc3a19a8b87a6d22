package results

import (
	"cmp"
	"fmt"
	"strings"

	"mathtree/trainer/experiment/internal/report"
)

// cases shows the first few problems that only one side solved, for each side.
func (c Comparison) cases(most int) report.Section {
	first, second := c.sides[0], c.sides[1]
	section := report.Section{
		Name:  "cases-" + first.Title() + "-" + second.Title(),
		Title: "Cases: " + first.Title() + " and " + second.Title(),
		Table: report.Table{Columns: []report.Column{
			{Title: "Id"}, {Title: "Problem"}, {Title: "Gold"}, {Title: first.Title()}, {Title: second.Title()},
		}},
	}
	var counts [2]int
	for winner := range c.sides {
		for i, a := range first.trials[0] {
			b := second.trials[0][i]
			if a.Correct == b.Correct || a.Correct != (winner == 0) {
				continue
			}
			if counts[winner]++; counts[winner] <= most {
				section.Table.Rows = append(section.Table.Rows, []report.Cell{
					report.TextCell(a.ID), report.TextCell(a.text()), report.TextCell(strings.Join(a.gold, " ")),
					a.verdict(), b.verdict(),
				})
			}
		}
	}
	return noted(section, fmt.Sprintf("With the first seed, %d problems are solved only by %s and %d only by %s. "+
		"These are the first of each kind in the data, not a choice. Expressions are in prefix order.",
		counts[0], first.Title(), counts[1], second.Title()))
}

func (o outcome) text() string { return strings.Join(o.Tokens, " ") }

func (o outcome) verdict() report.Cell {
	said := strings.Join(o.Prefix, " ")
	if said == "" && o.Answer != nil {
		said = fmt.Sprint(*o.Answer)
	}
	if o.Correct {
		return report.TextCell("right: " + said)
	}
	return report.TextCell("wrong: " + cmp.Or(said, o.Failure))
}

// maxMistakes keeps the page small enough for a browser.
const maxMistakes = 20_000

// mistakes are those of each row's first seed.
func (t *Tally) mistakes() (all []report.Mistake) {
	rows := t.trained()
	for _, row := range rows {
		var wrong []outcome
		for _, o := range row.firstTrial() {
			if !o.Correct {
				wrong = append(wrong, o)
			}
		}
		name := row.Title()
		if len(row.seeds) > 1 {
			name += ", first seed"
		}
		if most := maxMistakes / len(rows); len(wrong) > most {
			name, wrong = fmt.Sprintf("%s (the first %d of %d)", name, most, len(wrong)), wrong[:most]
		}
		for _, o := range wrong {
			all = append(all, report.Mistake{
				Run: name, ID: o.ID, Text: o.text(), Failure: o.Failure, Kind: strings.ReplaceAll(o.Error, "_", " "),
				Gold:      report.Expression{Prefix: o.gold, Infix: o.GoldExpression, Answer: o.GoldAnswer},
				Predicted: report.Expression{Prefix: o.Prefix, Infix: o.Expression, Answer: o.Answer},
			})
		}
	}
	return all
}
