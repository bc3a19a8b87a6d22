package numerals

import (
	"math/big"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"mathtree/dataset/expr"
	"mathtree/internal/script"
)

// dictionary has the plain form of marks, and the value of digits and of number words in lower case.
var dictionary = sync.OnceValue(func() map[string]string {
	entries := map[string]string{" n't": "n't"}
	for entry := range strings.FieldsSeq("``=\" ''=\" " + `‘=' ’=' “=" ”=" ×=* ÷=/ −=- ٪=% ٫=. ٬=,
		a=1 half=2 third=3 quarter=4 fourth=4 fifth=5 sixth=6 seventh=7 eighth=8 ninth=9 tenth=10 twelfth=12
		double=2 triple=3 thrice=3 quadruple=4 dozen=12 hundred=100 thousand=1000 million=1000000 billion=1000000000
		k=1000 m=1000000 bn=1000000000 백=100 천=1000 만=10000 억=100000000
		零=0 一=1 二=2 两=2 三=3 四=4 五=5 六=6 七=7 八=8 九=9 十=10 百=100 千=1000 万=10000 亿=100000000`) {
		written, plain, _ := strings.Cut(entry, "=")
		entries[written] = plain
	}
	for i, word := range strings.Split("zero|"+units+"|"+teens, "|") {
		entries[word] = strconv.Itoa(i)
	}
	for i, word := range strings.Split(tens, "|") {
		entries[word] = strconv.Itoa(20 + 10*i)
	}
	for _, glyph := range fractionGlyphs {
		entries[string(glyph)] = norm.NFKD.String(string(glyph))
	}
	for r := '！'; r <= '￮'; r++ {
		entries[string(r)] = width.Fold.String(string(r))
	}
	for r, value := rune(0x100), 0; r < 0x20000; r++ { // each script has its ten digits in a row
		if unicode.IsDigit(r) {
			entries[string(r)], value = strconv.Itoa(value%10), value+1
		}
	}
	return entries
})

func lookUp(written string) (plain string) {
	if entry, found := dictionary()[script.Lower(written)]; found {
		return entry
	}
	characters := strings.Split(written, "")
	for i, character := range characters {
		if entry, found := dictionary()[character]; found {
			characters[i] = entry
		}
	}
	return strings.Join(characters, "")
}

func digitsOf(written string) string {
	return strings.Join(strings.FieldsFunc(written, func(r rune) bool { return r < '0' || r > '9' }), "")
}

// inDigits reads an English or a Chinese numeral, and leaves digits as they are.
// It reads 一百零五 as 105, and the short form 一百五 as 150.
func inDigits(numeral string) string {
	if numeral == "" || digitsOf(numeral[:1]) != "" {
		return numeral
	}
	words, english := strings.Split(numeral, ""), numeral[0] < unicode.MaxASCII
	if english {
		words = strings.Fields(strings.ReplaceAll(script.Lower(numeral), "-", " "))
	}
	large, total, pending, place, decimals := 0, 0, 0, 1, "" // place is what a last Chinese digit counts
	for _, word := range words {
		switch value, _ := strconv.Atoi(dictionary()[word]); { // 0 for "and"
		case word == "point" || word == "点":
			decimals = "."
		case decimals != "":
			decimals += strconv.Itoa(value)
		case english && value > 100:
			total, pending = total+pending*value, 0
		case english && value == 100:
			pending *= 100
		case english:
			pending += value
		case value == 1e8:
			large, total, pending = (total+pending)*value, 0, 0
		case value == 1e4:
			total, pending, place = (total+pending)*value, 0, 1000
		case value >= 10:
			total, pending, place = total+max(pending, 1)*value, 0, value/10
		case value == 0:
			pending, place = 10*pending, 1
		default:
			pending = 10*pending + value
		}
	}
	return strconv.Itoa(large+total+pending*place) + decimals
}

// product passes over an empty factor. One that is too long stays, to be refused later.
func product(factors []string) string {
	value := big.NewRat(1, 1)
	for _, factor := range factors {
		if number, err := expr.ScanNumber(factor); err != nil {
			return factor
		} else if number != nil {
			value.Mul(value, number.Value)
		}
	}
	if places, exact := value.FloatPrec(); exact {
		return value.FloatString(places)
	}
	return "(" + value.String() + ")"
}
