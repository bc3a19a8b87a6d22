package safewrite_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"mathtree/internal/safewrite"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
)

var ours = safewrite.Starting("ours", "our ")

func TestWhatAGuardLetsBeWritten(t *testing.T) {
	const never, ifForced, always = 0, 1, 2
	for _, c := range []struct {
		path    string
		allowed int
		outcome string // the refusal, or the file that gets the content
	}{
		{"absent/new", always, "absent/new"},
		{"empty", always, "empty"},
		{"earlier", always, "earlier"},
		{"link-to-earlier", always, "earlier"},
		{"link-to-inner/../new", always, "folder/new"},
		{"notes", ifForced, "notes"},
		{"input", never, "would overwrite the input"},
		{"link-to-input", never, "would overwrite the input"},
		{"hard-link-to-input", never, "would overwrite the input"},
		{"input-to-come", never, "would overwrite the input"},
		{"moved-input", never, "moved-input"},
		{"link-to-best", never, "belongs to a run"},
		{"folder", never, "is a folder"},
		{"absent/", never, "is a folder"},
	} {
		for _, force := range []bool{false, true} {
			t.Run(fmt.Sprint(c.path, " ", force), func(t *testing.T) {
				among(t, files{
					"empty": "", "earlier": "our old", "notes": "mine", "input": "our input", "moved-input": "data",
					"folder/inner/file": "",
				})
				testkit.Check(t, errors.Join(os.Link("input", "hard-link-to-input"), os.Symlink("input", "link-to-input"),
					os.Symlink("earlier", "link-to-earlier"), os.Symlink("folder/inner", "link-to-inner"),
					os.Symlink("best.pt", "link-to-best")))
				guard := safewrite.Guard{
					Inputs: []string{"input", "input-to-come"}, Force: force,
					Hashes: []string{fmt.Sprintf("%x", sha256.Sum256([]byte("data")))},
					RunOf:  func(path string) string { return files{"best.pt": "the run"}[filepath.Base(path)] },
				}
				want, err := regularFiles(t), guard.Write(ours, safewrite.Files{c.path: []byte("our new")})
				if c.allowed == always || c.allowed == ifForced && force {
					testkit.Check(t, err)
					want[c.outcome] = "our new"
				} else if testkit.WantError(t, err, c.outcome); !errors.Is(err, settings.ErrWrong) {
					t.Errorf("%v is no wrong call", err)
				}
				wantFiles(t, want)
			})
		}
	}
}

func TestALoopOfLinksIsRefused(t *testing.T) {
	among(t, nil)
	testkit.Check(t, os.Symlink("loop", "loop"))
	testkit.WantError(t, safewrite.Guard{}.Write(ours, safewrite.Files{"loop": nil}), "a loop of symbolic links")
}

func TestAPipeIsWrittenInPlace(t *testing.T) {
	from, to, err := os.Pipe()
	testkit.Check(t, err)
	defer from.Close()
	err = safewrite.Guard{}.Write(ours, safewrite.Files{fmt.Sprint("/dev/fd/", to.Fd()): []byte("our line")})
	testkit.Check(t, errors.Join(err, to.Close()))
	if got, _ := io.ReadAll(from); string(got) != "our line" {
		t.Errorf("the pipe gives %q", got)
	}
}

func writeListed(content string, names ...string) error {
	all := safewrite.Files{}
	for _, name := range names {
		all[name] = []byte(content)
	}
	return safewrite.Guard{}.Write(safewrite.Listed("as we left it", "out/.ledger"), all.In("out"))
}

func TestOneEditedFileKeepsAllFromBeingReplaced(t *testing.T) {
	among(t, nil)
	testkit.Check(t, errors.Join(writeListed("first", "a", "b"), writeListed("second", "a", "b")))
	testkit.Check(t, os.WriteFile("out/b", []byte("edited"), 0o666))
	before := regularFiles(t)
	testkit.WantError(t, writeListed("third", "a", "b"), "out/b exists, and is not as we left it")
	if wantFiles(t, before); before["out/a"] != "second" {
		t.Errorf("the files were %q", before)
	}
}

func TestWritersOfOneLedgerTakeTurns(t *testing.T) {
	among(t, nil)
	for range 10 {
		var writers sync.WaitGroup
		for writer := range 6 {
			writers.Go(func() {
				if err := writeListed(fmt.Sprint(writer), "a", "b", "inner/c"); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		found := regularFiles(t)
		one := found["out/a"]
		wantFiles(t, files{"out/a": one, "out/b": one, "out/inner/c": one, "out/.ledger": found["out/.ledger"]})
	}
}
