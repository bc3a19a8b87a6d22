package settings

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// typeNames has the kinds that a leaf can be, worded to follow "must be".
var typeNames = map[reflect.Kind]string{
	reflect.Int:     "a whole number",
	reflect.Int64:   "a whole number",
	reflect.Float64: "a number",
	reflect.Bool:    "true or false",
	reflect.String:  "a string",
}

// Text from a command line or a tag is unparsed until the field is known, and then a bareWord if it is no TOML value.
type (
	unparsed string
	bareWord string
)

// set stores a decoded TOML value, if its type and range suit the field.
func (f field) set(value any) error {
	if text, ok := value.(unparsed); ok {
		return f.setText(string(text))
	}
	if items, isList := value.([]any); isList && f.takesList() {
		var lines []string
		for _, item := range items {
			line, _ := item.(string)
			if line == "" || strings.Contains(line, "\n") {
				return fmt.Errorf("%s must list names in quotes, not %s", f.key, describe(item))
			}
			lines = append(lines, line)
		}
		value = strings.Join(lines, "\n")
	}
	converted, ok := f.convert(value)
	if !ok {
		return fmt.Errorf("%s must be %s, not %s%s", f.key, typeNames[f.value.Kind()], describe(value), f.typeMend(value))
	}
	f.value.Set(converted)
	return f.check()
}

// takesList is true of a string that holds the items of a list on its lines, so that its struct can still be compared.
func (f field) takesList() bool { return f.tag.Get("list") != "" }

// setText is set for a value still in text. A string needs no quotes here, since a shell would eat them.
func (f field) setText(text string) error {
	value := parseValue(text)
	if inner, isList := strings.CutPrefix(text, "["); isList && f.takesList() && strings.HasSuffix(inner, "]") {
		items, parsed := value.([]any)
		for item := range strings.SplitSeq(strings.TrimSuffix(inner, "]"), ",") {
			if !parsed {
				items = append(items, strings.TrimSpace(item))
			}
		}
		return f.set(items)
	}
	if _, quoted := value.(string); quoted || f.value.Kind() != reflect.String {
		return f.set(value)
	}
	if strings.IndexAny(text, `"'`) == 0 {
		return fmt.Errorf("%s has a badly quoted value; close the quotes or leave them out", f.key)
	}
	return f.set(text)
}

func (f field) convert(value any) (converted reflect.Value, ok bool) {
	switch value.(type) {
	case int64:
		ok = f.value.CanInt() || f.value.CanFloat()
	case float64:
		ok = f.value.CanFloat()
	case bool:
		ok = f.value.Kind() == reflect.Bool
	case string:
		ok = f.value.Kind() == reflect.String
	}
	if ok {
		converted = reflect.ValueOf(value).Convert(f.value.Type())
	}
	return converted, ok
}

// typeMend says how to rewrite a value of the wrong type, where what was meant is plain.
func (f field) typeMend(value any) string {
	switch value := value.(type) {
	case string:
		if _, ok := f.convert(parseValue(value)); ok {
			return "; remove the quotes"
		}
	case int64, float64, bool, time.Time:
		if f.value.Kind() == reflect.String {
			return "; put it in quotes"
		}
	}
	// Go reads numbers that TOML does not, such as .5 and 007.
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	switch {
	case err != nil:
		return ""
	case f.value.CanFloat() && isFinite(number):
		return "; write " + literal(number)
	case f.value.CanInt() && number == math.Trunc(number) && math.Abs(number) < 1<<53:
		return "; write " + literal(int64(number))
	}
	return ""
}

func parseValue(text string) any {
	if _, deep := tooDeep(text); deep {
		return bareWord(text)
	}
	var parsed map[string]any
	if _, err := toml.Decode("value = "+text, &parsed); err != nil || len(parsed) != 1 {
		return bareWord(text)
	}
	return parsed["value"]
}

// describe words a value to follow "not".
func describe(value any) string {
	switch value := value.(type) {
	case bareWord:
		return strconv.Quote(string(value))
	case string:
		return "the string " + strconv.Quote(value)
	case int64, float64, bool:
		return literal(value)
	case time.Time:
		return "a date or time"
	case map[string]any:
		return "a table"
	default:
		return "an array"
	}
}
