package gold

import (
	"cmp"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"mathtree/dataset/expr"
)

var (
	// ASDiv's notes: "x:The shells at first" before an equation, and "6 (melon/crate)" within one.
	legend     = regexp.MustCompile(`^\s*(?:\pL\w?\s*:[^=]*)?$`)
	unitWithin = regexp.MustCompile(`([\d)])(?: ?\( ?\pL\pL[\pL ./']*\)| \([gmlLsh](?:/\pL+)?\))(\s*[-+*/=)])`)
	// EPT tags an equation with 0, and the unknown that is asked for with 1.
	taggedEquation = regexp.MustCompile(`^\[ ?\[ ?0, ?"([^"]*)" ?\], ?\[ ?1, ?"\w+" ?\] ?\]$`)
	// A product with no sign: 7x, or a bracket that holds an unknown, as in 3(y+5). The x of 3 x 4 is a sign.
	beforeUnknown = regexp.MustCompile(`([\d)]) ?([A-Za-z] *(?:[-+*/^=)]|$)|\([^()]*[A-Za-z] *[-+][^()]*\)|\([^()]*[-+] *\d*[A-Za-z]\))`)
)

// parseNotation reads calls, and equations with notes, in several steps or with a repeated unknown.
func (t Text) parseNotation(source string, answer *big.Rat) (*expr.Node, error) {
	if match := taggedEquation.FindStringSubmatch(source); match != nil {
		source = strings.ReplaceAll(match[1], "C_", "const_")
	}
	plain := postfixInInfix(withConstants(unlisted(source)))
	var err error
	if startOfCall.MatchString(plain) {
		if plain, err = callsInPrefix(plain); err != nil {
			return nil, err
		}
	}
	plain = replaceOverlapping(unitWithin, plain, "$1$2")
	parts := slices.DeleteFunc(strings.FieldsFunc(plain, endsEquation), legend.MatchString)
	if len(parts) > 1 {
		return t.joinSteps(parts)
	}
	if plain = strings.Join(parts, ""); strings.Contains(plain, "=") {
		plain = replaceOverlapping(beforeUnknown, plain, "$1*$2")
	}
	tree, err := t.parse(expr.SolveEquation, plain, answer)
	if plain != source {
		err = cmp.Or(errors.Unwrap(err), err) // without its column, which is not that of the source
	}
	return tree, err
}

func isOperator(token string) bool { return len(token) == 1 && strings.Contains("+-*/^=", token) }

// postfixInInfix rewrites 17 8 + and x 17 8 + =. Anything else stays as it is.
func postfixInInfix(source string) string {
	var stack []string
	tokens := strings.Fields(source)
	for _, token := range tokens {
		switch n := len(stack); {
		case len(tokens) > 2*maxJoinedNumbers, isOperator(token) && n < 2:
			return source
		case token == "=":
			stack = append(stack[:n-2], stack[n-2]+" = "+stack[n-1])
		case isOperator(token):
			stack = append(stack[:n-2], "( "+stack[n-2]+" "+token+" "+stack[n-1]+" )")
		case token[0] == '-':
			stack = append(stack, "( "+token+" )")
		default:
			stack = append(stack, token)
		}
	}
	if len(stack) != 1 || len(tokens) == 1 {
		return source
	}
	return stack[0]
}

// replaceOverlapping runs twice, since one match may hold the start of the next, as in 2(3x+1).
func replaceOverlapping(pattern *regexp.Regexp, s, replacement string) string {
	return pattern.ReplaceAllString(pattern.ReplaceAllString(s, replacement), replacement)
}

func endsEquation(r rune) bool { return r == ';' || r == '；' || r == '\n' }
