package numerals

import (
	_ "embed"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"mathtree/internal/script"
)

//go:embed rules.tmpl
var rulesScript string

// Tables are the rules as a script takes them.
type Tables struct {
	programs
	Dictionary map[string]string
	Templates  []string // the cues, outputs, subjects and operands
	// Tests are each a kind, a subject, an operand, and where to go if it holds and if not: to a test, or to -1 - an output.
	Tests  []int
	Rules  []int // each its cues, its pattern and its first test
	Groups []int // each its stage, its first test, and where its rules start and end
}

// Portable compiles the rules. The first pattern is that of a Chinese character.
func Portable() *Tables {
	const number = Sign + `?(?:\d*\(\d+/0*[1-9]\d*\)|\d+(?:\.\d+)?%?)`
	composing := on("", uncomposed(), miss(Unreadable, `an exported model cannot compose it, so pass the text through unicodedata.normalize("NFC"), or use mathtree solve`))
	spacing := []group{
		{not(under(Segmented)), []rule{on("", number+`|[\pP\pS]|[^\P{Han}\pS]+`, write(" $0 "))}},
		{always, []rule{on("#", number, write(" $0 ")), on(Sign, Sign+`(\S+)`, write("(-$1)"))}},
	}
	t := &Tables{Dictionary: dictionary()}
	t.Add(`\p{Han}`)
	for stage, groups := range [][]group{cleaning, {{always, []rule{composing}}}, plain, quantities, spacing, missingAsSpaced, missing} {
		for _, g := range groups {
			t.Groups = append(t.Groups, stage, t.choose([]branch{{g.test, ""}}), len(t.Rules), len(t.Rules)+3*len(g.rules))
			for _, r := range g.rules {
				t.Rules = append(t.Rules, t.template(r.cues), t.Add(r.pattern.source), t.choose(r.branches))
			}
		}
	}
	return t
}

// Script defines apply_rules(stage, text, settings). Its stages are cleaning, checking that the text needs no composing,
// the rest of Plain, Quantities, setting off the tokens by spaces, and the two halves of Missed.
func (t *Tables) Script() script.Script {
	rules := script.Render(rulesScript, map[string]int{"Before": nearBefore, "After": nearAfter})
	return script.Script{
		Source: script.Characters + matcherScript + rules,
		Lists:  map[string][]string{"patterns": t.InPython, "templates": t.Templates},
		Integers: map[string][]int{
			"steps": t.steps, "bounds": t.bounds, "entries": t.entries, "initial": t.initial,
			"tests": t.Tests, "rules": t.Rules, "groups": t.Groups,
		},
	}
}

func (t *Tables) template(template string) int {
	if !slices.Contains(t.Templates, template) {
		t.Templates = append(t.Templates, template)
	}
	return slices.Index(t.Templates, template)
}

// choose returns the first test of the branches.
func (t *Tables) choose(branches []branch) int {
	next := -1 - t.template("$0")
	for _, b := range slices.Backward(branches) {
		next = t.test(b.test, -1-t.template(b.output), next)
	}
	return next
}

// test turns "and", "or" and "not" into jumps, since a script has no recursion.
func (t *Tables) test(c test, yes, no int) int {
	operand := int(c.settings)
	switch c.kind {
	case conjunction:
		for _, part := range slices.Backward(c.parts) {
			yes = t.test(part, yes, no)
		}
		return yes
	case disjunction:
		for _, part := range slices.Backward(c.parts) {
			no = t.test(part, yes, no)
		}
		return no
	case negation:
		return t.test(anyOf(c.parts...), no, yes)
	case matching:
		operand = t.Add(c.pattern.source)
	case containing, lessThan:
		operand = t.template(c.operand)
	}
	t.Tests = append(t.Tests, c.kind, t.template(c.subject), operand, yes, no)
	return len(t.Tests) - 5
}

// uncomposed matches whatever NFC may change, and the ſ that only Go takes for an s.
func uncomposed() string {
	var changed, marks, firsts, seconds []rune
	for r := rune(utf8.RuneSelf); r < 0x30000; r++ {
		character := string(r)
		if norm.NFC.PropertiesString(character).CCC() != 0 {
			marks = append(marks, r)
		}
		if norm.NFD.IsNormalString(character) {
			continue
		}
		if parts := []rune(norm.NFD.String(character)); !norm.NFC.IsNormalString(character) {
			changed = append(changed, r)
		} else {
			firsts, seconds = append(firsts, []rune(norm.NFC.String(string(parts[:len(parts)-1])))...), append(seconds, parts[len(parts)-1])
		}
	}
	class := func(members []rune) string { return `[` + string(members) + `]` }
	return class(append(changed, 'ſ')) + `|` + class(firsts) + class(marks) + `?` + class(seconds) + `|` + class(marks) + `{2}|[À-ɏḀ-῿][̀-ͯ]`
}
