package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

// trainArgs train a tiny GTS, on a file that loads at once, in epochs of four steps.
func trainArgs(dir string, overrides ...string) []string {
	args := []string{"train", "testdata/format1/gts.toml", "--out", dir, "--set", "data.train=testdata/format1/problems.csv"}
	for _, override := range overrides {
		args = append(args, "--set", override)
	}
	return args
}

// started returns once the run has loaded its data. The log gives all its lines, and waits for the process.
func started(t *testing.T, args ...string) (command *exec.Cmd, log func() string) {
	t.Helper()
	command = exec.Command("mathtree", args...)
	pipe, err := command.StderrPipe()
	check(t, err)
	check(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() })
	reader, seen := bufio.NewReader(pipe), ""
	for !strings.Contains(seen, "data loaded") {
		line, err := reader.ReadString('\n')
		if seen += line; err != nil {
			t.Fatalf("the run ended early:\n%s", seen)
		}
	}
	return command, func() string {
		rest, _ := io.ReadAll(reader)
		_ = command.Wait()
		return seen + string(rest)
	}
}

// failure runs a shell script with the given arguments, and expects an exit code and a message.
func failure(t *testing.T, code int, want, script string, args ...string) {
	t.Helper()
	command := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	got, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code || !regexp.MustCompile(want).Match(got) {
		t.Errorf("want exit code %d and %q, got %v:\n%s", code, want, command.ProcessState, got)
	}
}

const plainly = `exec mathtree "$@"`

// record is one file of a checkpoint's archive.
func record(t *testing.T, path, name string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer archive.Close()
	file, err := archive.File[slices.IndexFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, name) })].Open()
	check(t, err)
	content, err := io.ReadAll(file)
	check(t, err)
	return string(content)
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return content
}

func poll(condition func() bool) {
	for deadline := time.Now().Add(20 * time.Second); !condition() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func TestTwentyKillsChangeNothing(t *testing.T) {
	testkit.Slow(t)
	whole, dir, keys := t.TempDir(), t.TempDir(), []string{"train.epochs=8", "train.batch_size=3", "train.threads=2"}
	output(t, "mathtree", trainArgs(whole, keys...)...)

	isSaving := func() bool {
		unfinished, _ := filepath.Glob(filepath.Join(dir, ".*.pt[0-9]*"))
		return unfinished != nil
	}
	random, inSaves, logs := rand.New(rand.NewPCG(1, 2)), 0, ""
	for kill := range 20 {
		command, log := started(t, trainArgs(dir, append(keys, "train.save_minutes=1e-9")...)...)
		for range random.IntN(3) {
			before, _ := os.Stat(filepath.Join(dir, "last.pt"))
			poll(func() bool {
				now, err := os.Stat(filepath.Join(dir, "last.pt"))
				return err == nil && !os.SameFile(before, now)
			})
		}
		if time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond); kill%2 == 0 {
			poll(isSaving)
		}
		check(t, command.Process.Kill())
		if logs += log(); command.ProcessState.Exited() {
			t.Fatalf("the run ended before kill %d:\n%s", kill, logs)
		}
		if isSaving() {
			inSaves++
		}
	}
	if inSaves < 5 || !regexp.MustCompile(`resumed epochs_done=0 step=[1-9]\b`).MatchString(logs) {
		t.Errorf("%d kills hit a save, or no save came by time within an epoch:\n%s", inSaves, logs)
	}

	output(t, "mathtree", trainArgs(dir, keys...)...)
	for _, name := range []string{"last.pt", "best.pt"} {
		if record(t, filepath.Join(dir, name), "tensors.json") != record(t, filepath.Join(whole, name), "tensors.json") {
			t.Errorf("%s has other weights than the uninterrupted run's", name)
		}
	}
	times := regexp.MustCompile(`"train_seconds":[^,]*`)
	if got, want := contentOf(t, dir, "metrics.jsonl"), contentOf(t, whole, "metrics.jsonl"); isSaving() ||
		!bytes.Equal(times.ReplaceAll(got, nil), times.ReplaceAll(want, nil)) {
		t.Errorf("an unfinished save is left, or the metrics are\n%swant\n%s", got, want)
	}
}

