package numerals

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mathtree/internal/script"
)

// A test sees this many characters on either side, so that one tried at every match does not read the whole text each time.
const nearBefore, nearAfter = 16, 64

// A place is a text, and the match in it that a rule has come to.
type place struct {
	settings      Settings
	text, outline string
	known         map[string]bool // the results of the tests that read all of the text
	at            []int           // where each group starts and ends
}

func (s Settings) placeIn(text string) *place {
	outline := []byte(script.Lower(text))
	for i, b := range outline {
		if '0' <= b && b <= '9' {
			outline[i] = '#'
		}
	}
	return &place{settings: s, text: text, outline: string(outline), known: map[string]bool{}}
}

// apply follows the rules. An output that starts with missMark changes nothing, and is a miss instead.
func (s Settings) apply(groups []group, text string) (_ string, misses []Miss) {
	p := s.placeIn(text)
	for _, g := range groups {
		if !p.passes(g.test) {
			continue
		}
		for _, r := range g.rules {
			if !p.isCued(r) {
				continue
			}
			var out strings.Builder
			done := 0
			for _, p.at = range r.pattern.compiled().FindAllStringSubmatchIndex(p.text, -1) {
				chosen := slices.IndexFunc(r.branches, func(b branch) bool { return p.passes(b.test) })
				if chosen < 0 || r.branches[chosen].output == "$0" {
					continue
				}
				if output := r.branches[chosen].output; strings.HasPrefix(output, missMark) {
					misses = append(misses, missOf(p.group('0'), output))
				} else {
					out.WriteString(p.text[done:p.at[0]] + p.write(output))
					done = p.at[1]
				}
			}
			if done > 0 {
				p = s.placeIn(out.String() + p.text[done:])
			}
		}
	}
	return p.text, misses
}

func (p *place) isCued(r rule) bool {
	for cue := range strings.SplitSeq(r.cues, "|") {
		if strings.Contains(p.outline, cue) {
			return true
		}
	}
	return false
}

func (p *place) passes(t test) bool {
	switch t.kind {
	case conjunction:
		return !slices.ContainsFunc(t.parts, func(part test) bool { return !p.passes(part) })
	case disjunction, negation:
		return slices.ContainsFunc(t.parts, p.passes) == (t.kind == disjunction)
	case setting:
		return p.settings&t.settings != 0
	case lessThan:
		a, b := p.fill(t.subject), p.fill(t.operand)
		return len(a) < len(b) || len(a) == len(b) && a < b
	case containing:
		operand := p.fill(t.operand)
		return p.once(t.subject+operand, func() bool { return strings.Contains(p.outline, operand) })
	}
	if t.subject == "$_" {
		return p.once(t.pattern.source, func() bool { return t.pattern.compiled().MatchString(p.text) })
	}
	return t.pattern.compiled().MatchString(p.fill(t.subject))
}

func (p *place) once(question string, answer func() bool) bool {
	if _, asked := p.known[question]; !asked {
		p.known[question] = answer()
	}
	return p.known[question]
}

// write fills in an output, which may hold one product.
func (p *place) write(output string) string {
	head, rest, hasProduct := strings.Cut(output, "{")
	if !hasProduct {
		return p.fill(output)
	}
	factors, tail, _ := strings.Cut(rest, "}")
	return p.fill(head) + product(strings.Split(p.fill(factors), "*")) + p.fill(tail)
}

func (p *place) fill(template string) string {
	filled, rest, _ := strings.Cut(template, "$")
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '$' }) {
		switch part[0] {
		case '<':
			filled += nearEnd(p.text[:p.at[0]]) + part[1:]
		case '>':
			filled += nearStart(p.text[p.at[1]:]) + part[1:]
		case '#':
			filled += digitsOf(p.group(part[1])) + part[2:]
		case '@':
			filled += lookUp(p.group(part[1])) + part[2:]
		case '=':
			filled += inDigits(p.group(part[1])) + part[2:]
		default:
			filled += p.group(part[0]) + part[1:]
		}
	}
	return filled
}

func (p *place) group(number byte) string {
	i := 2 * (number - '0')
	return p.text[max(p.at[i], 0):max(p.at[i+1], 0)]
}

func nearEnd(text string) string {
	start := len(text)
	for range nearBefore {
		if start == 0 {
			return "\n" + text
		}
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

func nearStart(text string) string {
	count := 0
	for end := range text {
		if count++; count > nearAfter {
			return text[:end]
		}
	}
	return text + "\n"
}
