// Package numerals rewrites the ways in which people write a number into those that a model reads:
// 17, 3.5, 20%, (1/6) and 1(5/6), each perhaps after a Sign. It finds the quantities that it cannot rewrite,
// and cuts what is left into words. Its rules are data, which an exported model follows too.
package numerals

import (
	"slices"

	"golang.org/x/text/unicode/norm"
)

// Settings choose among the rules.
type Settings int

// Published reads a text as the published sets are, which must never change.
const Published Settings = 0

// The settings, as bits.
const (
	Typed        Settings = 1 << iota // also read quantities as people type them
	Segmented                         // the text is Chinese that keeps the words which its publisher chose
	DecimalComma                      // 1.234,5 is 1234.5
	NoNegatives                       // the model never saw a negative number, so what may be a dash is one
	Doubting                          // also find the quantities that are ambiguous
)

const numberPattern = `(?:\d*\(\d+/0*[1-9]\d*\)|\d+(?:\.\d+)?)`

var (
	always    = allOf()
	typed     = under(Typed)
	hasHan    = textHas(`\p{Han}`)
	hasDigits = textHas(`\d`)

	cleaning = []group{{typed, append(notationRules, listRule)}, {always, invisibleRules}}
	plain    = []group{
		{typed, slices.Concat([]rule{exerciseRule}, foreignRules, spaceRules)},
		{always, digitRules},
		{allOf(not(hasHan), textHas(`\pL`)), englishRules},
		{allOf(hasHan, hasDigits), chineseRules},
		{allOf(hasHan, not(hasDigits)), append(slices.Clip(chineseRules), numeralRule)},
		{always, fractionRules},
	}
	quantities = []group{
		{typed, bracketedSignRules},
		{allOf(typed, not(under(Segmented), hasHan)), slices.Concat(multipleRules, signRules)},
		{allOf(typed, not(under(Segmented)), hasHan), slices.Concat(moneyRules, countRules, amountRules, signRules)},
	}
)

// Plain respells the numbers that are such wherever they stand.
func (s Settings) Plain(text string) string {
	text, _ = s.apply(cleaning, text)
	text, _ = s.apply(plain, norm.NFC.String(text))
	return text
}

// Quantities comes after Plain, and reads what only the words around it show to be a number, such as 两箱, 8折, "3 dozen" and -4.
func (s Settings) Quantities(text string) string {
	text, _ = s.apply(quantities, text)
	return text
}
