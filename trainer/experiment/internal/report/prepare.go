package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// prepared is the copy that renderers take. Its strings are plain, its file names safe, its rows as long as the
// heading, its points drawable, and what is published says so. Errors are many, so they are made plain when written.
func prepared(doc Document) Document {
	tables, figures := stems{}, stems{}
	prepareFigure := func(figure Figure) Figure { return figure.prepared(figures) }
	isEmpty := func(s Section) bool { return len(s.Table.Rows)+len(s.Notes)+len(s.Figures) == 0 }
	title, sections := cmp.Or(Plain(doc.Title), "Report"), slices.DeleteFunc(slices.Clone(doc.Sections), isEmpty)
	for i, section := range sections {
		name := tables.claim(section.Name, section.Title, "table")
		sections[i] = Section{
			Name: name, Title: Plain(section.Title), Table: section.Table.prepared(),
			Notes: mapped(section.Notes, Plain), Figures: mapped(section.Figures, prepareFigure),
			caption: title + ". " + Plain(section.Title), label: cmp.Or(doc.Label, "tab") + ":" + name,
		}
		if i == 0 {
			sections[i].caption, sections[i].label = title, cmp.Or(doc.Label, sections[i].label)
		}
	}
	return Document{
		Title: title, Banner: mapped(doc.Banner, Plain), Sections: sections,
		Curves: mapped(doc.Curves, prepareFigure), Errors: doc.Errors,
	}
}

func (t Table) prepared() Table {
	columns := mapped(t.Columns, func(column Column) Column {
		column.Title = labelled(column.Title, column.Published)
		return column
	})
	for _, row := range t.Rows {
		columns = append(columns, make([]Column, max(len(row)-len(columns), 0))...)
	}
	return Table{columns, mapped(t.Rows, func(row []Cell) []Cell {
		cells := make([]Cell, len(columns))
		for i, cell := range row {
			cells[i] = Cell{cmp.Or(Plain(cell.Text), digits(cell.Number)), cell.Number}
		}
		return cells
	})}
}

func (f Figure) prepared(names stems) Figure {
	return Figure{
		Name:  names.claim(f.Name, f.Title, "figure"),
		Title: Plain(f.Title), XLabel: Plain(f.XLabel), YLabel: Plain(f.YLabel),
		Categories: mapped(f.Categories, Plain), Colours: f.Colours,
		Series: mapped(f.Series, func(series Series) Series {
			points := slices.DeleteFunc(slices.Clone(series.Points), func(p Point) bool { return !f.canDraw(p) })
			slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
			return Series{labelled(series.Name, series.Published), series.Published, series.Colour, points}
		}),
	}
}

func (f Figure) hasBars() bool { return len(f.Categories) > 0 }

func (f Figure) canDraw(p Point) bool {
	inCategory := p.X >= 0 && p.X < float64(len(f.Categories))
	return onAxis(p.X) && onAxis(p.Y) && (inCategory || !f.hasBars())
}

// onAxis refuses NaN, and values so large that the length of an axis would overflow.
func onAxis(value float64) bool { return math.Abs(value) < 1e300 }

func (p Point) hasErrorBar() bool { return p.Low < p.High && onAxis(p.Low) && onAxis(p.High) }

func labelled(name string, published bool) string {
	name = Plain(name)
	if published && !strings.Contains(strings.ToLower(name), "published") {
		return strings.TrimSpace(name + " (published)")
	}
	return name
}

// stems are the file names in use in one folder.
type stems map[string]bool

var notInStem = regexp.MustCompile(`[^a-z0-9]+`)

// claim makes an unused stem from the first candidate that has an ASCII letter or digit.
func (s stems) claim(candidates ...string) string {
	const longest = 60
	base := cmp.Or(mapped(candidates, func(candidate string) string {
		stem := strings.TrimLeft(notInStem.ReplaceAllString(strings.ToLower(candidate), "-"), "-")
		return strings.TrimRight(stem[:min(len(stem), longest)], "-")
	})...)
	stem := base
	for n := 2; s[stem]; n++ {
		stem = fmt.Sprint(base, "-", n)
	}
	s[stem] = true
	return stem
}
