package trainer

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/testkit"
)

func TestRepairsWhereTheBestEpochIsNotTheLast(t *testing.T) {
	whole := t.TempDir()
	keys := append([]string{"train.epochs=4", "train.learning_rate=0.3"}, brief...)
	want := train(t, whole, keys...)
	for seed := '2'; want.BestEpoch == 4 && seed <= '9'; seed++ { // rounding decides which seed gives such a run
		whole, keys = t.TempDir(), append(keys, "train.seed="+string(seed))
		want = train(t, whole, keys...)
	}
	damaged := func(from string, names ...string) (dir string) {
		dir = t.TempDir()
		testkit.Check(t, os.CopyFS(dir, os.DirFS(from)))
		for _, name := range names {
			testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte("junk"), 0o666))
		}
		return dir
	}

	t.Run("the log gives the later epochs", func(t *testing.T) {
		dir := damaged(whole, "last.pt", "metrics.jsonl", "result.json")
		train(t, dir, keys...)
		for _, name := range []string{"metrics.jsonl", "result.json", "predictions.jsonl"} {
			if diff := cmp.Diff(read(t, whole, name), read(t, dir, name)); diff != "" {
				t.Error(diff)
			}
		}
	})
	t.Run("the result stands without them", func(t *testing.T) {
		if got := train(t, damaged(whole, "last.pt", "metrics.jsonl", "log.jsonl"), keys...); got.BestEpoch != want.BestEpoch || got.Epochs != 4 {
			t.Errorf("the result is %+v", got)
		}
	})
	t.Run("the last epoch never stands in for the best", func(t *testing.T) {
		dir := damaged(whole)
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "best.pt"), []byte(read(t, dir, "last.pt")), 0o666))
		before := contents(t, dir)
		_, err := Train(t.Context(), tinyConfig(t, keys...), Options{Dir: dir})
		if testkit.WantError(t, err, "has lost its best epoch"); !maps.Equal(before, contents(t, dir)) {
			t.Error("the folder changed")
		}
	})
	t.Run("a shelved copy does", func(t *testing.T) {
		dir := damaged(whole)
		testkit.Check(t, os.Rename(filepath.Join(dir, "best.pt"), filepath.Join(dir, "best-3-epochs.pt")))
		train(t, dir, keys...)
		compareRuns(t, whole, dir)
	})
	t.Run("a run is mended before it is reopened", func(t *testing.T) {
		dir := damaged(whole, "result.json")
		train(t, dir, append(slices.Clone(keys), "train.epochs=5")...)
		shelved := bytes.Replace([]byte(read(t, whole, "result.json")), []byte("best.pt"), []byte("best-4-epochs.pt"), 1)
		if diff := cmp.Diff(string(shelved), read(t, dir, "result-4-epochs.json")); diff != "" {
			t.Error(diff)
		}
	})
}
