package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A field is one leaf of a settings struct.
type field struct {
	key   string // dotted, such as "train.epochs"
	value reflect.Value
	tag   reflect.StructTag
	// An idle key is in a registered table that is not chosen. It can be set, but is neither written nor compared, so
	// that what a program stores does not depend on the tables that it registered and did not use.
	idle bool
}

// A schema is all the leaves of one struct, in field order.
type schema []field

// schemaOf takes a struct or a pointer to one. Only a pointer's fields can be set.
func schemaOf(value any) schema {
	return fieldsUnder("", reflect.Indirect(reflect.ValueOf(value)))
}

func fieldsUnder(prefix string, table reflect.Value) schema {
	var fields schema
	for declared, value := range table.Fields() {
		name := declared.Tag.Get("toml")
		isTable := value.Kind() == reflect.Struct
		switch {
		case declared.Type == reflect.TypeFor[Choice]():
			fields = append(fields, value.Interface().(Choice).fields(prefix, value, table, declared.Tag)...)
		case name == "" && isTable && declared.Anonymous:
			fields = append(fields, fieldsUnder(prefix, value)...)
		case name == "-" || !declared.IsExported():
			continue
		case name == "":
			panic(fmt.Sprintf("settings: %s.%s has no toml tag; give it one, or toml:\"-\" if it is no key", table.Type(), declared.Name))
		case reflect.PointerTo(declared.Type).Implements(reflect.TypeFor[taker]()):
			fields = append(fields, field{key: prefix + name, value: value})
		case isTable:
			fields = append(fields, fieldsUnder(prefix+name+".", value)...)
		case typeNames[value.Kind()] == "":
			panic(fmt.Sprintf("settings: %s.%s cannot be a %s; a key is an int, float64, bool or string", table.Type(), declared.Name, value.Type()))
		default:
			fields = append(fields, field{key: prefix + name, value: value, tag: declared.Tag})
		}
	}
	return fields
}

func (s schema) find(key string) (field, bool) {
	for _, field := range s {
		if field.key == key {
			return field, true
		}
	}
	return field{}, false
}

func (s schema) keys() []string {
	keys := make([]string, len(s))
	for i, field := range s {
		keys[i] = field.key
	}
	return keys
}

// tables lists every table, each before those inside it. The top level is not one of them.
func (s schema) tables() []string {
	var tables []string
	for _, field := range s {
		for i, char := range field.key {
			if char == '.' && !slices.Contains(tables, field.key[:i]) {
				tables = append(tables, field.key[:i])
			}
		}
	}
	return tables
}

func (s schema) hasTable(key string) bool {
	return slices.Contains(s.tables(), key)
}

// splitKey cuts a key at its last dot. The table of a top-level key is "".
func splitKey(key string) (table, name string) {
	dot := strings.LastIndex(key, ".")
	return key[:max(dot, 0)], key[dot+1:]
}
