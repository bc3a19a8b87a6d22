package dataset

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/numerals"
)

const (
	maxTokens  = 2000
	maxNumbers = 100
	// maxFieldBytes is checked before any other work on a text, an equation or an answer.
	maxFieldBytes = 100_000
)

var (
	errNoText        = errors.New("the text is empty; write the problem in it")
	errTooManyTokens = fmt.Errorf("the text has more than %d tokens; shorten it", maxTokens)
	errTooLong       = fmt.Errorf("it is longer than %d bytes, far past the limit of %d tokens; shorten it",
		maxFieldBytes, maxTokens)
	errTooManyNumbers = fmt.Errorf("the text has more than %d numbers; shorten it", maxNumbers)
)

// A wordSplitter cuts the stretch of text between two numbers into words.
type wordSplitter func(stretch string) iter.Seq[string]

// readSegmented splits text on white space and around numbers, and nowhere else.
func readSegmented(text string) (Problem, error) {
	return tokenize(text, strings.FieldsSeq)
}

// tokenize fills in Tokens and Numbers, or neither. It stops as soon as it passes a limit.
func tokenize(text string, words wordSplitter) (Problem, error) {
	var p Problem
	for text != "" {
		before, number, after, err := cutAtNumber(text)
		if err != nil {
			return Problem{}, err
		}
		for word := range words(before) {
			if p.Tokens = append(p.Tokens, word); len(p.Tokens) > maxTokens {
				break
			}
		}
		if number != nil {
			p.Numbers = append(p.Numbers, Number{Position: len(p.Tokens), Value: number.Value})
			p.Tokens = append(p.Tokens, number.Text)
		}
		switch {
		case len(p.Tokens) > maxTokens:
			return Problem{}, errTooManyTokens
		case len(p.Numbers) > maxNumbers:
			return Problem{}, errTooManyNumbers
		}
		text = after
	}
	if len(p.Tokens) == 0 {
		return Problem{}, errNoText
	}
	return p, nil
}

// cutAtNumber cuts text around its leftmost number. Without one, all of it comes before.
func cutAtNumber(text string) (before string, number *expr.Node, after string, err error) {
	for at := range len(text) {
		if number, err = expr.ScanNumber(text[at:]); err != nil {
			return "", nil, "", err
		}
		if number == nil {
			continue
		}
		before, negative := strings.CutSuffix(text[:at], numerals.Sign)
		if after = text[at+len(number.Text):]; negative {
			number = expr.Negative(number)
		}
		return before, number, after, nil
	}
	return text, nil, "", nil
}
