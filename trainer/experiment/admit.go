package experiment

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/internal/settings"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/internal/rundir"
)

// Check refuses to start runs from an empty recipe, or with a key that cannot have any effect. A table whose runs have
// all begun may go on as it began.
func (p *Plan) Check() error {
	if p.table.Refusal != nil && slices.ContainsFunc(p.runs, func(r run) bool { return !rundir.IsRun(r.folder.Dir) }) {
		return p.table.Refusal
	}
	return nil
}

// Admit settles which of the store's runs count. It sets aside those of the rows to redo, and accepts those of the rows
// to trust from any build. It refuses any other run whose model's code, or whose examples, may not be those of a new one.
func (p *Plan) Admit(redo, trust []string) error {
	entries := p.entries()
	var rows []string
	for _, e := range entries {
		rows = append(rows, e.Row)
	}
	for _, name := range slices.Concat(redo, trust) {
		if !slices.Contains(rows, name) {
			return settings.Wrongf("%q is no row that the table trains; those are %s", name, rowNames(rows))
		} else if slices.Contains(redo, name) && slices.Contains(trust, name) {
			return settings.Wrongf("the row %s is both redone and trusted; choose one", name)
		}
	}
	if len(redo) > 0 && p.table.Refusal != nil {
		return p.table.Refusal
	}
	for _, e := range entries {
		var err error
		if slices.Contains(redo, e.Row) {
			err = e.Run.Discard()
		} else if slices.Contains(trust, e.Row) {
			err = e.Run.Trust()
		}
		if err != nil {
			return fmt.Errorf("the row %s: %w", e.Row, err)
		}
	}
	var stale []string
	for _, e := range entries {
		if e.Run.OtherBuild() {
			stale = append(stale, e.Row)
		}
	}
	if stale != nil {
		return settings.Wrongf("another build of your own encoder or decoder trained the runs of %s; "+
			"train a row again with --redo %s, or if its code is the same, keep it with --trust %[2]s", rowNames(stale), stale[0])
	}
	_, err := store.CheckExamples(entries)
	return err
}

// entries has a run once for each row that needs it.
func (p *Plan) entries() (entries []store.Entry) {
	for _, v := range p.table.Variants {
		for _, cell := range v.Cells {
			entries = append(entries, store.Entry{Row: v.Name, Run: p.store.Run(cell.Run, p.table.Part), Config: cell.Config.Config})
		}
	}
	return entries
}

func rowNames(rows []string) string {
	return report.Plain(strings.Join(slices.Compact(slices.Sorted(slices.Values(rows))), ", "))
}
