package trainer

import (
	"reflect"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

func TestScoring(t *testing.T) {
	testkit.Slow(t)
	// With no constant and room for one node, the only possible prediction is a text's one number.
	checkpoint := train(t, t.TempDir(), "data.min_constant_count=100000", "search.max_nodes=1").Checkpoint
	evaluation := evaluate(t, checkpoint, problemsIn(t, `
		{"id": "exact", "segmented_text": "7 pens", "equation": "x=7", "ans": 7}
		{"id": "same value", "segmented_text": "7 pens", "equation": "x=7*7/7", "ans": 7}
		{"id": "answer only", "segmented_text": "7 pens", "ans": 7.00005}
		{"id": "gold misses its answer", "segmented_text": "7 pens", "equation": "x=7", "ans": 8}
		{"id": "no number", "segmented_text": "pens", "ans": 7}
		{"id": "no text", "segmented_text": "", "ans": 7}`))
	if want := (Score{Accuracy: 3.0 / 6, ExactMatch: new(1.0 / 6), Correct: 3, Total: 6}); !reflect.DeepEqual(evaluation.Score, want) {
		t.Errorf("the score is %+v, want %+v", evaluation.Score, want)
	}
}

func TestInvalidTemplatesAreCountedAndQuoted(t *testing.T) {
	// The first text is the corpus's kind, but for a number that has become a word.
	problems := problemsIn(t, `
		{"segmented_text": "Mia has 17 apples . She buys some more apples . How many apples does she have ?", "ans": 25}
		{"segmented_text": "Mia has 17 apples . She buys 8 more apples . How many apples does she have ?", "ans": 25}`)
	for masked, want := range map[string]float64{"false": 0.5, "true": 0} {
		run := trainRecipe(t, "retrieval-jaccard", t.TempDir(), "decoder.retrieval.mask_slots="+masked)
		evaluation := evaluate(t, run.Checkpoint, problems)
		failure := evaluation.Outcomes[0].Failure
		if evaluation.InvalidTemplates != want || strings.Contains(failure, `17 n2", which is no valid`) != (want > 0) {
			t.Errorf("with mask_slots = %s, the score is %+v and the failure %q", masked, evaluation.Score, failure)
		}
	}
}
