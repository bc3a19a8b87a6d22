package expr

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// maxNumberLength keeps every written number inside the bounds of Eval.
const maxNumberLength = 300

// A fraction's groups are its whole part, numerator and denominator, which is never zero.
var (
	fractionSpelling = regexp.MustCompile(`^(\d*)\((\d+)/(0*[1-9]\d*)\)`)
	decimalSpelling  = regexp.MustCompile(`^(\d+)(?:\.(\d+))?(%?)`)
)

// ScanNumber reads the number that s starts with: 12, 3.5, 20%, (1/6) or 1(5/6).
// It returns nil if s starts with none, and an error only for a number of over 300 characters.
func ScanNumber(s string) (*Node, error) {
	if s == "" || !strings.ContainsRune("(0123456789", rune(s[0])) {
		return nil, nil
	}
	if strings.HasPrefix(strings.TrimLeft(s, "0123456789"), "(") {
		if match := fractionSpelling.FindStringSubmatch(s); match != nil {
			return newNumber(match[0], match[1], match[2], match[3])
		}
	}
	if match := decimalSpelling.FindStringSubmatch(s); match != nil {
		return newNumber(match[0], "", match[1]+match[2], "1"+strings.Repeat("0", len(match[2])+2*len(match[3])))
	}
	return nil, nil
}

// Negative returns a number with a minus sign. It is spelled (-4), so that it means the same anywhere in an expression.
func Negative(number *Node) *Node {
	return &Node{Text: "(-" + number.Text + ")", Value: new(big.Rat).Neg(number.Value)}
}

// CutSign returns the 4 of (-4), and any other spelling as it is.
func CutSign(spelling string) (magnitude string, negative bool) {
	if strings.HasPrefix(spelling, "(-") && strings.HasSuffix(spelling, ")") {
		return spelling[2 : len(spelling)-1], true
	}
	return spelling, false
}

// newNumber takes the digits of a mixed number, whose whole part may be empty.
func newNumber(text, whole, numerator, denominator string) (*Node, error) {
	if len(text) > maxNumberLength {
		return nil, fmt.Errorf("the number %.12s… is longer than %d characters; shorten it", text, maxNumberLength)
	}
	value := new(big.Rat).SetInt(integer(numerator))
	if denominator != "1" {
		value.SetFrac(value.Num(), integer(denominator))
	}
	if whole != "" {
		value.Add(value, new(big.Rat).SetInt(integer(whole)))
	}
	return &Node{Text: text, Value: value}, nil
}

func integer(digits string) *big.Int {
	if small, err := strconv.ParseInt(digits, 10, 64); err == nil { // several times as fast
		return big.NewInt(small)
	}
	value, _ := new(big.Int).SetString(digits, 10)
	return value
}

func wholeNumber(value int64) *Node {
	return &Node{Text: strconv.FormatInt(value, 10), Value: big.NewRat(value, 1)}
}
