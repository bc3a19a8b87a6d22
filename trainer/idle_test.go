package trainer

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/config"
)

// withIdleKeysChanged gives another value to every idle number and switch that may have one.
func withIdleKeysChanged(keys config.Config) (_ config.Config, count int) {
	changed := keys
	for _, key := range settings.Keys(keys) {
		if keys.Idle(key) == "" {
			continue
		}
		value := settings.Value(keys, key)
		if whole, err := strconv.Atoi(value); err == nil {
			value = fmt.Sprint(whole + 1)
		} else if number, err := strconv.ParseFloat(value, 64); err == nil {
			value = fmt.Sprint(number/2 + 0.125)
		} else if on, err := strconv.ParseBool(value); err == nil {
			value = fmt.Sprint(!on)
		}
		if next := changed; settings.Override(&next, []string{key + "=" + value}) == nil && next.Settle() == nil && next != changed {
			changed, count = next, count+1
		}
	}
	return changed, count
}

func TestIdleKeysChangeNoPrediction(t *testing.T) {
	testkit.Slow(t)
	predictions := func(keys config.Config) string {
		dir := t.TempDir()
		_, err := Train(context.Background(), &Config{keys: keys}, Options{Dir: dir})
		testkit.Check(t, err)
		return read(t, dir, "predictions.jsonl")
	}
	for _, own := range [][]string{
		{"encoder.layers=1"},
		{"encoder.name=convs2s", "decoder.name=sequence", "decoder.sequence.layers=1"},
		{"decoder.name=template", "search.beam=1"},
		{"decoder.name=retrieval", "search.beam=1"},
	} {
		keys := tinyConfig(t, append(own, "data.split=shares", "data.valid_share=0", "data.test_share=0.005", "data.train_limit=60")...).keys
		changed, count := withIdleKeysChanged(keys)
		changed.Search.Beam = keys.Search.Beam // which still says how far down a right answer is looked for
		if count < 50 || predictions(keys) != predictions(changed) {
			t.Errorf("with %v, the predictions depend on one of %d idle keys: %v", own, count, settings.Diff(keys, changed))
		}
	}
}
