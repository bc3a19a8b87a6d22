package settings

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var bounds = []struct {
	tag, wording string
	allows       func(number, limit float64) bool
}{
	{"min", "at least", func(number, limit float64) bool { return number >= limit }},
	{"above", "above", func(number, limit float64) bool { return number > limit }},
	{"max", "at most", func(number, limit float64) bool { return number <= limit }},
	{"below", "below", func(number, limit float64) bool { return number < limit }},
}

// check holds the field's value to the limits in its tags.
func (f field) check() error {
	switch {
	case f.value.CanInt():
		return f.checkNumber(float64(f.value.Int()))
	case f.value.CanFloat():
		return f.checkNumber(f.value.Float())
	case f.value.Kind() == reflect.String:
		return f.checkString(f.value.String())
	}
	return nil
}

func (f field) checkNumber(number float64) error {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return fmt.Errorf("%s must be a finite number, not %s", f.key, literal(number))
	}
	for _, bound := range bounds {
		text, tagged := f.tag.Lookup(bound.tag)
		if !tagged {
			continue
		}
		limit, err := strconv.ParseFloat(text, 64)
		if err != nil {
			panic(fmt.Sprintf("settings: the %s tag of %s: %v", bound.tag, f.key, err))
		}
		if !bound.allows(number, limit) {
			return fmt.Errorf("%s must be %s %s", f.key, bound.wording, text)
		}
	}
	return nil
}

func (f field) checkString(text string) error {
	// TOML cannot hold other bytes, so Parse could not read back what Format wrote.
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s must be UTF-8 text, not %q", f.key, text)
	}
	if choices := f.choices(); choices != nil && !slices.Contains(choices, text) {
		return ChoiceError{f.key, text, choices}
	}
	if pattern, tagged := f.tag.Lookup("pattern"); tagged && !regexp.MustCompile(pattern).MatchString(text) {
		expected, worded := f.tag.Lookup("expect")
		if !worded {
			expected = "a match for " + pattern
		}
		return fmt.Errorf("%s must be %s, not %q", f.key, expected, text)
	}
	return nil
}

// A ChoiceError is a string that its key does not allow.
type ChoiceError struct {
	Key, Value string
	allowed    []string
}

func (e ChoiceError) Error() string {
	return fmt.Sprintf("%s must be %s, not %q", e.Key, alternatives(e.allowed), e.Value)
}

// choices is nil when any string will do.
func (f field) choices() []string {
	if list, tagged := f.tag.Lookup("oneof"); tagged {
		return strings.Split(list, ",")
	}
	return nil
}
