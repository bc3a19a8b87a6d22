package settings

import (
	"errors"
	"fmt"
	"strings"
)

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
	case s.hasTable(key) && entry.file != "":
		return fmt.Errorf("%s must be a table, not %s; %s", key, describe(entry.value), s.contents(key))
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
