package gold

import (
	"errors"
	"math/big"
	"regexp"
	"strings"

	"golang.org/x/text/width"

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

// readingsOf lists what an answer may mean, the usual reading first: 1,200 may have a decimal comma, and (5) may be
// negative. The equation's value can then tell. If they come with an error, none is the usual one.
func readingsOf(answer string) (readings []*big.Rat, _ error) {
	read := func(meaning string) error {
		value, err := evaluate(meaning)
		if err == nil {
			readings = append(readings, value)
		}
		return err
	}
	if answer == "" {
		return nil, nil
	}
	folded, isPlain := width.Fold.String(answer), strings.Trim(answer, "0123456789.") == ""
	for _, form := range doubtfulForms {
		if !isPlain && form.pattern.MatchString(folded) { // patterns are slow
			for _, meaning := range form.meanings {
				_ = read(form.pattern.ReplaceAllString(folded, meaning))
			}
			return readings, form.cause
		}
	}
	if dateLike.MatchString(answer) {
		return nil, errDate
	}
	err := read(answer)
	for _, format := range numberFormats {
		if format.pattern.MatchString(answer) {
			_ = read(format.plain(answer))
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
