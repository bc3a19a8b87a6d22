package settings

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
)

// An Entry is one key or table header, of a file or a command line, and where it stands.
type Entry struct {
	key   toml.Key
	depth int // how many of the key's names lead to the [taker] that has it
	value any
	file  string
	place string // "file:line", or the flag

	malformed bool // it is an override without a key or an equals sign
}

// Overrides are the entries of a command line, one for each text such as "train.epochs=3".
func Overrides(texts []string) (entries []Entry) {
	for _, text := range texts {
		key, value, found := strings.Cut(text, "=")
		e := Entry{value: unparsed(strings.TrimSpace(value)), place: "--set " + text, malformed: !found || key == ""}
		entries = append(entries, e.As(strings.TrimSpace(key)))
	}
	return entries
}

func (e Entry) rest() toml.Key { return e.key[e.depth:] }

func (e Entry) isTable() bool {
	_, ok := e.value.(map[string]any)
	return ok
}

// Name is the first part of the key.
func (e Entry) Name() string { return e.rest()[0] }

// Errorf words an error at the entry's line.
func (e Entry) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", e.place, fmt.Errorf(format, args...))
}

func (e Entry) mustBe(wanted string) error {
	return e.Errorf("%s must be %s, not %s", e.key, wanted, describe(e.value))
}

// As is an entry that gives the same value to another dotted key.
func (e Entry) As(key string) Entry {
	e.key, e.depth = strings.Split(key, "."), 0
	return e
}

// Each takes the value as a list, and makes for each item an entry that gives it to a dotted key.
func (e Entry) Each(key string) (entries []Entry, _ error) {
	values, ok := e.value.([]any)
	if !ok {
		return nil, e.mustBe("a list such as [1, 2]")
	}
	listed := map[string]bool{}
	for _, e.value = range values {
		printed := fmt.Sprint(e.value) // because a list inside the list cannot be compared
		if e.isTable() {
			return nil, e.Errorf("%s must list plain values, not a table", e.key)
		} else if listed[printed] {
			return nil, e.Errorf("%s lists %s twice; remove one", e.key, describe(e.value))
		}
		listed[printed], entries = true, append(entries, e.As(key))
	}
	return entries, nil
}

// Value is as the TOML library decodes it.
func (e Entry) Value() any { return e.value }

// File is the path of the file that has the entry.
func (e Entry) File() string { return e.file }

// Key is the dotted key that Apply sets, and empty for a table's header.
func (e Entry) Key() string {
	if e.isTable() {
		return ""
	}
	return strings.Join(e.rest(), ".")
}

// Setting is "key = value" for an entry that has a key.
func (e Entry) Setting() string { return e.rest().String() + " = " + literal(e.value) }
