package fields

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/numerals"
)

// A passage is one field of one record, as far as it is compared with another.
type passage struct {
	text    string
	words   string    // its letters alone, in lower case
	numbers []float64 // ascending
	slots   int
}

// maxPassageBytes is more than any problem needs to be recognised.
const maxPassageBytes = 10_000

var number = regexp.MustCompile(`\d+(?:\.\d+)?`)

func passageOf(text string) passage {
	p := passage{text: text}
	if label.MatchString(text) {
		return p
	}
	text, p.slots = gold.Unmasked(text[max(0, len(text)-maxPassageBytes):])
	text = numerals.Published.Plain(text)
	for _, digits := range number.FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(digits, 64)
		p.numbers = append(p.numbers, value)
	}
	slices.Sort(p.numbers)
	p.words = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	return p
}

func (p passage) count() int { return len(p.numbers) + p.slots }

func (p passage) asks() bool {
	return strings.HasSuffix(p.text, "?") || strings.HasSuffix(p.text, "？")
}

// sameNumbers holds for two spellings of one problem, and for its translation.
func (p passage) sameNumbers(other passage) bool {
	return slices.Equal(p.numbers, other.numbers) && p.slots == other.slots
}

func (p passage) holds(other passage) bool {
	return other.words != "" && strings.Contains(p.words, other.words)
}

// extends reports whether the other is the end of p and lacks some of its numbers, or any part that lacks them all.
func (p passage) extends(other passage) bool {
	return p.count() > other.count() && len(p.words) > len(other.words) && p.holds(other) &&
		(strings.HasSuffix(p.words, other.words) || other.count() == 0)
}

// addsTo reports whether p has numbers that are not the other's, and is more than a label such as "Grade 3".
func (p passage) addsTo(other passage) bool {
	return p.words != "" && (p.count() > 1 || sentenceWithNumber.MatchString(p.text)) && !other.holds(p) && !p.sameNumbers(other)
}

func (p passage) unmasks(other passage) bool { return other.slots > 0 && p.slots == 0 && p.count() > 0 }

// A column is one field of all the records of the sample.
type column struct {
	name     string
	passages []passage
}

func (c chooser) column(name string) column {
	passages := make([]passage, len(c.sample))
	for i, record := range c.sample {
		text, err := record.Value(name)
		if err != nil {
			continue
		}
		if c.plainOnly { // a text whose slots it filled was as good as any
			list, _ := c.numbers().read(record)
			text, _ = gold.NewPlaceholders(list, true).Text(text)
		}
		passages[i] = passageOf(text)
	}
	return column{name, passages}
}

func (c column) isEmpty() bool {
	return !slices.ContainsFunc(c.passages, func(p passage) bool { return p.text != "" })
}

func (c column) hasWords() bool { return c.mostly(func(p passage) bool { return p.words != "" }) }

func (c column) hasNumbers() bool { return c.mostly(func(p passage) bool { return p.count() > 0 }) }

func (c column) standsAlone() bool { return c.mostly(func(p passage) bool { return p.count() > 1 }) }

func (c column) mostly(test func(passage) bool) bool {
	return c.mostlyWith(c, func(p, _ passage) bool { return test(p) })
}

// mostlyWith reports whether the test holds in more than half of the records that have both fields.
func (c column) mostlyWith(other column, test func(own, other passage) bool) bool {
	lead := 0
	for i, own := range c.passages {
		if own.text == "" || other.passages[i].text == "" {
			continue
		}
		if lead--; test(own, other.passages[i]) {
			lead += 2
		}
	}
	return lead > 0
}
