package numerals

import (
	"regexp"
	"strings"
	"sync"
)

// Rules are data alone, so that Go and an exported model follow the very same ones: apply.go runs them here, and rules.tmpl there.

// A rule replaces each match of its pattern by the output of the first branch whose test holds. With none, the match stays.
//
// In an output, and in the subject of a test:
//
//	$1      is a group of the match, and $0 all of it
//	$#1     its digits alone
//	$@1     its entry in the dictionary, or else those of its characters
//	$=1     the value of its numeral, in digits
//	{a*b}   is a product
//	$< $>   are the nearest characters before and after the match, with a newline for either end of the text
//	$_ $~   are the text, and its outline
type rule struct {
	// Patterns are slow, so one is tried only if the outline has one of these. They are parted by |.
	// The outline is the text in lower case, with # for each digit.
	cues     string
	pattern  lazyPattern
	branches []branch
}

type branch struct {
	test   test
	output string
}

// A group is rules that apply in turn, if its test holds of the text before the first.
type group struct {
	test  test
	rules []rule
}

// A lazyPattern costs nothing in a program that reads no such text.
type lazyPattern struct {
	source   string
	compiled func() *regexp.Regexp
}

func lazy(source string) lazyPattern {
	return lazyPattern{source, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
}

func on(cues, pattern string, branches ...branch) rule { return rule{cues, lazy(pattern), branches} }

// anyCharacter makes a cue of each character.
func anyCharacter(characters string) string { return strings.Join(strings.Split(characters, ""), "|") }

// write is the branch for a match that passes all the tests.
func write(output string, tests ...test) branch { return branch{allOf(tests...), output} }

// keep is the branch that leaves a match alone if it passes any of the tests.
func keep(tests ...test) branch { return branch{anyOf(tests...), "$0"} }

// The kinds of test. rules.tmpl has the same numbers for the first four.
const (
	matching = iota
	containing
	lessThan
	setting
	negation
	conjunction
	disjunction
)

type test struct {
	kind             int
	subject, operand string
	pattern          lazyPattern
	settings         Settings
	parts            []test
}

func allOf(parts ...test) test { return test{kind: conjunction, parts: parts} }
func anyOf(parts ...test) test { return test{kind: disjunction, parts: parts} }

// not holds if none of its parts does.
func not(parts ...test) test { return test{kind: negation, parts: parts} }

// is takes a pattern that matches no empty text.
func is(subject, pattern string) test {
	return test{kind: matching, subject: subject, pattern: lazy(pattern)}
}

func has(subject string) test     { return is(subject, `.`) }
func before(pattern string) test  { return is("$<", `(?:`+pattern+`)$`) }
func after(pattern string) test   { return is("$>", `^(?:`+pattern+`)`) }
func textHas(pattern string) test { return is("$_", pattern) }
func outlineSays(template string) test {
	return test{kind: containing, subject: "$~", operand: template}
}
func under(settings Settings) test { return test{kind: setting, settings: settings} }

// proper compares two runs of digits.
func proper(numerator, denominator string) test {
	return test{kind: lessThan, subject: numerator, operand: denominator}
}
