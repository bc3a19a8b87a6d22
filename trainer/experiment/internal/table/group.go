package table

import (
	"slices"
	"strings"

	"mathtree/internal/settings"
)

// A Group is the problems that meet all its conditions. Groups may overlap.
type Group struct {
	Label        string         `toml:"label" json:"label"`
	MinOperators int            `toml:"min_operators" json:"min_operators" min:"0"`
	MaxOperators int            `toml:"max_operators" json:"max_operators" default:"-1" min:"-1"` // -1 means any number
	Keywords     settings.Texts `toml:"keywords" json:"keywords,omitempty"`

	PublishedCount int                `toml:"published_count" json:"published_count" default:"-1" min:"-1"`
	PublishedShare *float64           `toml:"-" json:"published_share,omitempty"`
	Published      map[string]float64 `toml:"-" json:"published,omitempty"` // by the name of a row
}

// Holds judges a problem by its text and its gold tree, which is in prefix order, or nil if it has none.
func (g Group) Holds(tokens, gold []string) bool {
	operators, bySize := len(gold)/2, g.MinOperators > 0 || g.MaxOperators >= 0
	if bySize && (gold == nil || operators < g.MinOperators || g.MaxOperators >= 0 && operators > g.MaxOperators) {
		return false
	}
	return len(g.Keywords) == 0 || slices.ContainsFunc(g.Keywords, func(word string) bool { return has(tokens, word) })
}

// has looks for whole words in any letter case. Chinese counts as it is segmented, as in the Seq2Tree paper.
func has(tokens []string, keyword string) bool {
	spaced := func(words []string) string { return " " + strings.ToLower(strings.Join(words, " ")) + " " }
	return strings.Contains(spaced(tokens), spaced(strings.Fields(keyword)))
}
