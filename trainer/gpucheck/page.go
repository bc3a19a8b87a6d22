package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	pretty "github.com/jedib0t/go-pretty/v6/table"

	"mathtree/trainer/internal/machine"
)

// page is the results as Markdown, for the manual.
func (r *results) page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "## The GPU kit's results\n\n%s\n\n", r.Setting.describe())
	for _, c := range r.Commands {
		fmt.Fprintf(&page, "- `%s` ran for %.0f s after the build, on %s.\n", c.Line, c.Seconds, c.Started.UTC().Format(time.DateOnly))
	}
	var absent []table
	for _, t := range r.tables {
		rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row *result) bool { return row.Table != t.title })
		if len(rows) == 0 {
			absent = append(absent, t)
		} else {
			page.WriteString(t.markdown(rows))
		}
	}
	if len(absent) > 0 {
		fmt.Fprintf(&page, "\nThese stages were not run: %s.\n", strings.Join(stagesOf(absent), ", "))
	}
	return page.String()
}

func (s setting) describe() string {
	device := fmt.Sprintf("The device was %s, on a machine with %s.", s.Device, s.GPU)
	if s.GPU == machine.StandIn {
		device = "**The device was the stand-in, not a GPU. No figure here is a GPU's.**"
	} else if s.Device == cpuName {
		device = "**No GPU was used. This was a rehearsal on the CPU.**"
	}
	data := "The data was Math23K."
	if s.Small {
		data = "The models were tiny and the data synthetic, so the speeds are not those of the recipes."
	} else if s.Data != "math23k" {
		data = "The data was the synthetic corpus, so the speeds are not those on Math23K."
	}
	return fmt.Sprintf("%s\nThe CPU was %s, and the kit had %d of its cores. The build was %s, with libtorch %s.\n%s",
		device, s.CPU, s.Cores, s.Build, s.Libtorch, data)
}

func (t table) markdown(rows []*result) string {
	line := func(first string, cells []string, last string) pretty.Row {
		row := append(slices.Repeat(pretty.Row{""}, 1+len(t.columns)), last)
		for i, cell := range append([]string{first}, cells...) {
			row[i] = cell
		}
		return row
	}
	grid, failures := pretty.NewWriter(), ""
	grid.AppendHeader(line("", t.columns, "result"))
	for _, row := range rows {
		grid.AppendRow(line(row.Row, row.Cells, row.verdict()))
		if reason := strings.ReplaceAll(row.Error, "\n", "; "); reason != "" {
			failures += fmt.Sprintf("\n%s failed: %s. Its log is `%s`.\n", row.Row, reason, row.log())
		}
	}
	return "\n" + strings.TrimSpace("### "+t.title+"\n\n"+t.note) + "\n\n" + grid.RenderMarkdown() + "\n" + failures
}

// verdict does not hide that a row once failed.
func (r *result) verdict() string {
	switch {
	case r.Tries == 0:
		return "not run"
	case !r.Passed:
		return "**failed**"
	case r.Tries > 1:
		return fmt.Sprint("ok on try ", r.Tries)
	}
	return "ok"
}
