package records

import (
	"bytes"
	"encoding/csv"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Tabs come first, because a row of prose that is no header has commas too.
const delimiters = "\t,;|"

// delimited cuts text at the delimiter that gives the best header, or else the earliest.
func (r *reader) delimited(text []byte) (best table) {
	for _, delimiter := range delimiters {
		t := r.withHeader(table{rows: rowsOf(text, delimiter), delimiter: delimiter})
		if t.rank() > best.rank() || t.rank() == best.rank() && t.header.line < best.header.line {
			best = t
		}
	}
	return best
}

// rowsOf reads strictly, and after a line that breaks the rules starts again at the next.
// Reading the whole file leniently would let one stray quote swallow the rows after it.
func rowsOf(text []byte, delimiter rune) iter.Seq[row] {
	return func(yield func(row) bool) {
		rest, passed := text, 0 // lines before rest
		for reader := newReader(rest, delimiter); ; {
			start := reader.InputOffset()
			cells, err := reader.Read()
			r := row{cells: cells}
			if fault, broken := errors.AsType[*csv.ParseError](err); broken {
				var first []byte
				first, rest, _ = bytes.Cut(bytes.TrimLeft(rest[start:], "\n"), []byte("\n"))
				r.cells, r.err = looseCells(first, delimiter, fault)
				passed += fault.StartLine
				r.line, reader = passed, newReader(rest, delimiter)
			} else if err != nil {
				return
			} else {
				r.line, _ = reader.FieldPos(0)
				r.line += passed
			}
			if !yield(r) {
				return
			}
		}
	}
}

func newReader(text []byte, delimiter rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.TrimLeadingSpace, reader.FieldsPerRecord = delimiter, delimiter != '\t', -1
	return reader
}

// looseCells takes quotes as text in TSV, which often has no quoting, and inside a cell, as in 5" nails.
func looseCells(line []byte, delimiter rune, cause error) ([]string, error) {
	switch {
	case delimiter == '\t':
		return strings.Split(string(line), "\t"), nil
	case errors.Is(cause, csv.ErrBareQuote):
		reader := newReader(line, delimiter)
		reader.LazyQuotes = true
		return reader.Read()
	}
	return nil, errors.New(`a quoted cell does not end at its closing quote; close it, and double any quote inside`)
}

// Prose has these too.
var proseMarks = regexp.MustCompile(`[,;|] |\d,\d{3}\b`)

// rowsJoinedIn finds two stray quotes, which make valid CSV of the rows between them: each line that they join has
// a whole row's cells. It counts those lines, or gives 0.
func (t table) rowsJoinedIn(cells []string, columns int) (lines int) {
	at := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") })
	mark := string(t.delimiter)
	if at < 0 || t.delimiter == 0 || !strings.Contains(proseMarks.ReplaceAllString(cells[at], ""), mark) {
		return 0
	}
	for line := range strings.Lines(strings.Repeat(mark, at) + cells[at] + strings.Repeat(mark, len(cells)-1-at)) {
		if strings.Count(line, mark) == columns-1 {
			lines++
		} else if strings.TrimSpace(line) != "" {
			return 0
		}
	}
	return lines
}
