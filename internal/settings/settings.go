// Package settings fills a tagged struct from defaults, TOML files and command-line overrides.
// It knows no particular key, so each component can declare its own.
//
// A nested struct is a table, and an embedded one lends its keys to the table around it.
// A leaf is an int, float64, bool or string with these tags:
//
//	toml:"epochs"                   the key's name, or "-" for a field that is no setting
//	default:"80"                    the zero value when absent
//	min:"1" max:"4"                 inclusive bounds
//	above:"0" below:"1"             exclusive bounds
//	oneof:"a,b"                     the allowed strings
//	pattern:"^v[0-9]$" expect:"vN"  a regular expression, and how an error describes it
//
// A field may also be an [Entry], [Entries], [Texts] or [Named], in a struct that is only read from a file.
// A table that embeds a [Choice] picks one of the tables inside it by name, and a program may [Register] more of those.
// Bad input gives an error that says where, what and how to mend it.
// A struct that cannot be read this way is a bug in the program, and panics.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// setDefaults sets every key of the struct that into points to from its default tag.
func setDefaults(into any) error {
	for _, field := range schemaOf(into) {
		text, tagged := field.tag.Lookup("default")
		if !tagged {
			field.value.SetZero()
		} else if err := field.setText(text); err != nil {
			return fmt.Errorf("default tag: %w", err)
		}
	}
	return nil
}

// Fill applies the defaults, and then entries such as those of [Read] and [Overrides].
func Fill(into any, entries []Entry) error {
	// A key without a default may still hold a zero that its tags forbid.
	return cmp.Or(setDefaults(into), Apply(into, entries), Check(into))
}

// Parse is [Fill] for TOML text that stands alone, such as the config stored in a checkpoint. Errors call the text name.
func Parse(into any, name, text string) error {
	doc, err := parseDocument(name, text)
	if err != nil {
		return err
	}
	if doc.extends != nil {
		return doc.extends.Errorf("extends is not allowed here; write out the keys it would bring")
	}
	return Fill(into, doc.entries)
}

// Check holds a struct that a program filled itself to the limits in its tags.
func Check(value any) error {
	for _, field := range schemaOf(value) {
		if err := field.check(); err != nil {
			return err
		}
	}
	return nil
}

// Keys lists the dotted keys in field order.
func Keys(value any) []string {
	return schemaOf(value).keys()
}

// Apply sets keys, and stops at the first mistake.
func Apply(into any, entries []Entry) error {
	fields := schemaOf(into)
	for _, entry := range entries {
		if field, inner := fields.takerOf(entry); field != nil {
			if err := field.take(inner); err != nil {
				return err
			}
		} else if err := fields.applyEntry(entry); err != nil {
			return entry.Errorf("%w", err)
		}
	}
	return nil
}

// Override sets keys from a command line, such as "train.epochs=3".
func Override(into any, overrides []string) error { return Apply(into, Overrides(overrides)) }

func (s schema) applyEntry(entry Entry) error {
	key, unquoted := entry.rest().String(), strings.Join(entry.rest(), ".")
	field, found := s.find(key)
	switch {
	case entry.malformed:
		return errors.New("an override must look like key=value")
	case found:
		return field.set(entry.value)
	case s.hasTable(key) && entry.isTable():
		return nil // its keys are entries of their own
	case s.hasTable(key):
		return fmt.Errorf("%s is a table, so set one of its keys; %s", key, s.contents(key))
	case strings.Count(unquoted, ".") >= len(entry.rest()):
		return fmt.Errorf("unknown key %s; a dot inside quotes does not name a table, so remove the quotes", key)
	case entry.isTable():
		return s.unknown("table", unquoted, s.tables())
	case entry.file != "":
		return s.unknown("key", unquoted, append(s.keys(), extendsKey))
	}
	return s.unknown("key", unquoted, s.keys())
}