func TestASecondInterruptExitsAtOnceAndASecondProcessIsRefused(t *testing.T) {
	dir := t.TempDir()
	args := []string{"train", "../../configs/gts.toml", "--out", dir, "--set", "data.name=synthetic", "--set", "train.batch_size=1000"}
	command, log := started(t, args...) // a step takes many seconds
	failure(t, 1, "another process is training", plainly, args...)
	for range 2 {
		check(t, command.Process.Signal(syscall.SIGINT))
		time.Sleep(100 * time.Millisecond)
	}
	if got := log(); command.ProcessState.ExitCode() != 130 || strings.Contains(got, "saved") {
		t.Errorf("%v:\n%s", command.ProcessState, got)
	}
}

func TestASaveThatFailsLeavesThePreviousOne(t *testing.T) {
	testkit.Slow(t)
	// Each script runs in a mount namespace of its own where it must, and checks the checkpoints before that ends.
	const run = `cp "$4/last.pt" "$KEPT"; (%s; exec mathtree "$@"); code=$?; cmp "$4/last.pt" "$KEPT" && mathtree solve "$4" 1 && exit $code`
	const onTmpfs = `cp -a "$4" "$KEPT.d"; mount -t tmpfs -o size=4m tmpfs "$4"; cp -a "$KEPT.d/." "$4"; `
	for name, c := range map[string]struct{ script, want string }{
		"a file size limit":  {fmt.Sprintf(run, "ulimit -f 32"), "cannot save .*.pt: file too large"},
		"a full disk":        {onTmpfs + fmt.Sprintf(run, `cat /dev/zero >"$4/filler"; truncate -s -32K "$4/filler"`), "cannot save .*.pt: no space left"},
		"a read-only folder": {onTmpfs + fmt.Sprintf(run, `mount -o remount,ro "$4"`), "cannot use the run folder: .*read-only"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("KEPT", filepath.Join(t.TempDir(), "kept"))
			t.Setenv("SCRIPT", c.script)
			shell := `exec sh -c "$SCRIPT" sh "$@"`
			if strings.HasPrefix(c.script, onTmpfs) {
				if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run() != nil {
					t.Skip("skipped: needs unshare and user namespaces")
				}
				shell = `exec unshare -rm sh -c "$SCRIPT" sh "$@"`
			}
			dir := t.TempDir()
			output(t, "mathtree", trainArgs(dir, "train.epochs=1")...)
			failure(t, 1, c.want, shell, trainArgs(dir, "train.epochs=2")...)
		})
	}
}

func TestStepsThatFail(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	failure(t, 1, "not finite, so no update was made", plainly, trainArgs(dir, "train.learning_rate=1e30")...)
	if _, err := os.Stat(filepath.Join(dir, "last.pt")); err == nil {
		t.Error("a diverged run was saved")
	}
	failure(t, 1, "out of memory on a batch of 4000; lower train.batch_size", `ulimit -v 4000000; `+plainly,
		"train", "../../configs/demo.toml", "--out", t.TempDir(), "--set", "train.device=cpu", "--set", "train.threads=1",
		"--set", "train.batch_size=4000", "--set", "encoder.embedding=8192", "--set", "encoder.hidden=4")
	failure(t, 1, "classifier of numbers ran out of memory; lower preprocess.significance.hidden", `ulimit -v 4000000; `+plainly,
		trainArgs(t.TempDir(), "preprocess.significance.enabled=true", "preprocess.significance.hidden=4500")...)
	failure(t, 1, "the model does not fit in memory; lower encoder.hidden.*may have 4.1", `ulimit -v 4000000; `+plainly,
		trainArgs(t.TempDir(), "encoder.hidden=8192")...)
}

