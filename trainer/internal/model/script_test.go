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
		script, err := newLearner(t, configWithoutDropout(t, small, switches), vocabulary, batch, false).Script()
		testkit.Check(t, err)
		for weight := range script.Parameters {
			if part, path, _ := strings.Cut(weight, "."); part != "graph" && !names(script, part, path) {
				t.Errorf("the script of %s does not name %s", name, weight)
			}
		}
	}
}
