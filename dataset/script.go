package dataset

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"mathtree/dataset/internal/pattern"
	"mathtree/dataset/internal/segment"
	"mathtree/dataset/internal/spelling"
)

//go:embed script.tmpl
var textScript string

var portableRules = sync.OnceValues(func() (lists map[string][]string, integers map[string][]int) {
	rules, dictionary := spelling.PortableRules()
	var programs pattern.Programs
	var conditions []int
	lists = map[string][]string{}
	for _, rule := range rules {
		programs.Add(rule.Pattern)
		conditions, lists["outputs"] = append(conditions, rule.When), append(lists["outputs"], rule.Output)
	}
	programs.Add(`\p{Han}`)
	addTable(lists, "dictionary", dictionary)
	lists["patterns"], integers = programs.InPython, programs.Integers()
	integers["conditions"] = conditions
	return lists, integers
})

// Script is TorchScript source whose method read(text) gives the tokens of ParseText, except that a number may still be joined
// to a word, and the quantities that it may have read otherwise. Its module needs each list and each of the integers as
// self.NAME, and for a list NAME_keys, the positions of its items as self.NAME_ids. The slices must not be changed.
func (v *Vocabulary) Script() (source string, lists map[string][]string, integers map[string][]int) {
	if indexed, err := v.indexed(); err == nil { // Encode reports a malformed vocabulary
		v = indexed
	}
	lists, integers = portableRules()
	lists, forms := maps.Clone(lists), map[string]string{}
	for mark := range strings.SplitSeq(strings.Join(markForms, ""), "") {
		forms[mark] = v.knownForm(mark)
	}
	addTable(lists, "form", forms)
	addTable(lists, "score", v.segmenter.Scores())
	limits := strings.NewReplacer(
		"{{.MaxWordLength}}", fmt.Sprint(segment.MaxWordLength), "{{.MaxTokens}}", fmt.Sprint(maxTokens), "{{.MaxBytes}}", fmt.Sprint(maxFieldBytes))
	return pattern.Script + limits.Replace(textScript), lists, maps.Clone(integers)
}

func addTable[Value any](lists map[string][]string, name string, table map[string]Value) {
	keys, values := slices.Sorted(maps.Keys(table)), make([]string, len(table))
	for i, key := range keys {
		values[i] = fmt.Sprint(table[key])
	}
	lists[name+"_keys"], lists[name+"_values"] = keys, values
}
