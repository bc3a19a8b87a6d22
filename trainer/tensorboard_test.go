package trainer

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/internal/testkit"
	"mathtree/trainer/internal/checkpoint"
)

func TestTensorBoardShowsTheMetricsOfAResumedRun(t *testing.T) {
	dir := t.TempDir()
	events := filepath.Join(dir, "tb")
	stopAt(t, dir, 2, 1, "train.epochs=2", "train.halve_every=1")
	before := contents(t, events)
	train(t, dir, "train.epochs=2", "train.halve_every=1")
	after := contents(t, events)
	names := slices.Collect(maps.Keys(before))
	if len(names) != 1 || len(after) != 1 || !strings.HasPrefix(after[names[0]], before[names[0]]) {
		t.Error("resuming did not append to the one event file")
	}

	want := map[string][]testkit.Scalar{}
	for line := range strings.Lines(read(t, dir, "metrics.jsonl")) {
		var epoch checkpoint.Epoch
		testkit.Check(t, json.Unmarshal([]byte(line), &epoch))
		for tag, value := range map[string]float64{
			"train/loss": epoch.Loss, "train/learning_rate": epoch.LearningRate,
			"train/problems_per_s": 4000 / epoch.Seconds, // the synthetic corpus's training part
			"valid/loss":           *epoch.ValidLoss,
			"valid/accuracy":       *epoch.ValidAccuracy, "valid/invalid_templates": *epoch.ValidInvalidTemplates,
		} {
			want[tag] = append(want[tag], testkit.Scalar{Step: epoch.Step, Value: value})
		}
	}
	got := testkit.Scalars(t, events)[0]
	diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-6, 0), cmpopts.IgnoreFields(testkit.Scalar{}, "Time"))
	if diff != "" || len(got["train/loss"]) != 2 {
		t.Errorf("-metrics.jsonl +TensorBoard:\n%s\n%v", diff, got)
	}
}
