package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mathtree/internal/settings"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/internal/config"
)

// A Difference is a key that affects two rows, with the value that each has, as in TOML.
type Difference struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	Other string `json:"other"`
}

// hasKeys is false for a row that has only a published figure, or that borrows the cells of others.
func (v *variant) hasKeys() bool {
	return len(v.Cells) > 0 && v.Ensemble == nil && v.Predictions == "" && v.Cells[0].Config.Data.Split != ""
}

func (v *variant) tunes(key string) bool {
	return v.tries != nil && slices.ContainsFunc(v.tries[0].Settings, func(s string) bool { return settings.KeyOf(s) == key })
}

// reference is the row that another's keys are held against, or nil for the first that has keys.
func (t *Tally) reference(row Row) (first *variant) {
	for _, other := range t.Rows {
		if other.Value != row.Value || !other.hasKeys() {
			continue
		} else if other.Name == row.Against {
			return other.variant
		}
		first = cmp.Or(first, other.variant)
	}
	if first == row.variant {
		return nil
	}
	return first
}

func (t *Tally) findDifferences() {
	for i, row := range t.Rows {
		if !row.hasKeys() {
			continue
		}
		other := t.reference(row)
		if other == nil {
			continue
		}
		t.Rows[i].DiffersFrom, t.Rows[i].other = other.Name, other
		for _, d := range config.Differences(other.Cells[0].Config.Config, row.Cells[0].Config.Config) {
			if !row.tunes(d.Key) && !other.tunes(d.Key) {
				t.Rows[i].Differences = append(t.Rows[i].Differences, Difference{d.Key, d.New, d.Old})
			}
		}
	}
}

// repeats finds a row that trains just what another does. Runs from outside may differ in their code or their files.
func (r Row) repeats(other Row) bool {
	return r.other == other.variant && r.Differences == nil && r.tries == nil && other.tries == nil && r.Run == "" && other.Run == ""
}

func (t *Tally) differences() report.Section {
	section := report.Section{Title: "How the rows differ"}
	for _, row := range t.Rows {
		if row.other == nil {
			continue
		}
		var keys []string
		for _, d := range row.Differences {
			keys = append(keys, fmt.Sprintf("%s = %s, not %s", d.Key, d.Value, d.Other))
		}
		if row.tries != nil || row.other.tries != nil {
			keys = append(keys, "the keys that are tuned")
		}
		section.Notes = distinct(section.Notes, fmt.Sprintf("%s differs from %s in %s.",
			row.Label, row.other.Label, cmp.Or(strings.Join(keys, "; "), "no key that has an effect")))
	}
	return section
}
