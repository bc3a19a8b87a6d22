package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/testkit"
)

// contentsIn is each file of a folder, hidden ones too.
func contentsIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = string(contentOf(t, dir, entry.Name()))
	}
	return files
}

func TestAnExportIsWholeOrRefusedAndLosesNothing(t *testing.T) {
	testkit.Slow(t)
	unpack(t, secondRelease)
	export := func(args ...string) { output(t, "mathtree", append([]string{"export"}, args...)...) }
	export("finished", "-o", "s/")
	check(t, os.WriteFile("s/notes.txt", []byte("mine"), 0o666))
	first := contentsIn(t, "s")
	wantUnchanged := func(t *testing.T) {
		t.Helper()
		if !cmp.Equal(first, contentsIn(t, "s")) {
			t.Error("the folder has changed")
		}
	}

	t.Run("no output replaces a file of an input", func(t *testing.T) {
		failure(t, 2, "would overwrite the input", plainly, "eval", "s", "--predictions", "s/model.safetensors", "--force")
		failure(t, 2, "would overwrite the input", plainly, "eval", "s/model.safetensors", "--predictions", "s/model.py", "--force")
		check(t, os.Symlink("s/model.safetensors", "link.safetensors"))
		failure(t, 2, "would overwrite the input", plainly, "eval", "link.safetensors", "--predictions", "s/tables.json", "--force")
		wantUnchanged(t)
	})

	t.Run("a full disk changes nothing", func(t *testing.T) {
		// The card and the config fit in these blocks of 512 bytes, and the weights do not.
		failure(t, 1, "cannot save .*: file too large", `ulimit -f 40; `+plainly, "export", "hybrid.pt", "-o", "s/")
		wantUnchanged(t)
	})

	t.Run("damaged weights are refused", func(t *testing.T) {
		check(t, os.CopyFS("damaged", os.DirFS("s")))
		weights := []byte(first["model.safetensors"])
		otherWord := bytes.Replace(weights, []byte(`\"eggs\"`), []byte(`\"legs\"`), 1)
		clear(weights[8+binary.LittleEndian.Uint64(weights):][:64])
		for _, content := range [][]byte{otherWord, weights} {
			check(t, os.WriteFile("damaged/model.safetensors", content, 0o666))
			failure(t, 1, "does not match its own sha256", plainly, "eval", "damaged")
		}
	})

	t.Run("the partial files of a killed export go, and those of a live one stay", func(t *testing.T) {
		const dead, live, mine = "4611686018427387904", "5611686018427387904", "2"
		for target, partial := range map[string]string{"s/": "s/.model.safetensors", "one.safetensors": ".one.safetensors"} {
			for _, number := range []string{dead, live, mine} {
				check(t, os.WriteFile(partial+number, []byte("cut"), 0o666))
			}
			held, err := os.Open(partial + live)
			check(t, errors.Join(err, syscall.Flock(int(held.Fd()), syscall.LOCK_EX)))
			export("finished", "-o", target)
			if left, _ := filepath.Glob(partial + "*"); !cmp.Equal(left, []string{partial + mine, partial + live}) {
				t.Errorf("these are left: %v", left)
			}
			check(t, errors.Join(held.Close(), os.Remove(partial+live), os.Remove(partial+mine)))
		}
		wantUnchanged(t)
	})

	t.Run("what a kill leaves of a folder is refused, and the next export mends it", func(t *testing.T) {
		check(t, errors.Join(os.Remove("s/model.safetensors"), os.Remove("s/tables.json")))
		failure(t, 1, "no such file", plainly, "eval", "s")
		export("finished", "-o", "s/")
		wantUnchanged(t)
	})

	t.Run("an edit is not lost for having once been forced over", func(t *testing.T) {
		edit := func() { check(t, os.WriteFile("s/README.md", []byte(first["README.md"]+"My credit.\n"), 0o666)) }
		edit()
		export("finished", "-o", "s/", "--force")
		wantUnchanged(t)
		edit()
		failure(t, 2, "README.md exists", plainly, "export", "finished", "-o", "s/")
		check(t, os.Remove("s/README.md"))
	})

	t.Run("two exports at once leave one of them", func(t *testing.T) {
		other := begin(t, exec.Command("mathtree", "export", "hybrid.pt", "-o", "s/"))
		export("finished", "-o", "s/")
		check(t, other.Wait())
		files := contentsIn(t, "s")
		isFirst := !strings.Contains(files["README.md"], "ensemble")
		for _, name := range []string{"config.json", "model.py", "model.safetensors", "tables.json"} {
			if (files[name] == first[name]) != isFirst {
				t.Errorf("%s is of another export than the card", name)
			}
		}
		if len(files) != len(first) || files["notes.txt"] != "mine" {
			t.Errorf("the folder has %d files, and its notes are %q", len(files), files["notes.txt"])
		}
	})
}

func TestAReportsEditIsNotLostForHavingOnceBeenForcedOver(t *testing.T) {
	unpack(t, secondRelease)
	check(t, os.MkdirAll("runs/tables/table/report", 0o777))
	edit := func() { check(t, os.WriteFile("runs/tables/table/report/report.tex", []byte("% mine"), 0o666)) }
	edit()
	output(t, "mathtree", "report", "runs/tables/table", "--force")
	edit()
	failure(t, 2, "report.tex exists", plainly, "report", "runs/tables/table")
}
