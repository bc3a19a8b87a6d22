package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

// testdata/format1 holds run folders as format 1 wrote them. Never write them again: every later build must open them.
func TestFormat1OpensSolvesAndResumes(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	t.Chdir(dir)
	for _, run := range []string{"gts", "seq2tree"} {
		for _, name := range []string{"best.pt", "last.pt"} {
			got := output(t, "mathtree", "solve", filepath.Join(run, name), "Ann has 70 pens and gets 2 more.", "Ann has 70 pens and loses 2.")
			if got != "70 + 2 = 72\n70 - 2 = 68\n" {
				t.Errorf("%s/%s gives %s", run, name, got)
			}
		}
		metrics := string(contentOf(t, run, "metrics.jsonl"))
		got := output(t, "mathtree", "train", filepath.Join(run, "config.toml"), "--out", run, "--set", "train.epochs=22", "--json")
		resumed := string(contentOf(t, run, "metrics.jsonl"))
		if !strings.Contains(got, `"accuracy":1,`) || !strings.HasPrefix(resumed, metrics) || strings.Count(resumed, "\n") != 22 {
			t.Errorf("%s resumes to %s with the metrics\n%s", run, got, resumed)
		}
	}
}

func TestAFormat1RunMayStateTheEncodingThatItGuessed(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	t.Chdir(dir)
	resume := []string{"train", "gts/config.toml", "--out", "gts", "--set", "train.epochs=21", "--set"}
	output(t, "mathtree", append(resume, "data.encoding=gb18030")...)
	failure(t, 2, "data.encoding was", plainly, append(resume, "data.encoding=big5")...)
}
