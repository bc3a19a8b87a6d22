package dataset

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"mathtree/dataset/internal/numerals"
)

// maxScriptCharacters is lower than Go's limit, since a script reads slowly. It is ample for maxTokens of prose.
const maxScriptCharacters = 15_000

//go:embed script.tmpl
var textScript string

var portableRules = sync.OnceValues(func() (lists map[string][]string, integers map[string][]int) {
	tables := numerals.Portable()
	lists, integers = map[string][]string{"patterns": tables.InPython, "templates": tables.Templates}, tables.Integers()
	addTable(lists, "dictionary", tables.Dictionary)
	integers["tests"], integers["rules"], integers["groups"] = tables.Tests, tables.Rules, tables.Groups
	return lists, integers
})

// Script is TorchScript source whose method read(text) does what ParseText does, and whose excess says which of its limits
// a text passes. Its module needs each list and each of the integers as self.NAME, and for a list NAME_keys, the positions of its
// items as self.NAME_ids. The slices must not be changed.
func (v *Vocabulary) Script() (source string, lists map[string][]string, integers map[string][]int) {
	if indexed, err := v.indexed(); err == nil { // Encode reports a malformed vocabulary
		v = indexed
	}
	lists, integers = portableRules()
	lists, integers = maps.Clone(lists), maps.Clone(integers)
	forms := map[string]string{}
	for mark := range strings.SplitSeq(strings.Join(markForms, ""), "") {
		forms[mark] = v.knownForm(mark)
	}
	addTable(lists, "form", forms)
	addTable(lists, "score", v.segmenter.Scores())
	lists["answered_kinds"], integers["settings"] = append([]string{numerals.Ambiguous}, v.Habits.asWritten()...), []int{int(v.Habits.settings())}
	limits := strings.NewReplacer(
		"{{.MaxWordLength}}", fmt.Sprint(numerals.MaxWordLength), "{{.MaxTokens}}", fmt.Sprint(maxTokens), "{{.MaxNumbers}}", fmt.Sprint(maxNumbers),
		"{{.MaxCharacters}}", fmt.Sprint(maxScriptCharacters), "{{.Segmented}}", fmt.Sprint(numerals.Segmented))
	return numerals.Script + limits.Replace(textScript), lists, integers
}

func addTable[Value any](lists map[string][]string, name string, table map[string]Value) {
	keys, values := slices.Sorted(maps.Keys(table)), make([]string, len(table))
	for i, key := range keys {
		values[i] = fmt.Sprint(table[key])
	}
	lists[name+"_keys"], lists[name+"_values"] = keys, values
}
