package main

import (
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

func TestPlainSearch(t *testing.T) {
	testkit.Slow(t)
	unpack(t, secondRelease)
	output(t, "mathtree", "eval", "finished", "--plain", "--predictions", "today.jsonl")
	wantRecorded[predictionLine](t, "recorded/plain.jsonl", "today.jsonl")
	for _, command := range []string{"eval finished", "probe finished", "compare finished finished"} {
		args := append(strings.Fields(command), "--json")
		wantIn(t, output(t, "mathtree", args...), `"search":"ranked"`)
		if got := output(t, "mathtree", append(args, "--plain")...); !strings.Contains(got, `"search":"plain"`) || strings.Contains(got, "ranked") {
			t.Errorf("%s --plain gives %s", command, got)
		}
	}
	failure(t, 2, "prefer-round", plainly, "eval", "finished", "--plain", "--prefer-round", "3")
}
