package dataset

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"mathtree/dataset/internal/numerals"
	"mathtree/internal/script"
)

// maxScriptCharacters is lower than Go's limit, since a script reads slowly. It is ample for maxTokens of prose.
const maxScriptCharacters = 15_000

//go:embed script.tmpl
var textScript string

var portableRules = sync.OnceValue(numerals.Portable)

// Script defines read(text), which does what ParseText does, and excess, which says which of its limits a text passes.
func (v *Vocabulary) Script() script.Script {
	s := portableRules().Script()
	s.Source += script.Render(textScript, map[string]any{
		"MaxWordLength": numerals.MaxWordLength, "MaxTokens": maxTokens, "MaxNumbers": maxNumbers,
		"MaxCharacters": maxScriptCharacters, "Segmented": numerals.Segmented,
	})
	s.Lists["answered_kinds"] = append([]string{numerals.Ambiguous}, v.Habits.asWritten()...)
	s.Integers["settings"], s.Indexes = []int{int(v.Habits.settings())}, map[string]string{}
	forms := map[string]string{}
	for mark := range strings.SplitSeq(strings.Join(markForms, ""), "") {
		forms[mark] = v.knownForm(mark)
	}
	addTable(s, "dictionary", portableRules().Dictionary)
	addTable(s, "form", forms)
	addTable(s, "score", v.segmenter)
	return s
}

// addTable lets a script read the table as self.NAME_values[self.NAME_ids[key]].
func addTable[Value any](s script.Script, name string, table map[string]Value) {
	keys, values := slices.Sorted(maps.Keys(table)), make([]string, len(table))
	for i, key := range keys {
		values[i] = fmt.Sprint(table[key])
	}
	s.Lists[name+"_keys"], s.Lists[name+"_values"], s.Indexes[name+"_ids"] = keys, values, name+"_keys"
}
