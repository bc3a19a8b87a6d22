package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"strconv"
	"strings"
	"unicode"
)

// A Record is one JSON object or one row of a table.
type Record struct {
	Line int // where it starts, from 1
	// Broken says why a record has no fields. The records after it are still read.
	Broken error

	fields   map[string]field // by name, as the file spells it
	formulas [][2]string      // the name and the formula of each cell of a sheet that computes a number
}

type field struct {
	text string // of a list or an object, its JSON
	err  error  // why it is not one string or number
}

// Key is a field's name without what people vary: letter case, spaces and punctuation.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Names yields the names of the record's fields, even of empty ones, in no order.
func (r Record) Names() iter.Seq[string] { return maps.Keys(r.fields) }

// Has reports whether the record has a field of exactly that name, even an empty one.
func (r Record) Has(name string) bool {
	_, found := r.fields[name]
	return found
}

// Value returns what the fields of exactly these names hold, trimmed. It is an error if two of them differ.
// A list or an object is an error too, and comes with its JSON.
func (r Record) Value(names ...string) (string, error) {
	var f field
	for _, name := range names {
		f = f.merged(name, r.fields[name])
	}
	return f.text, f.err
}

// AsTyped is the record with a sheet's formulas in place of the numbers that they give.
func (r Record) AsTyped() Record {
	if len(r.formulas) > 0 {
		r.fields = maps.Clone(r.fields)
	}
	for _, formula := range r.formulas {
		r.fields[formula[0]] = field{text: formula[1]}
	}
	return r
}

func (f field) merged(name string, other field) field {
	switch {
	case other.err == nil && (other.text == "" || other.text == f.text):
		return f
	case f.text != "" || f.err != nil:
		return field{err: fmt.Errorf("two fields are named %q; rename one", Key(name))}
	}
	return other
}

func (r *Record) set(name string, f field) {
	name, f.text = strings.TrimSpace(name), strings.TrimSpace(f.text)
	r.fields[name] = r.fields[name].merged(name, f)
}

func (r *Record) setJSON(name string, value json.RawMessage) {
	if text, ok := scalarText(value); ok {
		r.set(name, field{text: text})
	} else {
		list := string(value)
		r.set(name, field{list, &nestedError{name, list}})
	}
}

// A nestedError is worded only when it is shown, since most lists are in fields that nobody reads.
type nestedError struct {
	name, value string
}

func (e *nestedError) Error() string {
	return fmt.Sprintf("%q holds %.20s; write one string or number", e.name, strings.Join(strings.Fields(e.value), " "))
}

// scalarText reads a string, a number, null, or a list of one of these, as AllArith has them.
func scalarText(value json.RawMessage) (text string, ok bool) {
	if value[0] == '[' {
		var list [2]json.RawMessage // any further items are skipped
		if json.Unmarshal(value, &list) != nil || list[0] == nil || list[1] != nil {
			return "", list[0] == nil
		}
		value = list[0]
	}
	switch {
	case value[0] == '"' && bytes.IndexByte(value, '\\') < 0:
		return string(value[1 : len(value)-1]), true
	case value[0] == '"' || value[0] == 'n':
		err := json.Unmarshal(value, &text)
		return text, err == nil
	}
	_, err := strconv.ParseFloat(string(value), 64)
	return string(value), err == nil
}
