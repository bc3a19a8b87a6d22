package dataset

import (
	"regexp"
	"strings"
	"unicode"

	"mathtree/dataset/internal/numerals"
)

// Wording is what tells problems apart. Two have the same wording if their words are equal, and are copies if their
// numbers are too. It leaves out letter case, punctuation, and the cuts between words. Checkpoints store its hashes, so
// how it is made must never change.
func (p Problem) Wording() (words, numbers string) {
	tokens := make([]string, len(p.Tokens))
	for i, token := range p.Tokens {
		tokens[i] = strings.ToLower(strings.TrimFunc(token, isIdleMark))
	}
	var values []string
	for _, number := range p.Numbers {
		tokens[number.Position], values = "#", append(values, number.Value.RatString())
	}
	return strings.Join(tokens, ""), strings.Join(values, " ")
}

func isIdleMark(r rune) bool { return unicode.IsPunct(r) && !strings.ContainsRune("-*/()", r) }

// ReadOtherwise is p's text as a file would have it if p is of a published set, and the reverse. The two spell some
// quantities differently, which must not hide a copy. It has no tokens if the text cannot be read so.
func (p Problem) ReadOtherwise() Problem {
	settings, text := numerals.Published, p.Text
	if !p.typed {
		settings = numerals.Typed
	} else if numerals.HasHan(text) {
		text = bareDivision.ReplaceAllString(text, "$1 / ")
	}
	other, _ := readText(text, settings)
	return other
}

// Math23K takes 2/3 for a fraction only in brackets.
var bareDivision = regexp.MustCompile(`([^(\d]\d+|^\d+)/`)
