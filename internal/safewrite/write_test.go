package safewrite_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/safewrite"
	"mathtree/internal/testkit"
)

type files = map[string]string

// among makes a working directory of these files.
func among(t *testing.T, present files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range present {
		testkit.Check(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)))
	}
}

// regularFiles leaves out symbolic links.
func regularFiles(t *testing.T) files {
	t.Helper()
	found := files{}
	testkit.Check(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		found[path] = string(content)
		return err
	}))
	return found
}

func wantFiles(t *testing.T, want files) {
	t.Helper()
	if diff := cmp.Diff(want, regularFiles(t)); diff != "" {
		t.Error(diff)
	}
}

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	among(t, files{"a": "old"})
	testkit.Check(t, os.Chmod("a", 0o600))
	testkit.WantError(t, safewrite.Write("a", func(file *os.File) error {
		_, err := file.WriteString("half")
		return errors.Join(err, errors.New("disk is full"))
	}), "cannot save a: disk is full")
	testkit.WantError(t, safewrite.Write("absent/a", safewrite.Bytes(nil)), "cannot save absent/a: no such file")
	wantFiles(t, files{"a": "old"})

	testkit.Check(t, safewrite.Write("a", safewrite.Bytes([]byte("new"))))
	wantFiles(t, files{"a": "new"})
	if info, _ := os.Stat("a"); info.Mode().Perm() != 0o600 {
		t.Errorf("a private file has become %v", info.Mode())
	}
}

func TestOnlyAbandonedPartialFilesAreSwept(t *testing.T) {
	among(t, files{".a.b1234567890123": "killed", ".a.b2": "mine", ".axb1234567890123": "another file's"})
	testkit.Check(t, safewrite.Write("a.b", func(live *os.File) error {
		testkit.Check(t, safewrite.Write("a.b", safewrite.Bytes([]byte("quick"))))
		return safewrite.Bytes([]byte("slow"))(live)
	}))
	wantFiles(t, files{"a.b": "slow", ".a.b2": "mine", ".axb1234567890123": "another file's"})
}
