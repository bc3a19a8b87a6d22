package dataset

import (
	"cmp"
	"errors"
	"regexp"

	"mathtree/dataset/internal/fields"
	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/records"
	"mathtree/dataset/text"
)

// A Prediction is what another program answered to a problem, as its file has it.
type Prediction struct {
	ID, Answer, Expression string
	Line                   int
	Fault                  error // why its fields cannot be read
}

// ReadPredictions reads a file in any layout that [ReadFile] takes. Each record has an id, and an answer or an expression.
// Field, unless empty, names the one that holds either. The Source says which fields were taken.
func ReadPredictions(path, field, encoding string) ([]Prediction, Source, error) {
	content, err := text.ReadFile(path)
	if err != nil {
		return nil, Source{}, err
	}
	file, fault := records.Read(content, encoding, fields.FitPredictions)
	if fault != nil {
		return nil, Source{}, fault.In(path)
	}
	chosen, fault := fields.ChoosePredictions(file, field)
	if fault != nil {
		return nil, Source{}, fault.In(path)
	}
	var predictions []Prediction
	for _, e := range chosen.Entries {
		predictions = append(predictions, Prediction{e.ID, e.Answer, e.Equation, e.Line, e.Fault})
	}
	return predictions, Source{Path: path, Fields: Fields(chosen.Taken), GuessedEncoding: file.GuessedEncoding}, nil
}

// A language model may write "12." or "3 + 2 = 5" for an answer.
var finalStop, workings = regexp.MustCompile(`(\d)\.$`), regexp.MustCompile(`^[^\pL=]+=\s*(-?[\d.,]+)$`)

// As returns p with a prediction's Equation and Answer in place of its own. They are read as a record's are, so a stated
// answer comes before the expression's value. The error says why there is no answer.
func (p Problem) As(prediction Prediction) (Problem, error) {
	tidy := func(field string) string { return finalStop.ReplaceAllString(field, "$1") }
	record := gold.Record{Equation: tidy(prediction.Expression), Answer: workings.ReplaceAllString(tidy(prediction.Answer), "$1")}
	if filled, err := p.fillFromText(record, p.spacedText()); err == nil {
		record.Equation = filled
	}
	err := p.setSolution(record)
	if value, _ := p.Equation.Eval(); value != nil && p.Answer != nil {
		exact, _ := value.Float64()
		if stated, _ := p.Answer.Float64(); stated == exact { // a float cannot hold a large value to 1e-4
			p.Answer = value
		}
	}
	switch {
	case p.Answer != nil:
		return p, nil
	case prediction.Answer == "" && prediction.Expression == "":
		err = errors.New("it gives no answer")
	}
	return p, cmp.Or(prediction.Fault, err)
}
