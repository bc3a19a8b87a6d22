package trainer

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
)

// stopAt trains until progress is first reported at or after a batch of an epoch, and returns where it stopped.
func stopAt(t *testing.T, dir string, epoch, batch int, overrides ...string) checkpoint.Position {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	_, err := Train(ctx, tinyConfig(t, overrides...), Options{Dir: dir, Progress: func(p Progress) {
		if p.Epoch == epoch && p.Batch >= batch {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the run ended with %v", err)
	}
	position, _ := stored(t, filepath.Join(dir, "last.pt"))
	return position
}

// stored is a checkpoint's position, and the checksum of each of its tensors: weights and optimiser state alike.
func stored(t *testing.T, path string) (checkpoint.Position, string) {
	t.Helper()
	file, err := checkpoint.Open(path)
	testkit.Check(t, err)
	defer file.Close()
	archive, err := zip.OpenReader(path)
	testkit.Check(t, err)
	defer archive.Close()
	top, _, _ := strings.Cut(archive.File[0].Name, "/")
	checksums, err := fs.ReadFile(archive, top+"/extra/tensors.json")
	testkit.Check(t, err)
	return file.Members[0].Position, string(checksums)
}

func compareRuns(t *testing.T, want, got string) {
	t.Helper()
	times := cmpopts.IgnoreFields(checkpoint.Epoch{}, "Seconds")
	for _, name := range []string{"last.pt", "best.pt"} {
		wantPosition, wantTensors := stored(t, filepath.Join(want, name))
		gotPosition, gotTensors := stored(t, filepath.Join(got, name))
		if diff := cmp.Diff(wantPosition, gotPosition, times); diff != "" {
			t.Errorf("%s: -uninterrupted +resumed:\n%s", name, diff)
		}
		if gotTensors != wantTensors {
			t.Errorf("%s: the tensors differ", name)
		}
	}
	if read(t, want, "predictions.jsonl") != read(t, got, "predictions.jsonl") {
		t.Error("the predictions differ")
	}
	if a, b := read(t, want, "metrics.jsonl"), read(t, got, "metrics.jsonl"); strings.Count(a, "\n") != strings.Count(b, "\n") {
		t.Errorf("the metrics are\n%swant\n%s", b, a)
	}
}

func TestResumedRunsEndBitForBitTheSame(t *testing.T) {
	testkit.Slow(t)
	keys := []string{"train.epochs=2", "train.halve_every=1"}
	whole, tensors := t.TempDir(), cgo.LiveTensors()
	train(t, whole, keys...)
	if leaked := cgo.LiveTensors() - tensors; leaked != 0 {
		t.Errorf("a run leaves %d tensors", leaked)
	}

	t.Run("interrupted", func(t *testing.T) {
		dir := t.TempDir()
		if at := stopAt(t, dir, 1, 1, keys...); at.Batch != 1 {
			t.Fatalf("stopped at %+v, want mid-epoch", at)
		}
		if at := stopAt(t, dir, 1, 80, keys...); at.Batch != 80 || len(at.Epochs) != 0 {
			t.Fatalf("stopped at %+v, want before validation", at)
		}
		stopAt(t, dir, 2, 1, keys...)
		stopAt(t, dir, 2, 1, keys...)
		train(t, dir, append(keys, "train.save_minutes=5")...)
		compareRuns(t, whole, dir)
	})
	t.Run("reopened for more epochs", func(t *testing.T) {
		dir := t.TempDir()
		train(t, dir, "train.halve_every=1")
		first, best := read(t, dir, "result.json"), read(t, dir, "best.pt")
		train(t, dir, keys...)
		compareRuns(t, whole, dir)
		if read(t, dir, "result-1-epochs.json") != strings.Replace(first, "best.pt", "best-1-epochs.pt", 1) ||
			read(t, dir, "best-1-epochs.pt") != best {
			t.Error("the earlier result is lost")
		}
	})
	t.Run("killed between last.pt and best.pt", func(t *testing.T) {
		dir := t.TempDir()
		train(t, dir, keys...)
		for _, name := range []string{"best.pt", "metrics.jsonl", "predictions.jsonl", "result.json"} {
			testkit.Check(t, os.Rename(filepath.Join(dir, name), filepath.Join(dir, "."+name+"1234567890123")))
		}
		train(t, dir, keys...)
		compareRuns(t, whole, dir)
		if _, left := contents(t, dir)[".best.pt1234567890123"]; left {
			t.Error("an unfinished write is still there")
		}
	})
	t.Run("another seed differs", func(t *testing.T) {
		dir := t.TempDir()
		train(t, dir, append(keys, "train.seed=2")...)
		if read(t, dir, "predictions.jsonl") == read(t, whole, "predictions.jsonl") {
			t.Error("the seed changes nothing")
		}
	})
}

func TestEveryKindOfModelResumes(t *testing.T) {
	testkit.Slow(t)
	for _, recipe := range []string{"seq2tree", "dns", "template-self-attention"} {
		whole, dir, tensors := t.TempDir(), t.TempDir(), cgo.LiveTensors()
		trainRecipe(t, recipe, whole)

		ctx, cancel := context.WithCancel(context.Background())
		for range 2 { // within the epoch; then at once, and without pretraining again
			_, err := Train(ctx, tinyRecipe(t, recipe), Options{Dir: dir, Progress: func(Progress) { cancel() }})
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s ended with %v", recipe, err)
			}
		}
		cancel()
		trainRecipe(t, recipe, dir)
		compareRuns(t, whole, dir)
		if stages := strings.Count(read(t, dir, "log.jsonl"), `"pretrained"`); stages != 2 || cgo.LiveTensors() != tensors {
			t.Errorf("%s ran %d stages of pretraining, and left %d tensors", recipe, stages, cgo.LiveTensors()-tensors)
		}
	}
}

func TestEpochsMayFallToAnyNotYetPassed(t *testing.T) {
	dir := t.TempDir()
	stopAt(t, dir, 2, 1, "train.epochs=80")
	_, err := Train(context.Background(), tinyConfig(t, "train.epochs=1"), Options{Dir: dir})
	testkit.WantError(t, err, "train.epochs was 80 and is now 1")
	if result := train(t, dir, "train.epochs=2"); result.Epochs != 2 {
		t.Errorf("the result is %+v", result)
	}
}

func TestAFinishedRunIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	result := train(t, dir)
	before := contents(t, dir)
	if diff := cmp.Diff(result, train(t, dir)); diff != "" {
		t.Errorf("repeating the run changes its result:\n%s", diff)
	}
	_, err := Train(context.Background(), tinyConfig(t, "encoder.hidden=8"), Options{Dir: dir})
	testkit.WantError(t, err, "encoder.hidden was 20 and is now 8")
	if !errors.Is(err, ErrConfig) {
		t.Errorf("%v is no ErrConfig", err)
	}
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the folder changed")
	}

	testkit.Check(t, os.Remove(filepath.Join(dir, "last.pt")))
	train(t, dir)
	_, err = Train(context.Background(), tinyConfig(t, "train.epochs=2"), Options{Dir: dir})
	testkit.WantError(t, err, "without its last.pt")
	testkit.Check(t, os.Remove(filepath.Join(dir, "best.pt")))
	_, err = Train(context.Background(), tinyConfig(t), Options{Dir: dir})
	testkit.WantError(t, err, "its best.pt is gone")
}

