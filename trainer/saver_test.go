package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rundir"
)

// brief has epochs of four steps.
var brief = []string{"data.train_limit=200", "search.beam=1"}

// onStoppedClock runs a test that may leave no goroutine or tensor. Its clock moves only while every goroutine waits,
// so work takes no time, and progress is reported just at the first and last batch of an epoch.
func onStoppedClock(t *testing.T, name string, test func(t *testing.T, dir string)) {
	t.Run(name, func(t *testing.T) {
		tensors := cgo.LiveTensors()
		synctest.Test(t, func(t *testing.T) { test(t, t.TempDir()) })
		if left := cgo.LiveTensors() - tensors; left != 0 {
			t.Errorf("%d tensors are left", left)
		}
	})
}

// watch is Train, with the run itself shown at each report of progress.
func watch(ctx context.Context, t *testing.T, dir string, watcher func(*run, Progress), overrides ...string) error {
	t.Helper()
	defer cgo.StayOnThread()()
	r, err := openRun(tinyConfig(t, append(overrides, brief...)...), Options{Dir: dir})
	testkit.Check(t, err)
	defer r.close()
	r.options.Progress = func(p Progress) { watcher(r, p) }
	_, err = r.execute(ctx)
	return err
}

// slowDisk lasts until training can do nothing but wait for it.
func slowDisk(checkpoint.Snapshot) error {
	time.Sleep(time.Minute)
	return nil
}

func wallSeconds(t *testing.T, dir string) (epochs []float64) {
	t.Helper()
	for text := range strings.Lines(read(t, dir, rundir.Log)) {
		if strings.Contains(text, "epoch finished") {
			var line struct {
				Wall float64 `json:"wall_seconds"`
			}
			testkit.Check(t, json.Unmarshal([]byte(text), &line))
			epochs = append(epochs, line.Wall)
		}
	}
	return epochs
}

func TestTrainingGoesOnDuringASave(t *testing.T) {
	onStoppedClock(t, "and the file holds the step of the snapshot", func(t *testing.T, dir string) {
		stopped := t.TempDir()
		stopAt(t, stopped, 1, 1, brief...)
		wantPosition, wantTensors := stored(t, filepath.Join(stopped, rundir.Last))

		testkit.Check(t, watch(t.Context(), t, dir, func(r *run, p Progress) {
			if p.Batch == 1 {
				testkit.Check(t, r.save(slowDisk, r.saver.writeLast))
				return
			}
			if r.folder.Has(rundir.Last) {
				t.Error("training waited for the write")
			}
			testkit.Check(t, r.saver.wait())
			position, tensors := stored(t, r.folder.Path(rundir.Last))
			if !cmp.Equal(position, wantPosition) || tensors != wantTensors {
				t.Errorf("the file is at %+v, or has other tensors than those of step 1", position)
			}
		}))
	})
}

func TestOneSnapshotIsHeldAtATime(t *testing.T) {
	onStoppedClock(t, "since a save waits for the one before", func(t *testing.T, dir string) {
		testkit.Check(t, watch(t.Context(), t, dir, func(r *run, _ Progress) {
			testkit.Check(t, r.save(slowDisk))
			withOne := cgo.LiveTensors()
			testkit.Check(t, r.save(slowDisk))
			if more := cgo.LiveTensors() - withOne; more != 0 {
				t.Errorf("a second save holds %d more tensors", more)
			}
		}))
	})
}

func TestTheFolderStaysLockedUntilASaveIsDone(t *testing.T) {
	onStoppedClock(t, "when training diverges", func(t *testing.T, dir string) {
		var second error
		tryFolder := func(checkpoint.Snapshot) error {
			_, second = rundir.Open(dir)
			return second
		}
		err := watch(t.Context(), t, dir, func(r *run, _ Progress) {
			testkit.Check(t, r.save(slowDisk, r.saver.writeLast, tryFolder))
		}, "train.learning_rate=1e30")
		testkit.WantError(t, second, "another process is training")
		if position, _ := stored(t, filepath.Join(dir, rundir.Last)); !errors.Is(err, model.ErrDiverged) || position.Step != 1 {
			t.Errorf("the run ended with %v, and saved step %d", err, position.Step)
		}
	})
}

func TestAFailedSave(t *testing.T) {
	for want, failing := range map[string]write{
		"disk is full":               func(checkpoint.Snapshot) error { return errors.New("disk is full") },
		"cannot save step 5: broken": func(checkpoint.Snapshot) error { panic("broken") },
	} {
		onStoppedClock(t, "stops the run before its next step", func(t *testing.T, dir string) {
			var failed *run
			err := watch(t.Context(), t, dir, func(r *run, p Progress) {
				if p.Epoch == 2 && failed == nil {
					failed = r
					testkit.Check(t, r.save(failing, r.saver.writeLast))
					synctest.Wait()
				}
			}, "train.epochs=2")
			testkit.WantError(t, err, want)
			if saved, _ := stored(t, filepath.Join(dir, rundir.Last)); saved.Step != 4 || failed.header.Position.Step != 5 {
				t.Errorf("the run reached step %d, and saved step %d", failed.header.Position.Step, saved.Step)
			}
			if log := read(t, dir, rundir.Log); !strings.Contains(log, want) || strings.Contains(log, "stopped and saved") {
				t.Errorf("the log is\n%s", log)
			}
		})
	}
	for name, interrupted := range map[string]bool{"on a signal is no clean stop": true, "of the last epoch gives no result": false} {
		onStoppedClock(t, name, func(t *testing.T, dir string) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			err := watch(ctx, t, dir, func(r *run, _ Progress) {
				testkit.Check(t, os.MkdirAll(r.folder.Path(rundir.Last), 0o777)) // no file can replace a folder
				if interrupted {
					cancel()
				}
			})
			testkit.WantError(t, err, "cannot save "+filepath.Join(dir, rundir.Last))
			files := contents(t, dir)
			if log := files[rundir.Log]; !strings.Contains(log, "cannot save") ||
				strings.Contains(log, "stopped and saved") || strings.Contains(log, "epoch finished") {
				t.Errorf("the log is\n%s", log)
			}
			if files[rundir.Best]+files[rundir.Metrics]+files[rundir.Result] != "" {
				t.Error("a file that follows from last.pt was written")
			}
		})
	}
}

func TestAnEpochsWallTime(t *testing.T) {
	onStoppedClock(t, "counts the wait for a save", func(t *testing.T, dir string) {
		testkit.Check(t, watch(t.Context(), t, dir, func(r *run, p Progress) {
			if p.Epoch == 1 && p.Batch == 1 {
				testkit.Check(t, r.save(slowDisk))
			}
		}, "train.epochs=2"))
		if diff := cmp.Diff([]float64{60, 0}, wallSeconds(t, dir)); diff != "" {
			t.Error(diff)
		}
	})
	onStoppedClock(t, "counts the steps before a resume, and not the break", func(t *testing.T, dir string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		err := watch(ctx, t, dir, func(*run, Progress) { time.Sleep(3 * time.Second); cancel() })
		testkit.WantError(t, err, "canceled")
		time.Sleep(time.Hour)
		testkit.Check(t, watch(t.Context(), t, dir, func(*run, Progress) { time.Sleep(time.Second) }))
		if diff := cmp.Diff([]float64{3 + 2}, wallSeconds(t, dir)); diff != "" {
			t.Error(diff)
		}
	})
}
