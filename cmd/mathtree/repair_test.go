package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"mathtree/internal/testkit"
)

// released copies a finished run of format 1, which has 20 epochs and no seals, and gives the call that resumes it.
func released(t *testing.T) (dir string, train []string) {
	dir = filepath.Join(t.TempDir(), "run")
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1/gts")))
	return dir, trainArgs(dir)
}

func spoil(t *testing.T, path string, change func([]byte) []byte) (spoilt []byte) {
	t.Helper()
	spoilt = change(contentOf(t, path))
	check(t, os.WriteFile(path, spoilt, 0o666))
	return spoilt
}

func halved(content []byte) []byte { return content[:len(content)/2] }
func garbled([]byte) []byte        { return []byte("\x00\xff junk") }
func emptied([]byte) []byte        { return nil }

func flipTensor(t *testing.T, path string) {
	tensor := []byte(record(t, path, "/data/1"))
	spoil(t, path, func(content []byte) []byte {
		content[bytes.Index(content, tensor)] ^= 1
		return content
	})
}

func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(contentOf(t, dir, path))
		}
		return err
	}))
	return files
}

type outcomeOfRun struct {
	Correct, Total, Epochs int
	BestEpoch              int     `json:"best_epoch"`
	Seconds                float64 `json:"train_seconds"`
}

func TestDamageToAFinishedRunIsRebuilt(t *testing.T) {
	whole, train := released(t)
	want := jsonOf[outcomeOfRun](t, train...)
	for _, damages := range []map[string]func([]byte) []byte{
		{"best.pt": halved, "meta.json": garbled},
		{"metrics.jsonl": halved, "result.json": garbled, "last.pt": emptied},
		{"predictions.jsonl": halved},
	} {
		dir, train := released(t)
		kept := map[string][]byte{}
		for name, damage := range damages {
			kept[name] = spoil(t, filepath.Join(dir, name), damage)
		}
		if got := jsonOf[outcomeOfRun](t, train...); got != want {
			t.Errorf("the result is %+v, want %+v", got, want)
		}
		delete(kept, "last.pt") // which nothing replaces
		for name, content := range kept {
			if !bytes.Equal(contentOf(t, dir, name+".damaged"), content) {
				t.Errorf("the damaged %s is not kept", name)
			}
		}
		if !bytes.Equal(contentOf(t, dir, "metrics.jsonl"), contentOf(t, whole, "metrics.jsonl")) ||
			record(t, dir+"/best.pt", "tensors.json") != record(t, whole+"/best.pt", "tensors.json") {
			t.Error("the metrics or the best weights are not as they were")
		}
	}
}

func TestEvalGivesTheWayToRebuildTheBest(t *testing.T) {
	dir, _ := released(t)
	flipTensor(t, filepath.Join(dir, "best.pt"))
	t.Chdir("testdata/format1") // where the run's data lies
	said, _ := exec.Command("mathtree", "eval", dir).CombinedOutput()
	advice := regexp.MustCompile(`run "mathtree (.*)"`).FindSubmatch(said)
	if advice == nil {
		t.Fatalf("there is no advice in %s", said)
	}
	output(t, "mathtree", strings.Fields(string(advice[1]))...)
	failure(t, 0, `\(4 of 4\)`, plainly, "eval", dir)
}

func TestWhatCannotBeRebuiltHasAWayOn(t *testing.T) {
	testkit.Slow(t)
	dir, train := released(t)
	flipTensor(t, filepath.Join(dir, "last.pt"))
	longer := append(train, "--set", "train.epochs=21")
	failure(t, 1, "last.pt is damaged.*move .*run away and repeat.*train.init_from=.*best.pt", plainly, longer...)
	output(t, "mathtree", trainArgs(t.TempDir(), "train.epochs=1", "train.init_from="+dir+"/best.pt")...)
	check(t, os.Rename(dir, dir+".old"))
	output(t, "mathtree", longer...)
}

func TestAFirstRunStopsWhenASecondTakesItsPath(t *testing.T) {
	testkit.Slow(t)
	for name, vacate := range map[string]func(string) error{
		"deleted": os.RemoveAll,
		"moved":   func(dir string) error { return os.Rename(dir, dir+".old") },
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "run")
			first, log := started(t, trainArgs(dir, "train.epochs=100000", "train.save_minutes=1e-9")...)
			waitFor(t, "a save", func() bool { _, err := os.Stat(dir + "/best.pt"); return err == nil })
			check(t, first.Process.Signal(syscall.SIGSTOP))
			waitFor(t, "the folder to go", func() bool { return vacate(dir) == nil })
			output(t, "mathtree", trainArgs(dir, "train.epochs=1", "train.seed=2")...)
			second := filesUnder(t, dir)
			check(t, first.Process.Signal(syscall.SIGCONT))
			if said := log(); first.ProcessState.ExitCode() != 1 || !strings.Contains(said, "was deleted, moved or taken over") {
				t.Errorf("%v:\n%s", first.ProcessState, said)
			}
			if !maps.Equal(second, filesUnder(t, dir)) {
				t.Error("the first run changed the second's files")
			}
		})
	}
}

func TestATableWritesNothingInAFolderThatItHasLost(t *testing.T) {
	workshop(t, "grid.seeds = 2\nrows.gts.recipe = 'tiny.toml'\nset.train.epochs = 100000")
	var said strings.Builder
	table := exec.Command("mathtree", "reproduce", "table.toml")
	table.Stderr = &said
	begin(t, table)
	waitFor(t, "an epoch", func() bool { return epochsDone("runs/store") > 0 })
	check(t, os.Rename("runs", "moved"))
	_ = table.Wait()
	if _, err := os.Stat("runs"); err == nil || !strings.Contains(said.String(), "was deleted, moved or taken over") {
		t.Errorf("the folder is back, or the log is\n%s", &said)
	}
}

func TestATableNoticesPredictionsThatAreNotItsRuns(t *testing.T) {
	testkit.Slow(t)
	for _, c := range []struct {
		part, file string
		sealed     bool
	}{{"test", "predictions.jsonl", false}, {"valid", "valid-predictions.jsonl", true}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			workshop(t, "part = '"+c.part+"'\ngrid.seeds = 2\nrows.gts.recipe = 'tiny.toml'")
			output(t, "mathtree", "reproduce", "table.toml")
			files, _ := filepath.Glob("runs/store/*/" + c.file)
			own := contentOf(t, files[0])
			if seals, _ := filepath.Glob("runs/store/*/.*.sha256"); !c.sealed { // as the released build left a store
				for _, seal := range seals {
					check(t, os.Remove(seal))
				}
			}
			spoil(t, files[0], func(content []byte) []byte {
				if !c.sealed {
					return content[bytes.IndexByte(content, '\n')+1:]
				}
				// Only the seal can tell these from the run's own: the verdicts are the same.
				return regexp.MustCompile(`"probability":[^,]*`).ReplaceAll(content, []byte(`"probability":0.75`))
			})
			failure(t, 0, "(?s)Partial: 1 of 2.*not what its run wrote; repeat", plainly, "report", "runs/tables/table")
			if !jsonOf[tabled](t, "reproduce", "table.toml").Complete || !bytes.Equal(contentOf(t, files[0]), own) {
				t.Error("the predictions are not rebuilt")
			}
			contentOf(t, files[0]+".damaged")
		})
	}
}
