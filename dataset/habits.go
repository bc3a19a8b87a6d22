package dataset

import (
	"cmp"
	"slices"
)

// Habits are how a model's training texts wrote their quantities. They decide how it reads a new text.
type Habits struct {
	DecimalMark string `json:"decimal_mark,omitempty"`
	Negatives   bool   `json:"negatives,omitempty"` // whether any number was negative
	// AsWritten are the kinds of quantity, such as a time of day, that it learnt from although they are not one number.
	AsWritten []string `json:"as_written,omitempty"`
}

// learnHabits joins the earlier habits, which may be nil, to those of the training problems.
func (v *Vocabulary) learnHabits(earlier *Habits, train []Problem, c Config) *Habits {
	habits := *cmp.Or(earlier, &Habits{})
	habits.AsWritten = slices.Clone(habits.AsWritten)
	return &habits
}

// textNotes are what reading a text found beside its tokens.
type textNotes struct{}

// Unread lists the quantities of the text that were certainly not read as one number, such as 8:30 or 5².
func (p Problem) Unread() []string { return nil }

func (c Config) readText(text string, knownSegmented bool) (Problem, error) {
	return readText(text, knownSegmented, c.reading())
}
