package settings

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
)

// Format writes every key as TOML that Parse reads back exactly.
// Keys keep their field order, except that TOML needs a table's own keys before its sub-tables.
func Format(value any) string {
	fields := schemaOf(value)
	lines := map[string]string{}
	for _, field := range fields {
		table, name := splitKey(field.key)
		if !field.idle {
			lines[table] += fmt.Sprintf("%s = %s\n", name, field.literal())
		}
	}
	text := lines[""]
	for _, table := range fields.tables() {
		if lines[table] != "" {
			text += fmt.Sprintf("\n[%s]\n%s", table, lines[table])
		}
	}
	return strings.TrimPrefix(text, "\n")
}

// Value is that of one key, as in TOML. It is empty for a key that the struct lacks.
func Value(of any, key string) string {
	if field, found := schemaOf(of).find(key); found {
		return field.literal()
	}
	return ""
}

// A Difference is a key with two values, each written as in TOML.
type Difference struct {
	Key string `json:"key"`
	Old string `json:"other"`
	New string `json:"value"`
}

// Diff lists the keys at which two structs of one type differ, in field order.
func Diff(before, after any) []Difference {
	var differences []Difference
	afterFields := schemaOf(after)
	for i, field := range schemaOf(before) {
		if other := afterFields[i]; !other.idle && fmt.Sprint(field.value) != fmt.Sprint(other.value) {
			differences = append(differences, Difference{field.key, field.literal(), other.literal()})
		}
	}
	return differences
}

func (f field) literal() string {
	if lines := strings.Split(f.value.String(), "\n"); f.takesList() && len(lines) > 1 {
		return literal(lines)
	}
	return literal(f.value.Interface())
}

// literal writes a number, bool or string as TOML.
func literal(value any) string {
	line, err := toml.Marshal(map[string]any{"value": value})
	if err != nil {
		panic(fmt.Sprintf("settings: cannot write %#v: %v", value, err))
	}
	return strings.TrimSpace(strings.TrimPrefix(string(line), "value = "))
}