func TestFoldersThatAreNotOursToUse(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "config.toml"), []byte("mine"), 0o666))
	_, err := Train(context.Background(), tinyConfig(t), Options{Dir: dir})
	testkit.WantError(t, err, "has a config.toml but no meta.json")
	if !maps.Equal(contents(t, dir), map[string]string{"config.toml": "mine"}) {
		t.Error("the folder changed")
	}

	dir = t.TempDir()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var second error
	_, _ = Train(ctx, tinyConfig(t), Options{Dir: dir, Progress: func(Progress) {
		_, second = Train(ctx, tinyConfig(t), Options{Dir: dir})
		cancel()
	}})
	testkit.WantError(t, second, "another process is training")
}

func TestDivergenceStopsTheRunUnsaved(t *testing.T) {
	dir := t.TempDir()
	_, err := Train(context.Background(), tinyConfig(t, "train.learning_rate=1e30"), Options{Dir: dir})
	if !errors.Is(err, model.ErrDiverged) {
		t.Errorf("the run ended with %v", err)
	}
	if _, saved := contents(t, dir)["last.pt"]; saved || !strings.Contains(read(t, dir, "log.jsonl"), "not finite") {
		t.Error("want the failure in the log, and no checkpoint")
	}
}

func TestBestEpoch(t *testing.T) {
	testkit.Slow(t)
	t.Run("by validation", func(t *testing.T) {
		// The run starts from a model that adds, and teaches it to subtract, so its score falls as training goes on.
		files, dir := t.TempDir(), t.TempDir()
		training, heldOut := "question,equation\n", "question,equation\n"
		for n := 10; n < 20; n++ {
			training += fmt.Sprintf("Ann has %d pens and gets 3 more.,%[1]d-3\n", n)
			heldOut += fmt.Sprintf("Ann has %d pens and gets 4 more.,%[1]d+4\n", n)
		}
		overrides := []string{
			"train.init_from=" + testkit.InRepository("cmd/mathtree/testdata/format1/gts"), "train.epochs=20", "train.halve_every=0",
			"encoder.embedding=8", "encoder.hidden=8", "encoder.layers=1",
		}
		for part, content := range map[string]string{"train": training, "valid": heldOut, "test": heldOut} {
			path := filepath.Join(files, part+".csv")
			testkit.Check(t, os.WriteFile(path, []byte(content), 0o666))
			overrides = append(overrides, "data."+part+"="+path)
		}
		result := train(t, dir, overrides...)

		position, _ := stored(t, filepath.Join(dir, "last.pt"))
		var scores []float64
		best := 0 // the latest of equals
		for i, epoch := range position.Epochs {
			if scores = append(scores, *epoch.ValidAccuracy); scores[i] >= scores[best] {
				best = i
			}
		}
		if scores[best] == scores[len(scores)-1] {
			t.Fatalf("the last epoch is the best, so the test shows nothing: %v", scores)
		}
		valid, err := openSolver(t, dir).Split("valid")
		testkit.Check(t, err)
		kept := evaluate(t, filepath.Join(dir, "best.pt"), valid).Accuracy
		if result.BestEpoch != best+1 || kept != scores[best] || result.Accuracy != scores[best] {
			t.Errorf("of %v, chose epoch %d; best.pt scores %v, and the result is %v", scores, result.BestEpoch, kept, result.Accuracy)
		}
	})
	t.Run("the last, in a fold", func(t *testing.T) {
		result := train(t, t.TempDir(), "train.epochs=2", "data.split=folds", "data.fold=4")
		if result.BestEpoch != 2 || result.ValidAccuracy != nil || result.Total != 960 {
			t.Errorf("the result is %+v", result)
		}
	})
}

func TestPatienceStopsARunThatCanGoOn(t *testing.T) {
	testkit.Slow(t)
	stalled := []string{"train.learning_rate=1e-9", "train.epochs=9", "data.train_limit=50", "search.beam=1"}
	dir := t.TempDir()
	for _, c := range [][2]int{{1, 2}, {1, 2}, {3, 4}} {
		if result := train(t, dir, append(stalled, fmt.Sprint("train.patience=", c[0]))...); result.Epochs != c[1] {
			t.Errorf("a patience of %d gives %d epochs", c[0], result.Epochs)
		}
	}
	whole := t.TempDir()
	if train(t, whole, append(stalled, "train.patience=3")...); read(t, whole, "predictions.jsonl") != read(t, dir, "predictions.jsonl") {
		t.Error("the resumed run predicts otherwise")
	}
	_, err := Train(context.Background(), tinyConfig(t, append(stalled, "train.patience=2")...), Options{Dir: dir})
	testkit.WantError(t, err, "train.patience was 3 and is now 2")
	_, err = LoadConfig("", "train.patience=2", "data.name=svamp")
	testkit.WantError(t, err, "set data.holdout")
}
