package dataset

import (
	"strings"
	"unicode"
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