func TestAutoSaysWhyItPassesOverADriver(t *testing.T) {
	if _, err := cgo.CountGPUs(); err == nil {
		t.Skip("skipped: needs a machine with no GPU")
	}
	dir := t.TempDir()
	output(t, "g++", "-shared", "-x", "c++", "/dev/null", "-o", filepath.Join(dir, "libcuda.so.1"))
	t.Setenv("LD_LIBRARY_PATH", dir)
	const reason = `libtorch (.* is a CPU-only build|has CUDA but sees no GPU)`
	failure(t, 0, "WRN .*the run takes the CPU.*"+reason, plainly, trainArgs(filepath.Join(dir, "run"), "train.device=auto", "train.epochs=1")...)
	failure(t, 0, "device chosen device=cpu.*"+reason, plainly, "eval", filepath.Join(dir, "run"), "--split", "train")
}

func TestResumingWithOtherDataIsRefused(t *testing.T) {
	testkit.Slow(t)
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "problems.csv")
	problems := contentOf(t, "testdata/format1/problems.csv")
	check(t, os.WriteFile(file, problems, 0o666))
	args := trainArgs(dir, "data.train="+file, "train.epochs=1")
	output(t, "mathtree", args...)
	failure(t, 2, "train.seed was 1 and is now 2", plainly, append(args, "--set", "train.seed=2")...)
	output(t, "mathtree", append(args, "--set", "train.device=cpu", "--set", "train.epochs=2")...)
	contentOf(t, dir, "result-1-epochs.json")
	check(t, os.WriteFile(file, bytes.Replace(problems, []byte("apples"), []byte("pears"), 1), 0o666))
	failure(t, 2, "data.train had SHA-256", plainly, append(args, "--set", "train.epochs=3")...)
}

// rewritten is a checkpoint with each record passed through change, and with valid checksums in its zip headers.
func rewritten(t *testing.T, path string, change func(name string, content []byte) []byte) []byte {
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer archive.Close()
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, file := range archive.File {
		entry, err := writer.Create(file.Name)
		check(t, err)
		_, err = entry.Write(change(file.Name, []byte(record(t, path, file.Name))))
		check(t, err)
	}
	check(t, writer.Close())
	return out.Bytes()
}

func TestBadCheckpoints(t *testing.T) {
	testkit.Slow(t)
	const good, text = "testdata/format1/gts/best.pt", "Ann has 7 pens and gets 2 more."
	whole, path := contentOf(t, good), filepath.Join(t.TempDir(), "model.pt")
	replacing := func(part, before, after string) []byte {
		return rewritten(t, good, func(name string, content []byte) []byte {
			if strings.Contains(name, part) && before == "" {
				return append([]byte(after), content[min(len(after), len(content)):]...)
			} else if strings.Contains(name, part) {
				return bytes.Replace(content, []byte(before), []byte(after), 1)
			}
			return content
		})
	}
	flipped := bytes.Clone(whole)
	flipped[bytes.Index(whole, []byte(record(t, good, "/data/1")))] ^= 1
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "cut short"},
		{whole[:len(whole)/2], "cut short"},
		{flipped, "damaged"},
		{replacing("/data/1", "", "junk"), "damaged"},
		{replacing("mathtree.json", `"format":1`, `"format":2`), "upgrade mathtree"},
		{replacing("mathtree.json", `hidden = 8`, `hidden = 9`), "but the model needs"},
		{replacing("mathtree.json", "", "junk"), "damaged"},
	} {
		check(t, os.WriteFile(path, c.content, 0o666))
		failure(t, 1, "cannot read checkpoint .*"+c.want, plainly, "solve", path, text)
	}

	// No code and no pickle is read, so junk there changes nothing.
	check(t, os.WriteFile(path, rewritten(t, good, func(name string, content []byte) []byte {
		if strings.Contains(name, "/code/") || strings.HasSuffix(name, ".pkl") {
			return []byte("junk")
		}
		return content
	}), 0o666))
	if got, want := output(t, "mathtree", "solve", path, text), output(t, "mathtree", "solve", good, text); got != want {
		t.Errorf("without its code the checkpoint gives %s, and with it %s", got, want)
	}
}
