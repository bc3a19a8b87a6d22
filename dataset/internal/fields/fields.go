// Package fields chooses, once for a file, which of its fields hold the text, the equation and the answer.
package fields

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/records"
)

// An Entry is a record's fields by their meaning, not yet parsed.
type Entry struct {
	Line                                  int
	ID, Segmented, Text, Equation, Answer string
	Numbers, Options                      string // the values of its slots, and what a letter as the answer chooses from
	Gold                                  string // the right answer that a prediction has beside it
	Fault                                 error  // the first
	Labels                                map[string]string
}

// A Choice is a file's entries, and the fields that they came from.
type Choice struct {
	Entries   []Entry
	Taken     Names
	Segmented string // the field with the text cut into words, if one was taken
	All       List
	Doubt     error // why a field that was passed over may be the right one
}

// A chooser decides on a sample of a file's records.
type chooser struct {
	all    List
	sample []records.Record
	// plainOnly is for the first reading. It takes no gold from a list or a spare name, and refuses no file as ambiguous.
	plainOnly bool
}

const sampleSize = 100

// Choose reads a file by the given names, and by the usual ones where a name is empty or not in the file.
func Choose(file records.File, named Names, plainOnly bool) (Choice, *records.FileError) {
	rows, c := slices.Collect(file.Records), chooser{plainOnly: plainOnly}
	seen := map[string]bool{}
	for i, row := range rows {
		known := len(seen)
		for name := range row.Names() {
			seen[name] = true
		}
		if i%(len(rows)/sampleSize+1) == 0 || len(seen) > known && len(c.sample) < sampleSize {
			c.sample = append(c.sample, row)
		}
	}
	delete(seen, "")
	c.all = slices.Sorted(maps.Keys(seen))
	text, err := c.text(named)
	if err != nil {
		return Choice{}, &records.FileError{Err: err}
	}
	p := plan{
		textPlan: text, plainOnly: plainOnly,
		id: c.source(named.ID, idKeys), equation: c.equation(named.Equation), answer: c.answer(named),
		numbers: c.numbers(), options: c.source("", optionsKeys),
	}
	choice := Choice{Entries: make([]Entry, len(rows)), All: c.all, Doubt: text.doubt}
	if !plainOnly && p.answer.named == nil {
		choice.Doubt = cmp.Or(choice.Doubt, c.doubtAnswer(p))
	}
	for i, row := range rows {
		choice.Entries[i] = p.entryOf(row)
	}
	if !slices.ContainsFunc(choice.Entries, func(e Entry) bool { return e.Text != "" || e.Segmented != "" }) {
		return Choice{}, c.noProblem(choice.Entries, file.Header, named)
	}
	choice.Taken, choice.Segmented = p.taken(choice.Entries), p.segmented.name()
	choice.label(rows, p)
	return choice, nil
}

// source is the named field and then, for the records that lack it, the usual ones.
func (c chooser) source(named string, usual []string) *source {
	s := &source{named: c.all.find(named)}
	if c.plainOnly { // it did not tell names apart by case
		s.named = c.all.withKeys(records.Key(named))
	}
	for _, key := range usual {
		if twins := c.all.withKeys(key); twins != nil {
			s.usual = append(s.usual, twins)
		}
	}
	return s
}

func (c chooser) numbers() *source {
	if c.plainOnly {
		return c.source("", numbersKeys[:1])
	}
	return c.source("", numbersKeys)
}

// equation prefers numbers to slots, where two fields differ only in the case of their names.
func (c chooser) equation(named string) *source {
	if c.plainOnly {
		return c.source(named, equationKeys)
	}
	s := c.source(named, slices.Concat(equationKeys, spareEquationKeys))
	for i, twins := range s.usual {
		if written := slices.DeleteFunc(slices.Clone(twins), c.hasSlots); len(written) > 0 {
			s.usual[i] = written
		}
	}
	return s
}

func (c chooser) hasSlots(name string) bool {
	return c.mostly(name, func(equation string, _ records.Record) bool { return gold.HasSlots(equation) })
}

// mostly reports whether the test holds for more than half of the sample's records in which the field is not empty.
func (c chooser) mostly(name string, test func(value string, record records.Record) bool) bool {
	lead := 0
	for _, record := range c.sample {
		if value, _ := record.Value(name); value != "" && test(value, record) {
			lead++
		} else if value != "" {
			lead--
		}
	}
	return lead > 0
}

// No column's name has a number among four words or more, or among Chinese ones.
var sentenceWithNumber = regexp.MustCompile(`\d.*(?: \S+){3}|(?:\S+ ){3}.*\d|\p{Han}{2}.*\d.*\p{Han}{2}`)

func (c chooser) noProblem(entries []Entry, header []string, named Names) *records.FileError {
	if len(c.all) == 0 {
		c.all = header
	}
	var err error
	switch {
	case len(entries) > 0 && entries[0].Fault != nil:
		return &records.FileError{Line: entries[0].Line, Err: entries[0].Fault}
	case len(entries) == 0 && sentenceWithNumber.MatchString(strings.Join(header, "\n")):
		err = errors.New(`the table has no header row; add one that names its columns, such as "question" and "answer"`)
	case len(c.all) == 0 || len(entries) == 0 && named.Fit(records.Keys(header)) != records.NoFit:
		err = errors.New(`no problem found; write JSON objects, or rows under a header, with "question", "equation" and "answer"`)
	default:
		err = cmp.Or(c.all.Require(Names{Text: named.Text}),
			fmt.Errorf("no problem found, as no record has a text; the fields are %s; give other names in data.fields", c.all))
	}
	return &records.FileError{Err: err}
}
