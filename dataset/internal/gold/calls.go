package gold

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	operatorsByName = map[string]string{
		"add": "+", "sub": "-", "subtract": "-", "mul": "*", "mult": "*", "multiply": "*",
		"div": "/", "divide": "/", "pow": "^", "power": "^",
	}
	// As in add(49, 16), ( Add 49 16 ) or ( + 49 16 ).
	startOfCall = regexp.MustCompile(`^(?:[A-Za-z_]{3,} ?[(\[]|\( *(?:[A-Za-z_]{3,}|[-+*/^]) +[^=]*$)`)
	callToken   = regexp.MustCompile(`\d*\(\d+/\d+\)|[^\s(),\[\]]+`)
	constant    = regexp.MustCompile(`(?i)\bconst_(pi|\d+(?:[_.]\d+)?)\b`)
	earlierCall = regexp.MustCompile(`#\d+`)
)

// withConstants writes out MathQA's const_100, const_0_25 and const_pi.
func withConstants(source string) string {
	return constant.ReplaceAllStringFunc(source, func(name string) string {
		return strings.NewReplacer("const_", "", "_", ".", "pi", "3.141592653589793").Replace(strings.ToLower(name))
	})
}

// callsInPrefix writes nested calls in prefix order, and so a row of them in which #0 is the result of the first.
func callsInPrefix(source string) (string, error) {
	var results []string
	for call := range strings.SplitSeq(strings.TrimSuffix(withBars(source), "|"), "|") {
		var prefix strings.Builder
		for _, token := range callToken.FindAllString(call, -1) {
			place, _ := strconv.Atoi(strings.TrimPrefix(token, "#"))
			switch operator := operatorsByName[strings.ToLower(token)]; {
			case operator != "":
				token = operator
			case earlierCall.MatchString(token) && 0 <= place && place < len(results):
				token = results[place]
			case 'a' <= token[0]|0x20 && token[0]|0x20 <= 'z':
				return "", fmt.Errorf("%.30q is not one of add, subtract, multiply, divide and power; write it with these", token)
			}
			if prefix.WriteString(token + " "); prefix.Len()*(1+len(results)) > maxBytes {
				return "", errTooLong
			}
		}
		results = append(results, prefix.String())
	}
	return results[len(results)-1], nil
}

// withBars parts by | a row of calls that has commas between them, as FinQA's has.
func withBars(source string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && depth == 0:
			return '|'
		}
		return r
	}, source)
}
