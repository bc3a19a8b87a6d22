package rundir

import (
	"os"
	"path/filepath"
	"testing"

	"mathtree/internal/testkit"
)

func TestWithoutLocksTheLaterProcessTakesOver(t *testing.T) {
	dir := t.TempDir()
	lockless := func() *Folder {
		held, err := os.OpenFile(filepath.Join(dir, Lock), os.O_CREATE|os.O_RDWR, 0o666)
		testkit.Check(t, err)
		f := &Folder{dir: dir, held: held, lockless: true}
		t.Cleanup(f.Close)
		return f
	}
	first, second := lockless(), lockless()
	testkit.Check(t, first.Write(Result, []byte("first")))
	testkit.WantError(t, first.Fill(Result, func(*os.File) error { // in the middle of the first's save
		testkit.Check(t, second.takeOver())
		return second.Write(Result, []byte("second"))
	}), "taken over")
	if content, _ := os.ReadFile(second.Path(Result)); string(content) != "second" {
		t.Errorf("the file holds %q", content)
	}
}
