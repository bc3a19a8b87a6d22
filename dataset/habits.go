package dataset

import (
	"cmp"
	"slices"

	"mathtree/dataset/internal/numerals"
)

// Habits are how a model's training texts wrote their quantities. They decide how it reads a new text.
// Nil stands for a model that saw nothing unusual.
type Habits struct {
	DecimalMark string `json:"decimal_mark,omitempty"`
	Negatives   bool   `json:"negatives,omitempty"` // whether any number was negative
	// AsWritten are the kinds of quantity, such as a time of day, that it learnt from although they are not one number.
	AsWritten []string `json:"as_written,omitempty"`
}

// minHabitCount is how many training problems must hold a kind of quantity, and be solved with its numbers as they stand.
const minHabitCount = 5

// learnHabits joins the earlier habits, which may be nil, to those of the training problems.
func (v *Vocabulary) learnHabits(earlier *Habits, train []Problem, c Config) *Habits {
	habits, counts := *cmp.Or(earlier, &Habits{}), map[string]int{}
	for _, p := range train {
		hasNegative := slices.ContainsFunc(p.Numbers, func(n Number) bool { return n.Value.Sign() < 0 })
		if !hasNegative && p.notes.misses == nil {
			continue
		}
		if _, err := v.target(p); err == nil {
			habits.Negatives = habits.Negatives || hasNegative
			for _, kind := range p.notes.kinds() {
				counts[kind]++
			}
		}
	}
	kinds := slices.Clone(habits.AsWritten)
	for kind, count := range counts {
		if count >= minHabitCount {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	habits.DecimalMark, habits.AsWritten = c.DecimalMark, slices.Compact(kinds)
	return &habits
}

func settingOfMark(decimalMark string) numerals.Settings {
	if decimalMark == "," {
		return numerals.DecimalComma
	}
	return 0
}

// settings are those for a text that a user gives to the model.
func (h *Habits) settings() numerals.Settings {
	h = cmp.Or(h, &Habits{})
	settings := numerals.Typed | numerals.Doubting | settingOfMark(h.DecimalMark)
	if !h.Negatives {
		settings |= numerals.NoNegatives
	}
	return settings
}

func (h *Habits) asWritten() []string { return cmp.Or(h, &Habits{}).AsWritten }

func (h *Habits) refusal(p Problem) error {
	return p.notes.refusal(func(kind string) bool { return kind != numerals.Ambiguous && !slices.Contains(h.asWritten(), kind) })
}

// admit takes a problem that was read from a file to what the model makes of its text.
func (h *Habits) admit(p Problem) Problem {
	if err := h.refusal(p); err != nil {
		return p.Refused(err)
	}
	if !h.Negatives && p.raw != "" {
		p.raw = cmp.Or(p.notes.withDashes, p.raw)
	}
	return p
}
