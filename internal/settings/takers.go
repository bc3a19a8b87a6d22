package settings

import (
	"slices"
	"strings"
)

// A taker is a field that holds no plain value, and takes each entry at or under its key itself. Only [Apply] fills one.
type taker interface{ take(Entry) error }

// takerOf finds the field that takes an entry, and gives the entry as that field sees it.
func (s schema) takerOf(e Entry) (taker, Entry) {
	for i := range e.rest() {
		if field, found := s.find(e.rest()[:i+1].String()); found {
			own, _ := field.value.Addr().Interface().(taker)
			e.depth += i + 1
			return own, e
		}
	}
	return nil, e
}

// take keeps the entry of a field's key, for its value to be judged later.
func (e *Entry) take(given Entry) error { //nolint:unparam // it is a taker
	*e = given.whole()
	return nil
}

// whole is the entry of a taker's own key. A key under that makes it a table.
func (e Entry) whole() Entry {
	if len(e.rest()) > 0 {
		e.key, e.value = e.key[:e.depth], map[string]any{}
	}
	return e
}

// inside tells a key in a taker's table from that table's header, and refuses any other value in its place.
func (e Entry) inside() (bool, error) {
	if len(e.rest()) == 0 && !e.isTable() {
		return false, e.mustBe("a table")
	}
	return len(e.rest()) > 0, nil
}

// Entries is a table of any keys, kept to be applied to another struct.
type Entries []Entry

func (list *Entries) take(e Entry) error {
	inside, err := e.inside()
	if inside {
		*list = append(*list, e)
	}
	return err
}

// Texts is a list of strings that are not blank.
type Texts []string

func (texts *Texts) take(e Entry) error {
	e = e.whole()
	values, ok := e.value.([]any)
	if *texts = nil; !ok {
		return e.mustBe(`a list such as ["one", "two"]`)
	}
	for _, value := range values {
		text, _ := value.(string)
		if strings.TrimSpace(text) == "" {
			return e.Errorf("%s must list text in quotes, not %s", e.key, describe(value))
		}
		*texts = append(*texts, text)
	}
	return nil
}

// Named is a table of tables whose names the file's author chooses, in the file's order. T is a tagged struct
// that embeds an [Origin].
type Named[T any] []*T

// An Origin is where one of the tables in a [Named] stands.
type Origin struct {
	name    string
	header  Entry // or its first key, if it has none
	entries Entries
}

func (named *Named[T]) take(e Entry) error {
	if inside, err := e.inside(); !inside {
		return err
	}
	origin := func(table *T) *Origin { return any(table).(interface{ origin() *Origin }).origin() }
	at := slices.IndexFunc(*named, func(table *T) bool { return origin(table).name == e.Name() })
	if at < 0 {
		at, *named = len(*named), append(*named, new(T))
		*origin((*named)[at]) = Origin{name: e.Name(), header: e}
		if err := setDefaults((*named)[at]); err != nil {
			return err
		}
	}
	e.depth++
	if inside, err := e.inside(); !inside {
		return err
	}
	own := origin((*named)[at])
	own.entries = append(own.entries, e)
	return Apply((*named)[at], []Entry{e})
}

func (o *Origin) origin() *Origin { return o }

// TableName is the name that the file gives the table.
func (o *Origin) TableName() string { return o.name }

// Errorf words an error at the table's first line.
func (o *Origin) Errorf(format string, args ...any) error { return o.header.Errorf(format, args...) }

// Find gives the last entry at or under one of the table's keys, or nil.
func (o *Origin) Find(name string) *Entry {
	for _, e := range slices.Backward(o.entries) {
		if e.Name() == name {
			return &e
		}
	}
	return nil
}
