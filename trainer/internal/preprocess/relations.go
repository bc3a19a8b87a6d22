package preprocess

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/internal/script"
)

// A relation is a trait that a word owes to the rest of its text. The export's relations.tmpl is this file for one text.
const (
	inQuestion = "<in the question>"
	shared     = "<shared with the question>"
	sameUnit   = "<same unit>"
	multiple   = "<multiple>"
	divisor    = "<divisor>"
)

// A number's overlap counts the shared words around it. These say how far that falls short of the text's greatest.
var overlaps = []string{"<most overlap>", "<one less overlap>", "<much less overlap>"}

var relations = append([]string{inQuestion, shared, sameUnit, multiple, divisor}, overlaps...)

// ClauseEnds are the tokens after which a clause starts. The last clause is taken for the question.
var ClauseEnds = strings.Fields(". , ; ! ? 。 ． ， ； ！ ？")

// Endings are the letters that a word's stem lacks, so that "candy" meets "candies", and "pick" meets "picked".
const Endings = "deisy"

// relate calls add for each relation of each token.
func relate(example dataset.Example, add func(position int, trait string)) {
	tokens, numbers := example.Tokens, example.Numbers
	stems, ends, question := make([]string, len(tokens)+1), make([]bool, len(tokens)), 0
	for i, token := range tokens {
		ends[i] = slices.Contains(ClauseEnds, token)
		if i > 0 && ends[i-1] && !ends[i] {
			question = i
		}
		if word := script.Lower(token); !ends[i] && !slices.Contains(numbers, i) {
			stems[i] = cmp.Or(strings.TrimRight(word, Endings), strings.TrimRight(word, "s")) // "seeds" is all endings
		}
	}

	// A shared word counts for the last number before it in its clause, or else for that clause's first.
	overlap := make([]int, len(numbers))
	owner, unowned := -1, 0
	for i := range tokens {
		switch number := slices.Index(numbers, i); {
		case i >= question:
			if add(i, inQuestion); stems[i] != "" && slices.Contains(stems[:question], stems[i]) {
				add(i, shared)
			}
		case ends[i]:
			owner, unowned = -1, 0
		case number >= 0:
			owner, overlap[number], unowned = number, unowned, 0
		case stems[i] != "" && slices.Contains(stems[question:], stems[i]):
			if add(i, shared); owner >= 0 {
				overlap[owner]++
			} else {
				unowned++
			}
		}
	}

	for a, at := range numbers {
		add(at, overlaps[min(slices.Max(overlap)-overlap[a], len(overlaps)-1)])
		unit, value := stems[at+1], example.Values[a]
		if unit != "" && slices.ContainsFunc(numbers, func(other int) bool { return other != at && stems[other+1] == unit }) {
			add(at, sameUnit)
		}
		if slices.ContainsFunc(example.Values, func(other float64) bool { return divides(other, value) }) {
			add(at, multiple)
		}
		if slices.ContainsFunc(example.Values, func(other float64) bool { return divides(value, other) }) {
			add(at, divisor)
		}
	}
}

// divides reports whether b is a whole multiple of a, other than a itself. Dividing by 1 tells nothing.
func divides(a, b float64) bool {
	times := b / a
	return a != 0 && a != 1 && times > 1.5 && math.Abs(times-math.Round(times)) < Rounding*times
}
