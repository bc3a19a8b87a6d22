package model

import (
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

// A user's part may embed a shipped one and add no weights. The script that it inherits must then pass.
func TestEveryShippedScriptNamesItsWeights(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:8], vocabulary)
	for name, switches := range everyModel() {
		learner := newLearner(t, configWithoutDropout(t, small, switches), vocabulary, batch, false)
		parts, err := learner.Scripts()
		testkit.Check(t, err)
		for weight := range learner.Weights {
			if part, path, _ := strings.Cut(weight, "."); part != "graph" && !names(parts[part], path) {
				t.Errorf("the script of %s does not name %s", name, weight)
			}
		}
	}
}
