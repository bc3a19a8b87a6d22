package dataset

import (
	"regexp"

	"mathtree/dataset/internal/numerals"
)

// Retold is p with another text, already cut into tokens, and no solution yet. It is scored by the same rule as p.
func (p Problem) Retold(tokens []string, numbers []Number) Problem {
	return Problem{ID: p.ID, Tokens: tokens, Numbers: numbers, Labels: p.Labels, set: p.set, place: p.place}
}

// ReadOtherwise is p's text as a file would have it if p is of a published set, and the reverse. The two spell some
// quantities differently, which must not hide a copy. It has no tokens if the text cannot be read so.
func (p Problem) ReadOtherwise() Problem {
	reading, text := 1, p.Text
	if p.reading == 1 {
		reading = LatestReading
	} else if numerals.HasHan(text) {
		text = bareDivision.ReplaceAllString(text, "$1 / ")
	}
	other, _ := Config{Reading: reading}.readText(text, false)
	return other
}

// Math23K takes 2/3 for a fraction only in brackets.
var bareDivision = regexp.MustCompile(`([^(\d]\d+|^\d+)/`)
