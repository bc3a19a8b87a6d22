package report

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// In a Chinese locale ± would count as two cells, though terminals give it one by default.
func init() { text.OverrideRuneWidthEastAsianWidth(false) }

// String is the banner, the tables and their notes, for a terminal.
func (doc Document) String() string {
	doc = prepared(doc)
	blocks := []string{strings.Join(append([]string{doc.Title}, doc.Banner...), "\n")}
	for _, section := range doc.Sections {
		var lines []string
		if g := gridOf(section.Table); len(g.Columns) > 0 {
			lines = append(lines, terminalTable(g))
		}
		if lines = append(lines, section.Notes...); len(lines) == 0 {
			continue
		}
		if section.Title != "" && section.Title != doc.Title {
			lines = append([]string{section.Title}, lines...)
		}
		blocks = append(blocks, strings.Join(lines, "\n"))
	}
	return strings.Join(blocks, "\n\n")
}

func terminalTable(g grid) string {
	asRow := func(cells []string) table.Row { return mapped(cells, func(cell string) any { return cell }) }
	writer := table.NewWriter()
	writer.SetStyle(table.StyleLight)
	writer.Style().Format.Header = text.FormatDefault
	writer.AppendHeader(asRow(g.headings()))
	writer.AppendRows(mapped(g.Rows, asRow))
	configs := make([]table.ColumnConfig, len(g.Columns))
	for i, column := range g.Columns {
		configs[i].Number = i + 1
		if column.Numeric {
			configs[i].Align, configs[i].AlignHeader = text.AlignRight, text.AlignRight
		}
		if column.Wraps {
			configs[i].WidthMax, configs[i].WidthMaxEnforcer = widestColumn, wrapCells
		}
	}
	writer.SetColumnConfigs(configs)
	return writer.Render()
}

func wrapCells(line string, width int) string {
	return strings.Join(wrap(line, func(part string) bool { return text.StringWidth(part) <= width }), "\n")
}
