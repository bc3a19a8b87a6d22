package records

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

const maxTitleRows = 50

// A table is a sheet, or text as one delimiter would cut it.
type table struct {
	rows      iter.Seq[row]
	delimiter rune // 0 in a sheet
	header    row
	fit       Fit // of the header
}

type row struct {
	line     int
	cells    []string
	formulas map[int]string // by column
	err      error
}

// withHeader finds the first row that fits best.
func (r *reader) withHeader(t table) table {
	seen := 0
	for candidate := range t.rows {
		other := t
		if other.header, other.fit = candidate, r.fitOf(candidate.cells); other.rank() > t.rank() {
			t = other
		}
		if seen++; seen > maxTitleRows || t.fit == FullFit {
			break
		}
	}
	return t
}

// rank prefers, of headers that fit alike, one of several columns: a title may be one word such as "Question".
func (t table) rank() int { return 3*int(t.fit) + min(len(Keys(t.header.cells)), 2) }

// readTable passes over a title, empty rows, and the header where it is repeated.
func (r *reader) readTable(t table) {
	if r.Header = t.header.cells; t.fit == NoFit {
		return
	}
	columns := t.header.cells
	for strings.TrimSpace(columns[len(columns)-1]) == "" {
		columns = columns[:len(columns)-1]
	}
	for row := range t.rows {
		if row.line <= t.header.line || row.err == nil && (isEmpty(row.cells) || slices.Equal(row.cells, t.header.cells)) {
			continue
		}
		record, named := newRecord(row.line), min(len(row.cells), len(columns))
		record.Broken = row.err
		// A note beside a sheet's table does no harm, but in text a cell too many has shifted the others.
		if t.delimiter != 0 && !isEmpty(row.cells[named:]) {
			record.Broken = fmt.Errorf("the row has %d cells and the header %d; put quotes around a cell that holds %q",
				len(row.cells), len(columns), t.delimiter)
			named = 0
		} else if lines := t.rowsJoinedIn(row.cells, len(t.header.cells)); lines > 0 {
			record.Broken = fmt.Errorf("a pair of stray quotes seems to join %d rows into one cell; remove them or, "+
				"if it is one cell, save the file as JSON", lines)
			named = 0
		}
		for i, cell := range row.cells[:named] {
			record.set(columns[i], field{text: cell})
			if formula, found := row.formulas[i]; found {
				record.formulas = append(record.formulas, [2]string{strings.TrimSpace(columns[i]), formula})
			}
		}
		if !r.add(record) {
			return
		}
	}
}

func isEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
