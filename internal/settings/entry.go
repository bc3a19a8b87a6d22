package settings

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"mathtree/configs"
)

// An Entry is one key or table header, and where it stands. A file that one struct cannot hold, because it has lists
// or tables that its author names, is read entry by entry.
type Entry struct {
	key   toml.Key
	depth int // how many of the key's names Inner has passed
	value any
	file  string
	place string // "file:line"
}

func (e Entry) rest() toml.Key { return e.key[e.depth:] }

func (e Entry) isTable() bool {
	_, ok := e.value.(map[string]any)
	return ok
}

// Name is the first part of the key.
func (e Entry) Name() string { return e.rest()[0] }

// Inner is the entry as the table that Name names sees it. The header of that table is not inside it.
func (e Entry) Inner() (inner Entry, inside bool, err error) {
	if inside = len(e.rest()) > 1; !inside && !e.isTable() {
		return e, false, e.Errorf("%s must be a table, not %s", e.key, describe(e.value))
	}
	e.depth++
	return e, inside, nil
}

// Leaf is the entry as the table that holds it sees it, and the dotted key that leads there. A header has no such key.
func (e Entry) Leaf() (leaf Entry, key string) {
	if !e.isTable() {
		key, e.depth = strings.Join(e.rest(), "."), len(e.key)-1
	}
	return e, key
}

// Errorf words an error at the entry's line.
func (e Entry) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", e.place, fmt.Errorf(format, args...))
}

// Unknown refuses an entry whose Name is none of the known ones.
func (e Entry) Unknown(known []string) error {
	name := e.key[:e.depth+1].String()
	if meant := nearest(e.Name(), known); len(meant) > 0 {
		return e.Errorf("unknown key %q; did you mean %s?", name, alternatives(meant))
	}
	return e.Errorf("unknown key %q; the keys here are %s", name, strings.Join(known, ", "))
}

func (e Entry) mustBe(wanted string) error {
	if len(e.rest()) > 1 {
		return e.Errorf("%s must be %s, not a table", e.key[:e.depth+1], wanted)
	}
	return e.Errorf("%s must be %s, not %s", e.key, wanted, describe(e.value))
}

// Path takes the value as the name of a file, relative to the entry's own.
func (e Entry) Path() (string, error) {
	path, _ := e.value.(string)
	if path == "" || len(e.rest()) > 1 {
		return "", e.mustBe("a file name in quotes")
	}
	return configs.Beside(e.file, path), nil
}

// Percent takes the value as a number from 0 to 100.
func (e Entry) Percent() (float64, error) {
	percent, ok := e.value.(float64)
	if whole, isWhole := e.value.(int64); isWhole {
		percent, ok = float64(whole), true
	}
	if !ok || len(e.rest()) > 1 || !(percent >= 0 && percent <= 100) {
		return 0, e.mustBe("a percentage from 0 to 100")
	}
	return percent, nil
}

// Strings takes the value as a list of strings that are not blank.
func (e Entry) Strings() (texts []string, _ error) {
	values, ok := e.value.([]any)
	if !ok || len(e.rest()) > 1 {
		return nil, e.mustBe(`a list such as ["one", "two"]`)
	}
	for _, value := range values {
		text, _ := value.(string)
		if strings.TrimSpace(text) == "" {
			return nil, e.Errorf("%s must list text in quotes, not %s", e.key, describe(value))
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// Each takes the value as a list, and makes for each item an entry that gives it to a dotted key.
func (e Entry) Each(key string) (entries []Entry, _ error) {
	values, ok := e.value.([]any)
	if !ok || len(e.rest()) > 1 {
		return nil, e.mustBe("a list such as [1, 2]")
	}
	listed := map[string]bool{}
	for _, value := range values {
		if _, isTable := value.(map[string]any); isTable {
			return nil, e.Errorf("%s must list plain values, not a table", e.key)
		}
		printed := fmt.Sprint(value) // because a list inside the list cannot be compared
		if listed[printed] {
			return nil, e.Errorf("%s lists %s twice; remove one", e.key, describe(value))
		}
		listed[printed] = true
		entries = append(entries, Entry{key: strings.Split(key, "."), value: value, file: e.file, place: e.place})
	}
	return entries, nil
}

// Value is as the TOML library decodes it.
func (e Entry) Value() any { return e.value }

// File is the path of the file that has the entry.
func (e Entry) File() string { return e.file }

// Key is the dotted key that Apply sets, and empty for a table's header.
func (e Entry) Key() string {
	_, key := e.Leaf()
	return key
}

// Setting is "key = value" for an entry that Apply takes, and empty for a table's header.
func (e Entry) Setting() string {
	if e.isTable() {
		return ""
	}
	return e.rest().String() + " = " + literal(e.value)
}
