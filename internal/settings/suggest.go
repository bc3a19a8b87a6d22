package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// unknown refuses a key or table. It offers the likeliest candidates, or else what the table around it holds.
func (s schema) unknown(noun, key string, candidates []string) error {
	if meant := nearest(key, candidates); len(meant) > 0 {
		return fmt.Errorf("unknown %s %q; did you mean %s?", noun, key, alternatives(meant))
	}
	table, _ := splitKey(key)
	for table != "" && !s.hasTable(table) {
		table, _ = splitKey(table)
	}
	return fmt.Errorf("unknown %s %q; %s", noun, key, s.contents(table))
}

// nearest finds the candidates with the fewest slips, where a wrong table counts as one.
func nearest(key string, candidates []string) []string {
	table, name := splitKey(strings.ToLower(key))
	// Two edits undo a swap of letters, but would turn any very short name into any other.
	tolerance := min(len(name)/2, 2+len(name)/10)

	var best []string
	fewest := tolerance + 1
	for _, candidate := range candidates {
		candidateTable, candidateName := splitKey(strings.ToLower(candidate))
		slips := levenshtein.ComputeDistance(name, candidateName)
		if slips > tolerance {
			continue
		}
		if candidateTable != table {
			slips++
		}
		if slips < fewest {
			best, fewest = nil, slips
		}
		if slips == fewest {
			best = append(best, candidate)
		}
	}
	return best
}

// contents words the keys and tables directly inside a table.
func (s schema) contents(table string) string {
	var names []string
	for _, key := range slices.Concat(s.keys(), s.tables()) {
		parent, name := splitKey(key)
		if parent != table {
			continue
		}
		if s.hasTable(key) {
			name = "[" + key + "]"
		}
		names = append(names, name)
	}
	if table == "" {
		return "the top level has " + strings.Join(names, ", ")
	}
	return fmt.Sprintf("[%s] has %s", table, strings.Join(names, ", "))
}

// alternatives words a list as `"a", "b" or "c"`.
func alternatives(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	last := len(quoted) - 1
	if last == 0 {
		return quoted[0]
	}
	return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
}
