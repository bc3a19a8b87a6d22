package numerals

import (
	_ "embed"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// matcherScript defines matches(text, its code points, pattern).
//
//go:embed match.tmpl
var matcherScript string

// The kinds of step, as match.tmpl numbers them.
const (
	character = iota
	choice
	mark
	anchor
	done
)

const mostGroups = 9

// programs are patterns compiled into integers, since TorchScript has no regular expressions.
// They are numbered in the order of Add.
type programs struct {
	InPython []string // each pattern for Python's re, which plain Python runs instead

	sources          []string
	steps            []int // each a kind, an argument and the next step
	bounds           []int // each class as a count, and then the code points at which it starts and stops
	entries, initial []int // each pattern's first step, and the class of the characters that it can start with
	classes          map[string]int
}

// Add compiles a pattern, once, and returns its number. It must match no empty text, and have no anchors but ^, $ and \b.
func (p *programs) Add(pattern string) int {
	if known := slices.Index(p.sources, pattern); known >= 0 {
		return known
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || parsed.MaxCap() > mostGroups {
		panic(fmt.Sprint("cannot compile ", pattern, ": ", err))
	}
	program, _ := syntax.Compile(parsed.Simplify()) // which never fails
	place := func(step uint32) int { return len(p.steps) + 3*int(step) }
	var steps []int
	for _, step := range program.Inst {
		kind, argument := anchor, int(step.Arg)
		switch step.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			kind, argument = choice, place(step.Arg)
		case syntax.InstCapture:
			kind = mark
		case syntax.InstMatch:
			kind = done
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL, syntax.InstFail:
			kind, argument = character, p.class(rangesOf(step))
		}
		steps = append(steps, kind, argument, place(step.Out))
	}
	p.entries = append(p.entries, place(uint32(program.Start)))
	p.initial = append(p.initial, p.class(firstRanges(program, uint32(program.Start), map[uint32]bool{})))
	p.steps = append(p.steps, steps...)
	p.sources, p.InPython = append(p.sources, pattern), append(p.InPython, inPython(parsed))
	return len(p.sources) - 1
}

var escapeOrEnd = regexp.MustCompile(`\\x\{\w+\}|\\.|\$`)

// inPython respells what differs: a code point, and the end of the text, where Python's $ would allow a newline.
func inPython(parsed *syntax.Regexp) string {
	return escapeOrEnd.ReplaceAllStringFunc(parsed.String(), func(found string) string {
		if code, isCode := strings.CutPrefix(found, `\x{`); isCode {
			return fmt.Sprintf(`\U%08s`, strings.TrimSuffix(code, "}"))
		} else if found == "$" || found == `\z` {
			return `\Z`
		}
		return found
	})
}

func rangesOf(step syntax.Inst) (ranges [][]rune) {
	if len(step.Rune) != 1 {
		return slices.Collect(slices.Chunk(step.Rune, 2))
	}
	r, folds := step.Rune[0], syntax.Flags(step.Arg)&syntax.FoldCase != 0
	for other := unicode.SimpleFold(r); folds && other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, []rune{other, other})
	}
	return append(ranges, []rune{r, r})
}

func firstRanges(program *syntax.Prog, at uint32, seen map[uint32]bool) [][]rune {
	step := program.Inst[at]
	if seen[at] || step.Rune != nil {
		return rangesOf(step)
	}
	seen[at] = true
	if step.Op == syntax.InstAlt || step.Op == syntax.InstAltMatch {
		return append(firstRanges(program, step.Out, seen), firstRanges(program, step.Arg, seen)...)
	}
	return firstRanges(program, step.Out, seen)
}

// class is where the union of the ranges stands in bounds.
func (p *programs) class(ranges [][]rune) int {
	var bounds []int
	for _, r := range slices.SortedFunc(slices.Values(ranges), slices.Compare) {
		if last := len(bounds) - 1; last > 0 && int(r[0]) <= bounds[last] {
			bounds[last] = max(bounds[last], int(r[1])+1)
		} else {
			bounds = append(bounds, int(r[0]), int(r[1])+1)
		}
	}
	key := fmt.Sprint(bounds)
	if _, known := p.classes[key]; !known {
		if p.classes == nil {
			p.classes = map[string]int{}
		}
		p.classes[key] = len(p.bounds)
		p.bounds = append(append(p.bounds, len(bounds)), bounds...)
	}
	return p.classes[key]
}
