package settings

import (
	"errors"
	"fmt"
	"strings"
)

// Apply sets keys, and stops at the first mistake. otherKeys are not settings, but a typo may have meant one.
func Apply(into any, entries []Entry, otherKeys ...string) error {
	fields := schemaOf(into)
	for _, entry := range entries {
		if field, inner := fields.takerOf(entry); field != nil {
			if err := field.take(inner); err != nil {
				return err
			}
		} else if err := fields.applyEntry(entry, otherKeys); err != nil {
			return entry.Errorf("%w", err)
		}
	}
	return nil
}

// Override sets keys from a command line, such as "train.epochs=3".
func Override(into any, overrides []string) error {
	fields := schemaOf(into)
	for _, override := range overrides {
		if err := fields.applyOverride(override); err != nil {
			return fmt.Errorf("--set %s: %w", override, err)
		}
	}
	return nil
}

// KeyOf is the key that an override or an [Entry.Setting] sets.
func KeyOf(setting string) string {
	key, _, _ := strings.Cut(setting, "=")
	return strings.TrimSpace(key)
}

func (s schema) applyEntry(entry Entry, otherKeys []string) error {
	key := entry.rest().String()
	if field, ok := s.find(key); ok {
		return field.set(entry.value)
	}
	unquoted := strings.Join(entry.rest(), ".")
	switch {
	case s.hasTable(key) && entry.isTable():
		return nil // its keys are entries of their own
	case s.hasTable(key):
		return fmt.Errorf("%s must be a table, not %s; %s", key, describe(entry.value), s.contents(key))
	case strings.Count(unquoted, ".") >= len(entry.rest()):
		return fmt.Errorf("unknown key %s; a dot inside quotes does not name a table, so remove the quotes", key)
	case entry.isTable():
		return s.unknown("table", unquoted, s.tables())
	default:
		return s.unknown("key", unquoted, append(s.keys(), otherKeys...))
	}
}

func (s schema) applyOverride(override string) error {
	_, text, hasValue := strings.Cut(override, "=")
	key := KeyOf(override)
	if !hasValue || key == "" {
		return errors.New("an override must look like key=value")
	}
	if field, ok := s.find(key); ok {
		return field.setText(strings.TrimSpace(text))
	}
	if s.hasTable(key) {
		return fmt.Errorf("%s is a table, so set one of its keys; %s", key, s.contents(key))
	}
	return s.unknown("key", key, s.keys())
}
