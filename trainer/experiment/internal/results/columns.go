package results

import (
	"slices"

	"mathtree/trainer/experiment/internal/report"
)

// A column takes its cell from an item of a list.
type column[T any] struct {
	report.Column
	cell func(T) report.Cell
}

func shown[T any](title string, cell func(T) report.Cell) column[T] {
	return column[T]{report.Column{Title: title}, cell}
}

func published[T any](title string, cell func(T) report.Cell) column[T] {
	return column[T]{report.Column{Title: title, Published: true}, cell}
}

func dataOnly[T any](title string, cell func(T) report.Cell) column[T] {
	return column[T]{report.Column{Title: title, DataOnly: true}, cell}
}

// tabulate has a row for each item, and leaves out the columns that would be empty.
func tabulate[T any](items []T, columns ...column[T]) report.Table {
	table := report.Table{Rows: make([][]report.Cell, len(items))}
	for _, c := range columns {
		if slices.ContainsFunc(items, func(item T) bool { return c.cell(item) != report.Cell{} }) {
			table.Columns = append(table.Columns, c.Column)
			for i, item := range items {
				table.Rows[i] = append(table.Rows[i], c.cell(item))
			}
		}
	}
	return table
}

// ofScore is empty for an item without a score.
func ofScore[T any](score func(T) *Score, cell func(*Score) report.Cell) func(T) report.Cell {
	return func(item T) report.Cell {
		if s := score(item); s != nil {
			return cell(s)
		}
		return report.Cell{}
	}
}

func meanCell(s *Score) report.Cell {
	cell := report.PercentCell(&s.Mean)
	if s.SD != nil {
		cell.Text += " ± " + report.PercentCell(s.SD).Text
	}
	return cell
}

func problemsIntervalCell(s *Score) report.Cell { return report.IntervalCell(&s.OverProblems) }

func boundCell(bounds *[2]float64, end int) report.Cell {
	if bounds == nil {
		return report.Cell{}
	}
	return report.PercentCell(&bounds[end])
}
