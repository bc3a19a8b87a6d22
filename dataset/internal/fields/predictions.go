package fields

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"mathtree/dataset/internal/records"
)

// A field with one of these names holds an answer or an expression. Any "answer" beside it is probably the gold one.
var predictedKeys = []string{"prediction", "predicted", "pred", "predictedanswer", "predanswer", "modelanswer", "predictedexpression", "predictedequation"}

// "data show" prints these, and a user may have added a model's reply to them.
var shownKeys = []string{"id", "question", "equation", "answer"}

// FitPredictions is [Names.Fit] for a file of predictions.
func FitPredictions(keys []string) records.Fit {
	if List(keys).withKeys(idKeys...) == nil {
		return records.NoFit
	}
	return records.FullFit
}

// ChoosePredictions reads the id, and the named field or else the usual ones.
func ChoosePredictions(file records.File, named string) (Choice, *records.FileError) {
	rows, seen := slices.Collect(file.Records), map[string]bool{}
	for _, row := range rows {
		for name := range row.Names() {
			seen[name] = true
		}
	}
	c := chooser{all: slices.Sorted(maps.Keys(seen))}
	if len(rows) == 0 {
		c.all = file.Header
	}
	id, answer, equation := c.source("", idKeys), c.source("", answerKeys), c.source("", equationKeys)
	if own := cmp.Or(append([]string{named}, c.all.withKeys(predictedKeys...)...)...); own != "" {
		answer = c.source(own, nil)
		equation = answer
	}
	var err error
	switch {
	case len(rows) > 0 && len(c.all) == 0:
		return Choice{}, &records.FileError{Line: rows[0].Line, Err: cmp.Or(rows[0].Broken, errNoPrediction)}
	case len(c.all) == 0, len(rows) == 0 && id.usual != nil:
		err = errNoPrediction
	case id.usual == nil:
		err = fmt.Errorf(`no record has an "id"; the fields are %s`, c.all)
	case answer.named == nil && len(c.all) > len(shownKeys) && len(c.all.withKeys(shownKeys...)) == len(shownKeys):
		err = fmt.Errorf(`its "answer" and "equation" are probably the data's own; the fields are %s; rename the one with the prediction to "prediction"`, c.all)
	case answer.named == nil && answer.usual == nil && equation.usual == nil:
		err = fmt.Errorf(`no record has %s; the fields are %s; name the one with the prediction`, cmp.Or(quoted(named), `"answer" or "expression"`), c.all)
	}
	if err != nil {
		return Choice{}, &records.FileError{Err: err}
	}
	var choice Choice
	for _, row := range rows {
		e, faults := Entry{Line: row.Line}, [3]error{}
		e.ID, faults[0] = id.read(row)
		e.Answer, faults[1] = answer.read(row)
		e.Equation, faults[2] = equation.read(row)
		if err := cmp.Or(row.Broken, faults[0]); err != nil { // whose prediction this is cannot be told
			return Choice{}, &records.FileError{Line: row.Line, Err: err}
		}
		e.Fault = cmp.Or(faults[1], faults[2])
		choice.Entries = append(choice.Entries, e)
	}
	choice.Taken = Names{ID: id.name(), Answer: answer.name(), Equation: equation.name()}
	return choice, nil
}

var errNoPrediction = errors.New(`no prediction found; write JSON objects, or rows under a header, with "id" and "answer" or "expression"`)

func quoted(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("%.60q", name)
}
