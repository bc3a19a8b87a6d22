package gold

import (
	"errors"
	"math/big"
	"regexp"
	"strings"

	"golang.org/x/text/width"
)

// A doubtfulForm is an answer that may mean several things, none of them the usual one.
type doubtfulForm struct {
	pattern  *regexp.Regexp
	meanings []string // expressions, in the pattern's groups
	cause    error
}

var (
	errDate  = errors.New("it is a date, which a spreadsheet may have made of a fraction; write the number again")
	errScale = errors.New("its word may multiply it or be its unit; write the value in digits alone")

	doubtfulForms = []doubtfulForm{
		{regexp.MustCompile(`^(\d\d?/\d\d?/\d\d|\d\d?-\d\d?-\d\d)(?: .*)?$`), []string{"$1"}, errDate},
		{
			regexp.MustCompile(`(?i)^(\d\d?):([0-5]\d(?::[0-5]\d)?)[ .apm]*$`),
			[]string{"$1:$2", "$1+$2/60", "$1*60+$2"},
			errors.New("it may be a time or a ratio; write it as one number, or as a/b"),
		},
		{
			regexp.MustCompile(`^(\d+)-(\d+/\d+)(?: ?\pL.*| \(\pL.*)?$`), []string{"$1+$2", "$1-$2"},
			errors.New("it may be a mixed number or a difference; write one number, such as 1 1/2 or 1.5"),
		},
		{
			regexp.MustCompile(`^(\d+)-(\d+)(?: ?\pL.*| \(\pL.*)?$`), []string{"$1-$2"},
			errors.New("it may be a range or a difference; write one number"),
		},
		{
			regexp.MustCompile(`^\D*?[({<⟨] *(-?[\d.]+),(-?[\d.]+) *[)}>⟩\]]\D*$`), []string{"$1,$2", "-$1,$2", "$1.$2", "-$1.$2"},
			errors.New("it may be a pair of values or one number; write one number, without the brackets"),
		},
		scaled(`万`, "10^4"), scaled(`亿`, "10^8"), scaled(`dozens?\b`, "12"),
		scaled(`thousands?\b`, "10^3"), scaled(`millions?\b`, "10^6"), scaled(`billions?\b`, "10^9"),
	}
)

// scaled is a number before a word such as 万, which Math23K's equations take for a part of the unit.
func scaled(word, factor string) doubtfulForm {
	pattern := regexp.MustCompile(`(?i)^\p{Sc}?([\d,.]+) ?` + word + `[\pL ]*$`)
	return doubtfulForm{pattern, []string{"$1", "$1*" + factor}, errScale}
}

// doubtfulReadings lists what the answer may mean, and why none can be trusted alone. Most answers give nil.
func doubtfulReadings(answer string) (readings []*big.Rat, cause error) {
	if len(answer) > maxBytes || strings.Trim(answer, "0123456789.") == "" { // patterns are slow
		return nil, nil
	}
	answer = width.Fold.String(answer)
	for _, form := range doubtfulForms {
		if !form.pattern.MatchString(answer) {
			continue
		}
		for _, meaning := range form.meanings {
			if value, err := evaluate(form.pattern.ReplaceAllString(answer, meaning)); err == nil {
				readings = append(readings, value)
			}
		}
		return readings, form.cause
	}
	return nil, nil
}
