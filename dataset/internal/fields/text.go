package fields

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset/internal/records"
)

// chooseText finds the field that holds the whole problem and its numbers.
func (c chooser) chooseText(p *plan, named Names) error {
	p.question, p.segmented, p.body = c.origin(named.Text, nil), c.origin("", segmentedKeys), c.origin("", bodyKeys)
	p.question.skipsLabels = true
	if parts := c.all.findJoined(named.Text); len(parts) > 1 {
		p.question.named = parts[0]
		for _, part := range parts[1:] {
			p.joined = append(p.joined, &origin{named: part})
		}
	}
	candidates := c.questions(p.segmented.usual != nil || p.body.usual != nil)
	if len(candidates) == 0 {
		return nil
	}
	best := c.best(candidates)
	for _, other := range candidates {
		verdict, last := c.compare(best, other), len(p.question.usual)-1
		switch {
		case verdict == differ && p.question.named == nil && p.segmented.usual == nil && !c.plainOnly:
			return fmt.Errorf("both %.40q and %.40q may be the problem, and their numbers differ; the fields are %s; "+
				"name the right one in data.fields.text or --text-field", best.name, other.name, c.all)
		case verdict == first: // it would be misread where the best is empty
		case last >= 0 && records.Key(p.question.usual[last][0]) == records.Key(other.name) &&
			(c.plainOnly || !other.hasWords()): // twins that were not compared must agree in each record
			p.question.usual[last] = append(p.question.usual[last], other.name)
		default:
			p.question.usual = append(p.question.usual, nameList{other.name})
		}
	}
	if cut := c.all.withKeys(segmentedKeys...); cut != nil && best.mostlyWith(c.column(cut[0]), isFuller) {
		p.segmented = &origin{}
	}
	if !c.plainOnly && p.question.named == nil && p.segmented.usual == nil {
		if p.body.usual == nil {
			p.body.usual = c.storyBefore(best, candidates)
		}
		p.doubt = c.doubtStory(p.body, best, candidates, named)
	}
	if p.body.usual != nil {
		p.repeatsBody = best.mostlyWith(c.column(p.body.usual[0][0]), passage.holds)
	}
	return nil
}

func isFuller(a, b passage) bool { return a.extends(b) || a.unmasks(b) && !b.extends(a) }

// questions lists the fields that may hold the problem. Those with a spare name count only if the usual ones have
// no problem, and any other only if it ends with their question and the file has no story for that.
func (c chooser) questions(hasOtherText bool) (columns []column) {
	for _, name := range c.all.withKeys(questionKeys...) {
		columns = append(columns, c.column(name))
	}
	if hasOtherText || slices.ContainsFunc(columns, column.hasNumbers) {
		return columns
	}
	usual := slices.Clone(columns)
	ends := func(a, b passage) bool { return a.extends(b) && (c.plainOnly || strings.HasSuffix(a.words, b.words)) }
	for _, name := range c.all.withKeys(spareQuestionKeys...) {
		columns = append(columns, c.column(name))
	}
	if !c.plainOnly && slices.ContainsFunc(c.all.withKeys(spareBodyKeys...), func(name string) bool { return c.column(name).hasNumbers() }) {
		return columns
	}
	for _, name := range c.all[:min(len(c.all), maxColumns)] {
		if len(usual) > 0 && !slices.ContainsFunc(columns, func(known column) bool { return known.name == name }) {
			if other := c.column(name); other.mostlyWith(c.best(usual), ends) {
				columns = append(columns, other)
			}
		}
	}
	return columns
}

// maxColumns bounds the search among fields of unknown names.
const maxColumns = 100

func (c chooser) best(columns []column) column {
	best := columns[0]
	for _, other := range columns[1:] {
		if best.isEmpty() && !other.isEmpty() || c.compare(best, other) == second {
			best = other
		}
	}
	return best
}

// storyBefore finds the field with the numbers that a question lacks, if its name is not Body.
func (c chooser) storyBefore(question column, others []column) []nameList {
	if question.standsAlone() {
		return nil
	}
	if question.hasNumbers() || !question.mostly(passage.asks) { // then only a name shows that another is its story
		others = nil
	}
	for _, name := range c.all.withKeys(spareBodyKeys...) {
		others = append(others, c.column(name))
	}
	if at := slices.IndexFunc(others, column.hasNumbers); at >= 0 {
		return []nameList{{others[at].name}}
	}
	return nil
}

// doubtStory refuses to leave out a field that may hold some of the problem's numbers: one that is named as a story is,
// or any of unknown meaning if the text has too few numbers to be a problem.
func (c chooser) doubtStory(body *origin, question column, compared []column, named Names) error {
	whole, suspects := append(slices.Concat(body.usual...), question.name), c.all.withKeys(spareBodyKeys...)
	if body.usual == nil && !question.standsAlone() {
		known := slices.Concat(c.all.find(named.ID), c.all.find(named.Equation), c.all.find(named.Answer), c.all.withKeys(slices.Concat(
			idKeys, equationKeys, spareEquationKeys, answerKeys, spareAnswerKeys, numbersKeys, optionsKeys)...))
		for _, column := range compared {
			known = append(known, column.name)
		}
		suspects = slices.DeleteFunc(slices.Clone(c.all[:min(len(c.all), maxColumns)]), func(name string) bool { return slices.Contains(known, name) })
	}
	for _, name := range suspects {
		if text := strings.Join(whole, "+"); !slices.Contains(whole, name) && c.column(name).mostlyWith(question, passage.addsTo) {
			return fmt.Errorf("%.40q has numbers, and may be a part of the problem; give %.120q to join it, or else %.80q, "+
				"in data.fields.text or --text-field", name, name+"+"+text, text)
		}
	}
	return nil
}

// A verdict says which of two fields is the better text.
type verdict int

const (
	alike verdict = iota
	first
	second
	differ // they are different problems, and nothing tells which is meant
)

// compare lets the records that have both fields vote. A few odd ones do not decide.
func (c chooser) compare(a, b column) verdict {
	var votes [differ + 1]int
	total := 0
	for i := range c.sample {
		if a.passages[i].text != "" && b.passages[i].text != "" {
			votes[compare(a.passages[i], b.passages[i])]++
			total++
		}
	}
	switch {
	case 2*votes[differ] > total:
		return differ
	case 10*max(votes[first], votes[second]) <= total:
		return alike
	case votes[second] > votes[first]:
		return second
	}
	return first
}

// Each of these reports whether a is the better text. The first that tells the two apart decides.
var preferences = []func(a, b passage) bool{
	passage.extends,
	passage.unmasks,
	// The other is a story alone: either a holds it, or it will be joined to a.
	func(a, b passage) bool {
		return a.asks() && !b.asks() && (a.count() == 0 || a.words != b.words && a.holds(b))
	},
	func(a, b passage) bool { return a.count() > 0 && b.count() == 0 },
}

// compare takes a for the one whose name is the more usual.
func compare(a, b passage) verdict {
	for _, prefers := range preferences {
		if prefers(a, b) {
			return first
		} else if prefers(b, a) {
			return second
		}
	}
	switch {
	case a.sameNumbers(b), a.slots > 0:
		return alike
	case a.asks() && !b.asks() && (a.count() > 1 || b.holds(a)): // a problem, and its solution
		return first
	}
	return differ
}
