package gold

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mathtree/dataset/expr"
)

var (
	// ASDiv's notes: "x:The shells at first" before an equation, and "6 (melon/crate)" within one.
	legend     = regexp.MustCompile(`^\s*(?:\pL\w?\s*:[^=]*)?$`)
	unitWithin = regexp.MustCompile(`([\d)])(?: ?\( ?\pL\pL[\pL ./']*\)| \([gmlLsh](?:/\pL+)?\))(\s*[-+*/=)])`)
	// EPT tags an equation with 0, and the unknown that is asked for with 1.
	taggedEquation = regexp.MustCompile(`^\[ ?\[ ?0, ?"([^"]*)" ?\], ?\[ ?1, ?"\w+" ?\] ?\]$`)
	// A calculation whose result ends in k, as in 500*4=2k.
	endsInK = regexp.MustCompile(`^\PL+=\s*[\d.]+ ?[kK]\s*$`)
	// A product with no sign: 7x, or a bracket that holds an unknown, as in 3(y+5). The x of 3 x 4 is a sign.
	beforeUnknown = regexp.MustCompile(`([\d)]) ?([A-Za-z] *(?:[-+*/^=)]|$)|\([^()]*[A-Za-z] *[-+][^()]*\)|\([^()]*[-+] *\d*[A-Za-z]\))`)
)

// parseNotation reads calls, and equations with notes, in several steps or with a repeated unknown.
func (t Text) parseNotation(source string, answer *big.Rat, predicted bool) (*expr.Node, error) {
	if answer == nil && !predicted && endsInK.MatchString(source) {
		return nil, errors.New("its k may be a thousand or the unknown; write the result in digits alone, or state the answer")
	}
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
	parts := equationsIn(plain)
	if whole, idle := substituted(parts); idle > 0 && answer == nil && !predicted {
		return nil, errors.New("not all of its steps lead to the last; state the answer, or the answers")
	} else if whole != "" {
		return t.parse(expr.Parse, whole, answer)
	} else if len(parts) > 1 {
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

func equationsIn(source string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(source, endsEquation), legend.MatchString)
}

func endsEquation(r rune) bool { return r == ';' || r == '；' || r == '\n' }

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
			if prefix.WriteString(token + " "); prefix.Len()*(1+len(results)) > MaxBytes {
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
