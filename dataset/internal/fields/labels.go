package fields

import (
	"slices"
	"strings"

	"mathtree/dataset/internal/records"
)

// A field that has more values than this, or longer ones, sorts no problems into groups.
const mostLabels, longestLabel = 100, 100

// label gives each entry the fields that could group it, such as a type or a grade.
func (c *Choice) label(rows []records.Record, p plan) {
	taken := append(strings.Split(c.Taken.Text, " + "), c.Taken.ID, c.Taken.Equation, c.Taken.Answer, c.Segmented, p.numbers.name(), p.options.name())
	for _, name := range c.All {
		if slices.Contains(taken, name) || !holdsLabels(rows, name) {
			continue
		}
		for i, row := range rows {
			if value, _ := row.Value(name); value != "" {
				if c.Entries[i].Labels == nil {
					c.Entries[i].Labels = map[string]string{}
				}
				c.Entries[i].Labels[name] = value
			}
		}
	}
}

func holdsLabels(rows []records.Record, name string) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		value, _ := row.Value(name)
		if seen[value] = true; len(seen) > mostLabels || len(value) > longestLabel {
			return false
		}
	}
	return true
}
