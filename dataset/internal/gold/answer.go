package gold

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

var errSeveralAnswers = errors.New("it may hold several values; write them as 8; 11, or else as one number")

// IsAnswer reports whether the record states one value, and has no equation that gives another.
func (r Record) IsAnswer() bool {
	readings, _ := r.answers()
	equation, answer, _ := Text{}.Read(r)
	return len(readings) > 0 && (equation == nil || gives(equation, answer)) || equation == nil && r.Several() != nil
}

// answers lists what the answer may mean, the usual reading first. If they come with an error, none is the usual one.
func (r Record) answers() ([]*big.Rat, error) {
	if len(r.Answer) > MaxBytes {
		return nil, errTooLong
	} else if len(r.Options) > MaxBytes && r.Answer != "" {
		return nil, fmt.Errorf("its options are longer than %d bytes; shorten them", MaxBytes)
	}
	readings, err := readingsOf(r.Answer)
	if r.DecimalComma && err == nil && len(readings) > 1 && oneGroup.MatchString(r.Answer) {
		if slices.Reverse(readings); mayBeAFloat.MatchString(r.Answer) {
			err = errors.New("its point may set off thousands, or be that of a program; write it with a comma, or with neither")
		}
	}
	if !r.PlainOnly && r.mayBeAnIndex() {
		return nil, errors.New("it is none of the options, so it may be the place of one; give the value, or the letter")
	}
	if r.PlainOnly || len(readings) > 0 || err == nil {
		return readings, err
	}
	if letter := optionLetter.FindStringSubmatch(r.Answer); letter != nil && r.Options != "" {
		return optionReadings(r.Options, letter[1][0]|0x20)
	}
	stated := r.Answer
	if at := strings.LastIndex(stated, "####"); at >= 0 {
		stated = stated[at+len("####"):]
	}
	if stated = strings.TrimSpace(unlisted(stated)); severalValues.MatchString(stated) {
		return nil, errSeveralAnswers
	}
	if stated = strings.ReplaceAll(stated, "( ", "("); stated == "" {
		return nil, err
	}
	return readingsOf(stated)
}

func (r Record) mayBeAnIndex() bool {
	return len(r.Answer) == 1 && strings.Contains("012345", r.Answer) && r.Options != "" &&
		!slices.Contains(optionNumber.FindAllString(r.Options, -1), r.Answer)
}

var (
	optionNumber = regexp.MustCompile(`\d+`)
	oneGroup     = regexp.MustCompile(`^\D*\d+[.,]\d{3}\D*$`)
	mayBeAFloat  = regexp.MustCompile(`^-?\d+\.\d\d[1-9]$`) // as JSON and Excel give 1.125 in every country
)

// As in 8; 11, or 8 (goats), 11 (ducks), or x=8 or x=11.
var severalValues = regexp.MustCompile(`^[^\d]{0,4}\d[^\n=]{0,40}?(?:[;；、或]|, | or )[^\d]{0,4}\d`)

// unlisted parts the items of a JSON list, however nested, by semicolons, or by spaces if they are an equation's tokens.
// Anything else stays as it is.
func unlisted(source string) string {
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	if !strings.HasPrefix(source, "[") || !json.Valid([]byte(source)) {
		return source
	}
	var items []string
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch item := token.(type) {
		case string:
			items = append(items, item)
		case json.Number:
			items = append(items, item.String())
		case json.Delim:
			if item == '{' {
				return source
			}
		}
	}
	if slices.ContainsFunc(items, isOperator) {
		return strings.Join(items, " ")
	}
	return strings.Join(items, "; ")
}
