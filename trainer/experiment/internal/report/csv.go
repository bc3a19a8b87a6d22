package report

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode/utf8"
)

// csvText puts an apostrophe before text that a spreadsheet would take for a formula.
func csvText(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); strings.ContainsRune("=+-@＝＋－＠", first) {
		return "'" + text
	}
	return text
}

// csvOf repeats the banner in a last column: a comment line would trip readers, and be lost when rows are merged.
func csvOf(table Table, banner []string) []byte {
	headings := mapped(table.Columns, func(column Column) string { return csvText(column.Title) })
	var last []string
	if len(banner) > 0 {
		headings, last = append(headings, "Caveat"), []string{csvText(strings.Join(banner, " "))}
	}
	records := [][]string{headings}
	for _, row := range table.Rows {
		records = append(records, append(mapped(row, csvCell), last...))
	}
	var content bytes.Buffer
	_ = csv.NewWriter(&content).WriteAll(records) // a buffer takes every write
	return content.Bytes()
}

func csvCell(cell Cell) string {
	if finite(cell.Number) {
		return digits(cell.Number)
	}
	return csvText(cell.Text)
}

// Columns are plain headings.
func Columns(titles ...string) []Column {
	return mapped(titles, func(title string) Column { return Column{Title: title} })
}

// pointsTable holds a figure's data, for those who draw their own.
func pointsTable(figure Figure) Table {
	table := Table{Columns: Columns("Series", figure.XLabel, figure.YLabel, "Low", "High")}
	for _, series := range figure.Series {
		for _, p := range series.Points {
			row := []Cell{{Text: series.Name}, {Number: &p.X}, {Number: &p.Y}, {}, {}}
			if figure.hasBars() {
				row[1] = Cell{Text: figure.Categories[int(p.X)]}
			}
			if p.hasErrorBar() {
				row[3].Number, row[4].Number = &p.Low, &p.High
			}
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

func errorsTable(mistakes []Mistake) Table {
	return Table{
		Columns: Columns("Run", "ID", "Text", "Gold", "Gold answer", "Predicted", "Predicted answer", "Failure", "Kind"),
		Rows: mapped(mistakes, func(m Mistake) []Cell {
			return []Cell{
				{Text: Plain(m.Run)}, {Text: Plain(m.ID)}, {Text: Plain(m.Text)},
				{Text: Plain(m.Gold.Infix)}, {Number: m.Gold.Answer},
				{Text: Plain(m.Predicted.Infix)}, {Number: m.Predicted.Answer}, {Text: Plain(m.Failure)}, {Text: Plain(m.Kind)},
			}
		}),
	}
}
