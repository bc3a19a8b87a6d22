package fields

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mathtree/dataset/internal/records"
)

// A field with one of these names holds a prediction. Any "answer" beside it is the gold one.
var (
	predictedKeys     = []string{"prediction", "predicted", "pred", "predictedanswer", "predanswer", "modelanswer"}
	predictedTreeKeys = []string{"predictedexpression", "predictedequation"}
)

var goldKeys = []string{"gold", "goldanswer", "target", "gt"}

// Only the lines that mathtree writes have all of these.
var ownKeys = []string{"expression", "prefix", "answer", "probability"}

// HowToName ends a refusal that naming the prediction's field would lift.
const HowToName = "name the field of the prediction with --prediction-field, or a row's prediction_field"

// FitPredictions is [Names.Fit] for a file of predictions.
func FitPredictions(named string) func(keys []string) records.Fit {
	return func(keys []string) records.Fit {
		has := func(wanted ...[]string) bool { return List(keys).withKeys(slices.Concat(wanted...)...) != nil }
		isPaired, isPredicted := has(idKeys, questionKeys), has(predictedKeys, predictedTreeKeys, []string{records.Key(named)})
		switch {
		case isPaired && (isPredicted || has(answerKeys, equationKeys)):
			return records.FullFit
		case isPaired, isPredicted, has(answerKeys, equationKeys):
			return records.PartFit
		}
		return records.NoFit
	}
}

// ChoosePredictions reads each record's id, text and prediction. mayBeGold says that the last came from a field that a
// file of problems has too.
func ChoosePredictions(file records.File, named string) (choice Choice, mayBeGold bool, _ *records.FileError) {
	rows, seen := slices.Collect(file.Records), map[string]bool{}
	for _, row := range rows {
		if row.Broken != nil { // whose prediction this is cannot be told
			return Choice{}, false, &records.FileError{Line: row.Line, Err: row.Broken}
		}
		for name := range row.Names() {
			seen[name] = true
		}
	}
	delete(seen, "")
	c := chooser{all: slices.Sorted(maps.Keys(seen))}
	if len(rows) == 0 {
		c.all = file.Header
	}
	if len(c.all) == 0 {
		return Choice{}, false, &records.FileError{Err: errNoPrediction}
	}
	answer, equation, mayBeGold, err := c.prediction(named)
	if err == nil && len(rows) == 0 {
		err = errNoPrediction
	}
	if err != nil {
		return Choice{}, false, &records.FileError{Err: err}
	}
	id, body := c.source("", idKeys), c.source("", slices.Concat(bodyKeys, spareBodyKeys))
	question := c.source("", slices.Concat(questionKeys, segmentedKeys, spareQuestionKeys, []string{"tokens"}))
	gold := c.source("", goldKeys)
	if slices.Concat(answer.named, equation.named).withKeys(slices.Concat(answerKeys, equationKeys)...) == nil {
		gold = c.source("", slices.Concat(goldKeys, answerKeys))
	}
	for _, row := range rows {
		e, faults := Entry{Line: row.Line}, [2]error{}
		if e.ID, err = id.read(row); err != nil {
			return Choice{}, false, &records.FileError{Line: row.Line, Err: err}
		}
		e.Text, _ = question.read(row) // a list of tokens serves as it is
		if story, _ := body.read(row); !strings.HasPrefix(e.Text, story) {
			e.Text = story + " " + e.Text
		}
		e.Gold, _ = gold.read(row)
		e.Answer, faults[0] = answer.read(row)
		e.Equation, faults[1] = equation.read(row)
		e.Fault = cmp.Or(faults[:]...)
		choice.Entries = append(choice.Entries, e)
	}
	choice.Taken = Names{ID: id.name(), Text: question.name(), Answer: answer.name(), Equation: equation.name()}
	if body.name() != "" && question.name() != "" {
		choice.Taken.Text = body.name() + " + " + question.name()
	}
	return choice, mayBeGold, nil
}

// prediction takes a plain "answer" or "expression" only if no other field could hold the prediction.
func (c chooser) prediction(named string) (answer, equation *source, mayBeGold bool, _ error) {
	from := func(names, others List) *source {
		if names == nil {
			names = others
		}
		return &source{named: names}
	}
	values, trees := c.all.withKeys(predictedKeys...), c.all.withKeys(predictedTreeKeys...)
	switch {
	case named != "":
		if values, trees = c.all.find(named), nil; values == nil {
			return nil, nil, false, fmt.Errorf("%w %.60q; the fields are %s; %s", ErrNoField, named, c.all, HowToName)
		}
	case values != nil || trees != nil:
	case len(c.all.withKeys(ownKeys...)) == len(ownKeys):
		values, trees = c.all.withKeys("answer"), c.all.withKeys("expression")
	default:
		values, trees, mayBeGold = c.all.withKeys(answerKeys...), c.all.withKeys(equationKeys...), true
	}
	others := len(c.all) - len(c.all.withKeys(slices.Concat(idKeys, questionKeys, bodyKeys, segmentedKeys, answerKeys, equationKeys)...))
	if values == nil && trees == nil || len(values) > 1 || len(trees) > 1 || mayBeGold && others > 0 {
		return nil, nil, false, fmt.Errorf("it is not clear which field holds the prediction; the fields are %s; %s", c.all, HowToName)
	}
	if mayBeGold {
		return from(values, nil), from(trees, nil), true, nil
	}
	return from(values, trees), from(trees, values), false, nil
}

var errNoPrediction = errors.New(`no prediction found; write JSON objects, or rows under a header, with "id" or "question", and "prediction"`)
