package trainer

import (
	"encoding/json"
	"slices"
)

// A Score counts solved problems. One that cannot be read or expressed is wrong, never absent.
type Score struct {
	Accuracy   float64 `json:"accuracy"`    // the share whose value is right
	ExactMatch float64 `json:"exact_match"` // the share whose tree is the gold one, as the preprocessing rewrites it
	// NoEquations says that there were no trees to compare, so that ExactMatch means nothing.
	NoEquations bool `json:"no_equations,omitempty"`
	// InvalidTemplates is the share for which the model wrote no tree, or a slot past the text's numbers.
	InvalidTemplates float64 `json:"invalid_templates"`
	Correct          int     `json:"correct"`
	Total            int     `json:"total"`
	// Significance is zero for a model without a classifier of significant numbers.
	Significance NumberScore `json:"significance,omitzero"`
}

// MarshalJSON leaves out an exact match that means nothing.
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	if !r.NoEquations {
		return json.Marshal(fields(r))
	}
	return json.Marshal(struct {
		fields
		Hidden bool `json:"exact_match,omitempty"`
	}{fields: fields(r)})
}

// A NumberScore rates the classifier of significant numbers, on the problems whose gold tree the model can write.
type NumberScore struct {
	Accuracy          float64 `json:"accuracy"`
	AlwaysSignificant float64 `json:"always_significant"` // the accuracy of calling every number significant
	Numbers           int     `json:"numbers"`
}

func scoreOf(outcomes []Outcome) Score {
	var correct, exact, invalid, judged, significant share
	for _, outcome := range outcomes {
		correct.add(outcome.Correct)
		exact.add(outcome.ExactMatch)
		invalid.add(outcome.InvalidTemplate)
		for i, gold := range outcome.goldSignificant {
			judged.add(outcome.Significant[i] == gold)
			significant.add(gold)
		}
	}
	return Score{
		Accuracy: correct.value(), ExactMatch: exact.value(), InvalidTemplates: invalid.value(),
		NoEquations: !slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.GoldExpression != "" }),
		Correct:     correct.hits, Total: correct.total,
		Significance: NumberScore{judged.value(), significant.value(), judged.total},
	}
}

type share struct{ hits, total int }

func (s *share) add(hit bool) {
	if s.total++; hit {
		s.hits++
	}
}

func (s share) value() float64 { return float64(s.hits) / float64(max(s.total, 1)) }
