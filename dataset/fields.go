package dataset

import (
	"fmt"
	"strings"

	"mathtree/dataset/internal/fields"
)

// Fields names the fields of a file that uses none of the usual names. Letter case, spaces and punctuation in a name
// matter only where they alone tell two fields apart. Text may join several, as in "Story + Question".
// The usual names still serve where a name is empty, or is not in the file; see [Source.Require].
type Fields struct {
	ID       string `toml:"id" json:"id,omitempty"`
	Text     string `toml:"text" json:"text,omitempty"`
	Equation string `toml:"equation" json:"equation,omitempty"`
	Answer   string `toml:"answer" json:"answer,omitempty"`
}

// A Source says what was chosen in reading a file.
type Source struct {
	Path   string `json:"path"`
	Fields Fields `json:"fields"` // those taken, as the file spells them

	all fields.List
	// doubt refuses the file, but not to a stored run, whose fields were chosen when it began.
	doubt error
}

// String is one line for a log.
func (s Source) String() string {
	var taken []string
	for _, field := range [][2]string{
		{"text", s.Fields.Text}, {"equation", s.Fields.Equation}, {"answer", s.Fields.Answer}, {"id", s.Fields.ID},
	} {
		if field[1] != "" {
			taken = append(taken, fmt.Sprintf("the %s from %q", field[0], field[1]))
		}
	}
	return s.Path + ": took " + strings.Join(taken, ", ")
}

// ErrNoField matches the error for a name in Fields that a file lacks.
var ErrNoField = fields.ErrNoField

// Require returns an error if the file lacks a field that f names. The error lists those that it has.
func (s Source) Require(f Fields) error {
	if err := s.all.Require(fields.Names(f)); err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}
