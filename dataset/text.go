package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/numerals"
)

const (
	maxTokens  = 2000
	maxNumbers = 100
)

// settings are those for the text of a record. Reading 1 has the rules of the published sets alone.
func (c Config) settings(segmented bool) (settings numerals.Settings) {
	if c.reading() > 1 {
		settings |= numerals.Typed
	}
	if c.DecimalMark == "," {
		settings |= numerals.DecimalComma
	}
	if segmented {
		settings |= numerals.Segmented
	}
	return settings
}

// readText is the one way from a text to its tokens. Raw Chinese falls into single characters.
func readText(text string, settings numerals.Settings) (Problem, error) {
	if len(text) > gold.MaxBytes {
		return Problem{}, fmt.Errorf("the text: it is longer than %d bytes, far past the limit of %d tokens; shorten it",
			gold.MaxBytes, maxTokens)
	}
	plain := settings.Plain(text)
	if numerals.LooksSegmented(plain) {
		settings |= numerals.Segmented
	}
	text = settings.Quantities(plain)
	words, isRaw := strings.Fields, settings&numerals.Segmented == 0
	if isRaw {
		words = numerals.Segmenter(nil).Words
	}
	p, err := tokenize(text, words)
	if p.typed = settings&numerals.Typed != 0; err != nil {
		return p, err
	}
	p.misses = settings.Missed(text)
	if err := p.refusal(func(kind string) bool { return kind == numerals.Unreadable }); err != nil {
		return Problem{typed: p.typed, misses: p.misses}, err
	}
	if isRaw {
		if p.raw = text; strings.Contains(text, numerals.Sign) {
			p.withDashes = (settings | numerals.NoNegatives).Quantities(plain)
		}
	}
	return p, nil
}

// tokenize fills in Tokens and Numbers, or neither. It leaves what is between two numbers to words.
func tokenize(text string, words func(string) []string) (p Problem, _ error) {
	for at := 0; at < len(text); at++ {
		number, err := expr.ScanNumber(text[at:])
		if err != nil {
			return Problem{}, err
		} else if number == nil {
			continue
		}
		before, negative := strings.CutSuffix(text[:at], numerals.Sign)
		if text, at = text[at+len(number.Text):], -1; negative {
			number = expr.Negative(number)
		}
		p.Tokens = append(append(p.Tokens, words(before)...), number.Text)
		if p.Numbers = append(p.Numbers, Number{len(p.Tokens) - 1, number.Value}); len(p.Numbers) > maxNumbers {
			return Problem{}, fmt.Errorf("the text has more than %d numbers; shorten it", maxNumbers)
		}
	}
	switch p.Tokens = append(p.Tokens, words(text)...); {
	case len(p.Tokens) > maxTokens:
		return Problem{}, fmt.Errorf("the text has more than %d tokens; shorten it", maxTokens)
	case len(p.Tokens) == 0:
		return Problem{}, errors.New("the text is empty; write the problem in it")
	}
	return p, nil
}

// spacedText is a text that gives p's numbers again.
func (p Problem) spacedText() string {
	tokens := slices.Clone(p.Tokens)
	for _, number := range p.Numbers {
		if magnitude, negative := expr.CutSign(tokens[number.Position]); negative {
			tokens[number.Position] = numerals.Sign + magnitude
		}
	}
	return strings.Join(tokens, " ")
}
