package gold

import (
	"math/big"
	"regexp"
	"strings"

	"mathtree/dataset/expr"
)

var (
	dateLike = regexp.MustCompile(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d)(?:$|[ T])`)

	// How spreadsheets of other countries and of accountants write a number, and how to make it plain.
	numberFormats = []struct {
		pattern *regexp.Regexp
		plain   func(string) string
	}{
		{
			regexp.MustCompile(`^[^\d[]*(?:\d+,\d+|[1-9]\d{0,2}(?:[.\p{Zs}]\d{3})+(?:,\d+)?)\D*$`), // [3,5] is a list
			func(s string) string {
				return strings.ReplaceAll(strings.ReplaceAll(withoutSpaces(s), ".", ""), ",", ".")
			},
		},
		{
			regexp.MustCompile(`^\D*[1-9]\d{0,2}(?:['’\p{Zs}]\d{3})+(?:\.\d+)?\D*$`),
			func(s string) string { return strings.NewReplacer("'", "", "’", "").Replace(withoutSpaces(s)) },
		},
		{
			regexp.MustCompile(`^(?:\(\p{Sc}?[\d,.]+\)|[\d,.]+-)$`),
			func(s string) string { return "-" + strings.Trim(s, "()-") },
		},
	}
)

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

// answerReadings lists what an answer may mean, the usual reading first: 1,200 may have a decimal comma,
// and (5) may be negative. The equation's value can then tell.
func answerReadings(source string) ([]*big.Rat, error) {
	switch {
	case source == "":
		return nil, nil
	case len(source) > maxBytes:
		return nil, errTooLong
	case dateLike.MatchString(source):
		return nil, errDate
	}
	var readings []*big.Rat
	value, err := evaluate(source)
	if err == nil {
		readings = append(readings, value)
	}
	for _, format := range numberFormats {
		if !format.pattern.MatchString(source) {
			continue
		}
		if value, err := evaluate(format.plain(source)); err == nil {
			readings = append(readings, value)
		}
	}
	if readings == nil {
		return nil, err
	}
	return readings, nil
}

var markedNumber = regexp.MustCompile(`\d+(?:[.,]\d+)+`)

// withDecimalPoints rewrites each 1,75 or 64.000 of an equation that its text has as 1.75 or 64000.
func (t Text) withDecimalPoints(equation string) string {
	return markedNumber.ReplaceAllStringFunc(equation, func(number string) string {
		plain := numberFormats[0].plain(number)
		usual, _ := evaluate(number)
		if value, _ := evaluate(plain); numberFormats[0].pattern.MatchString(number) && t.has(value) && !t.has(usual) {
			return plain
		}
		return number
	})
}

// evaluate takes an equation's freedoms too, for answers such as "16 (days)" and "x=5".
func evaluate(source string) (*big.Rat, error) {
	tree, err := expr.ParseEquation(source)
	if err != nil {
		return nil, err
	}
	return tree.Eval()
}
