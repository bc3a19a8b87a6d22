package fields

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/records"
)

// answer passes over a field of true and false. It takes one with a spare name only if no usual one holds values.
// That must then agree with the equations, if there are any, since it may as well hold a mark or a model's guess.
func (c chooser) answer(named Names) *origin {
	s := c.origin(named.Answer, answerKeys)
	if c.plainOnly {
		return s
	}
	s.usual = slices.DeleteFunc(s.usual, func(twins nameList) bool { return c.holdsOnly(twins[0], "true", "false") })
	spare := slices.DeleteFunc(c.all.withKeys(spareAnswerKeys...), func(name string) bool { // an output is often a model's
		return records.Key(name) == "output" && !c.mostly(name, func(v string, _ records.Record) bool { return strings.Contains(v, "####") })
	})
	if len(spare) == 0 || slices.ContainsFunc(c.all.withKeys(answerKeys...), c.holdsValues(&origin{})) {
		return s
	}
	if at := slices.IndexFunc(spare, c.holdsValues(c.origin(named.Equation, equationKeys))); at >= 0 {
		s.usual = []nameList{{spare[at]}}
	}
	return s
}

// doubtAnswer refuses a plan that passes over a field which may hold the true answers.
func (c chooser) doubtAnswer(p plan) error {
	taken, equations := slices.Concat(p.answer.usual...), slices.Concat(p.equation.named, slices.Concat(p.equation.usual...))
	var rivals nameList
	var rivalled string
	switch {
	case c.plainOnly || p.answer.named != nil:
	case len(p.answer.usual) > 1 && c.holdsOnly(taken[0], "0", "1"):
		rivals = slices.DeleteFunc(taken[1:], func(name string) bool { return c.holdsOnly(name, "0", "1") })
		rivalled = fmt.Sprintf("and %.40q only marks; name the right one", taken[0])
	case taken == nil && equations != nil && p.numbers.usual == nil && c.hasSlots(equations[0]):
		rivals = c.all.withKeys("response", "output")
		rivalled = "which alone can check the order of the equations' slots, or a model's replies; remove it, or name it"
	}
	if at := slices.IndexFunc(rivals, c.holdsValues(&origin{})); at >= 0 {
		return fmt.Errorf("%.40q may hold the answers, %s in data.fields.answer or --answer-field", rivals[at], rivalled)
	}
	return nil
}

// holdsValues gives a test of whether a field mostly holds values that agree with the equations, if any.
func (c chooser) holdsValues(equations *origin) func(name string) bool {
	options := c.origin("", optionsKeys)
	return func(name string) bool {
		return c.mostly(name, func(answer string, record records.Record) bool {
			equation, _ := equations.read(record)
			listed, _ := options.read(record)
			return gold.Record{Equation: equation, Answer: answer, Options: listed}.IsAnswer()
		})
	}
}

// holdsOnly reports whether a field has some of the words in the sample, and nothing else.
func (c chooser) holdsOnly(name string, words ...string) (found bool) {
	for _, record := range c.sample {
		value, _ := record.Value(name)
		if value != "" && !slices.Contains(words, strings.ToLower(value)) {
			return false
		}
		found = found || value != ""
	}
	return found
}
