package fields

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset/internal/records"
)

// Names has the name of one field for each meaning, or none.
type Names struct{ ID, Text, Equation, Answer string }

// The usual names, as records.Key spells them. Where nothing else tells, the earlier wins.
var (
	idKeys        = []string{"id", "iindex", "编号"}
	segmentedKeys = []string{"segmentedtext"}
	bodyKeys      = []string{"body"}
	questionKeys  = []string{"originaltext", "squestion", "question", "text", "problem", "题目", "问题"}
	equationKeys  = []string{"equation", "lequations", "formula", "expression", "算式", "方程"}
	answerKeys    = []string{"ans", "answer", "lsolutions", "result", "答案"}
	numbersKeys   = []string{"numbers", "numlist", "numberlist"}
	optionsKeys   = []string{"options", "choices"}
)

// These names often mean something else, so they serve only where the usual ones fail.
var (
	spareQuestionKeys = []string{"input", "instruction", "prompt", "query", "questiontext", "problemtext"}
	spareBodyKeys     = []string{"context", "passage", "story", "scenario", "table"}
	spareEquationKeys = []string{"annotatedformula", "linearformula"}
	spareAnswerKeys   = []string{"finalanswer", "answernumber", "golden", "target", "solution", "output", "correct"}
)

// Fit says how well the keys of a row would do as a table's header.
func (n Names) Fit(keys []string) records.Fit {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return key != "" && slices.Contains(wanted, key) })
	}
	hasText := has(questionKeys...) || has(segmentedKeys...) || has(bodyKeys...) || has(records.Key(n.Text)) ||
		has(records.Key(strings.Split(n.Text, "+")[0]))
	hasGold := has(equationKeys...) || has(answerKeys...) || has(records.Key(n.Equation), records.Key(n.Answer))
	switch {
	case hasText && hasGold:
		return records.FullFit
	case hasText, has(spareQuestionKeys...) && (hasGold || has(spareAnswerKeys...)):
		return records.PartFit
	}
	return records.NoFit
}

// A List is the names of a file's fields, as it spells them.
type List []string

// withKeys returns the names that have the keys, in the order of the keys.
func (l List) withKeys(keys ...string) (names List) {
	for _, key := range keys {
		for _, name := range l {
			if key != "" && records.Key(name) == key {
				names = append(names, name)
			}
		}
	}
	return names
}

// find returns the field of exactly that name, or else all that differ from it only in what people vary.
func (l List) find(name string) List {
	if name != "" && slices.Contains(l, name) {
		return List{name}
	}
	return l.withKeys(records.Key(name))
}

// findJoined is find for a text, which may be several fields with + between them. It returns nil if any is absent.
func (l List) findJoined(name string) (parts []List) {
	if whole := l.find(name); whole != nil {
		return []List{whole}
	}
	for part := range strings.SplitSeq(name, "+") {
		if parts = append(parts, l.find(strings.TrimSpace(part))); parts[len(parts)-1] == nil {
			return nil
		}
	}
	return parts
}

// ErrNoField is in the error for a name that was given, and that the file lacks.
var ErrNoField = errors.New("no record has the field")

// Require returns an error for the first of the names that the list lacks.
func (l List) Require(n Names) error {
	for i, name := range []string{n.Text, n.Equation, n.Answer, n.ID} {
		if name != "" && l.find(name) == nil && (name != n.Text || l.findJoined(name) == nil) {
			return fmt.Errorf("%w %.60q; the fields are %s; name one of them in data.fields.%s",
				ErrNoField, name, l, []string{"text", "equation", "answer", "id"}[i])
		}
	}
	return nil
}

// String is for a message.
func (l List) String() string {
	const most = 30
	var quoted []string
	for _, name := range l[:min(len(l), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(l) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(l)-most))
	}
	return strings.Join(quoted, ", ")
}
