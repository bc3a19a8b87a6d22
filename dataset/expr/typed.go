package expr

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// plainSymbol maps one character to one, so that an error's column holds for the text as typed.
func plainSymbol(r rune) rune {
	switch {
	case r == '{' || r == '【':
		return '['
	case r == '}' || r == '】':
		return ']'
	case r < utf8.RuneSelf && r != '$':
		return r
	case strings.ContainsRune("×✕⋅·∙∗", r):
		return '*'
	case strings.ContainsRune("÷∕⁄∶", r):
		return '/'
	case strings.ContainsRune("−–—‐‑", r):
		return '-'
	case unicode.In(r, unicode.Sc, unicode.Cf, unicode.Zs):
		return ' '
	}
	if wide := width.LookupRune(r); wide.Kind() == width.EastAsianFullwidth && wide.Narrow() != 0 {
		return plainSymbol(wide.Narrow())
	}
	return r
}

// scanOperator reads the operator that s starts with. Its length is 0 if there is none.
func scanOperator(s string) (_ Operator, length int) {
	switch {
	case s == "":
		return 0, 0
	case strings.HasPrefix(s, "**"):
		return Power, 2
	case s[0] == ':':
		return Divide, 1
	case (s[0] == 'x' || s[0] == 'X') && startsWithDigit(strings.TrimLeft(s[1:], " ")):
		return Multiply, 1
	}
	if operator, found := operatorWritten(s[:1]); found {
		return operator, 1
	}
	return 0, 0
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

var (
	// Math23K writes the answer 7(2/3) as 7((2)/(3)).
	mixedAnswerSpelling = regexp.MustCompile(`^(\d+)\(\((\d+)\)/\((0*[1-9]\d*)\)\)`)
	spacedMixedSpelling = regexp.MustCompile(`^(\d+) (\d+)/(0*[1-9]\d*)`)
	// Its groups are the digits, an exponent and a percent sign.
	typedDecimal = regexp.MustCompile(
		`^((?:[1-9]\d{0,2}(?:,\d{3})+\b|\d+)(?:\.\d+)?|\.\d+)([eE][-+]?\d+)?( *%)?`)

	errExponent = errors.New("the exponent of a number is too large; write it out")
)

// scanOperand is ScanNumber with the spellings that only expressions use.
// These are respelled, so length, the bytes that were read, may differ from that of the number's Text.
func scanOperand(s string) (number *Node, length int, err error) {
	rest := strings.TrimLeft(s, "0123456789")
	if strings.HasPrefix(rest, "((") {
		if match := mixedAnswerSpelling.FindStringSubmatch(s); match != nil {
			number, err = newNumber(match[0], match[1], match[2], match[3])
			return number, len(match[0]), err
		}
	}
	if rest != "" && strings.ContainsRune(" ,.eE", rune(rest[0])) {
		if plain, length, err := respellOperand(s); length > 0 || err != nil {
			number, tooLong := ScanNumber(plain)
			return number, length, errors.Join(err, tooLong)
		}
	}
	if number, err = ScanNumber(s); number == nil {
		return nil, 0, err
	}
	return number, len(number.Text), nil
}

func respellOperand(s string) (plain string, length int, err error) {
	if match := spacedMixedSpelling.FindStringSubmatch(s); match != nil {
		return match[1] + "(" + match[2] + "/" + match[3] + ")", len(match[0]), nil
	}
	match := typedDecimal.FindStringSubmatch(s)
	if match == nil {
		return "", 0, nil
	}
	plain = strings.ReplaceAll(match[1], ",", "")
	if exponent := match[2]; exponent != "" {
		value, err := strconv.ParseFloat(plain+exponent, 64)
		if err != nil {
			return "", 0, errExponent
		}
		plain = strconv.FormatFloat(value, 'f', -1, 64)
	} else if plain[0] == '.' {
		plain = "0" + plain
	}
	return plain + strings.TrimSpace(match[3]), len(match[0]), nil
}
