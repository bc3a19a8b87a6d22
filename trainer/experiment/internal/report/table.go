package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

// A Table is rows of cells. Each cell names its column, and every row has the same columns in the same order.
// A column whose cells are all empty is left out.
type Table [][]Cell

// A Cell is shown as its text. CSV takes its number, if it has one.
type Cell struct {
	Heading, Text string

	number              *float64
	published, dataOnly bool
	best                func([]float64) float64
}

// Text is a cell without a number.
func Text(heading, text string) Cell { return Cell{Heading: heading, Text: text} }

// Count is a whole number.
func Count(heading string, count int) Cell {
	return Cell{Heading: heading, Text: strconv.Itoa(count), number: new(float64(count))}
}

// Percent is a share from 0 to 1, or empty.
func Percent(heading string, share *float64) Cell { return scaled(heading, share, "%.1f") }

// Difference is [Percent] with a sign.
func Difference(heading string, share *float64) Cell { return scaled(heading, share, "%+.1f") }

func scaled(heading string, share *float64, format string) Cell {
	if share == nil {
		return Text(heading, "")
	}
	return Cell{Heading: heading, Text: fmt.Sprintf(format, 100**share), number: new(InPercent(*share))}
}

// InPercent is rounded so that 0.743 gives 74.3 and not 74.29999999999999.
func InPercent(share float64) float64 { return math.Round(share*1e8) / 1e6 }

// Interval is two shares, or empty.
func Interval(heading string, bounds *[2]float64) Cell {
	if bounds == nil {
		return Text(heading, "")
	}
	return Text(heading, fmt.Sprintf("%.1f to %.1f", 100*bounds[0], 100*bounds[1]))
}

// P is the p of a test, or empty.
func P(heading string, p *float64) Cell {
	cell := Cell{Heading: heading, number: p}
	if p != nil && *p < 0.001 {
		cell.Text = "< 0.001"
	} else if p != nil {
		cell.Text = fmt.Sprintf("%.3f", *p)
	}
	return cell
}

// If empties the cell unless the condition holds.
func (c Cell) If(condition bool) Cell {
	if !condition {
		c.Text, c.number = "", nil
	}
	return c
}

// Published marks a figure that a paper gives. Every output then says so in the heading.
func (c Cell) Published() Cell {
	c.published = true
	return c
}

// DataOnly keeps a column to the CSV, such as a bound of an interval that another column shows as text.
func (c Cell) DataOnly() Cell {
	c.dataOnly = true
	return c
}

// Competing marks the best figure of the column, such as that which [slices.Max] picks.
func (c Cell) Competing(best func([]float64) float64) Cell {
	c.best = best
	return c
}

// printed is the number as a reader sees it, so that figures which print alike tie.
func (c Cell) printed() (_ float64, ok bool) {
	number, err := strconv.ParseFloat(strings.Split(c.Text, " ")[0], 64)
	return number, err == nil && c.number != nil
}

// A column of text wider than this, in terminal cells, wraps.
const widestColumn = 48

// A grid is a table as it is shown.
type grid struct {
	Head []gridCell
	Rows [][]gridCell
}

type gridCell struct {
	Text                      string
	Numeric, Published, Wraps bool // of the whole column
	Best                      bool
}

// layOut gives what people read of the table, and the records of its CSV. Each text passes through clean.
func (t Table) layOut(clean func(string) string) (g grid, records [][]string) {
	if len(t) == 0 {
		return grid{}, nil
	}
	g.Rows, records = make([][]gridCell, len(t)), make([][]string, 1+len(t))
	for c, first := range t[0] {
		column := mapped(t, func(row []Cell) Cell { return row[c] })
		if !slices.ContainsFunc(column, func(cell Cell) bool { return cell.Text != "" }) {
			continue
		}
		head := gridCell{Text: labelled(clean(first.Heading), first.published), Published: first.published}
		records[0] = append(records[0], csvText(head.Text))
		var rivals []float64
		for r, cell := range column {
			column[r].Text = clean(cell.Text)
			records[1+r] = append(records[1+r], cmp.Or(Digits(cell.number), csvText(column[r].Text)))
			head.Numeric = head.Numeric || cell.number != nil
			head.Wraps = head.Wraps || text.StringWidth(column[r].Text) > widestColumn
			if number, ok := cell.printed(); ok && first.best != nil {
				rivals = append(rivals, number)
			}
		}
		if first.dataOnly {
			continue
		}
		g.Head = append(g.Head, head)
		for r, cell := range column {
			number, ok := cell.printed()
			shown := head
			shown.Text, shown.Best = cell.Text, ok && len(rivals) > 1 && number == first.best(rivals)
			g.Rows[r] = append(g.Rows[r], shown)
		}
	}
	return g, records
}
