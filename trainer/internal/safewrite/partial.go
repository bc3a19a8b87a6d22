package safewrite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"mathtree/trainer/internal/rundir"
)

// Replace is [folder.Replace] outside a run's folder, where nothing else clears what a killed command left.
func Replace(target string, fill func(*os.File) error) error {
	return rundir.Replace(target, func(partial *os.File) error {
		sweep(target, partial)
		return fill(partial)
	})
}

// renameio names a partial file .NAME and a random int64.
var randomNumber = regexp.MustCompile(`^\d{10,19}$`)

// sweep locks a target's new partial file until that is closed, and removes its others that no process has locked.
func sweep(target string, own *os.File) {
	lock := func(file *os.File) bool { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }
	if !lock(own) {
		return // without locks, a live writer looks like a dead one
	}
	dir := filepath.Dir(target)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		number, found := strings.CutPrefix(entry.Name(), "."+filepath.Base(target))
		if !found || !randomNumber.MatchString(number) || entry.Name() == filepath.Base(own.Name()) {
			continue
		}
		if file, err := os.OpenFile(filepath.Join(dir, entry.Name()), os.O_RDWR, 0); err == nil {
			if lock(file) {
				os.Remove(file.Name())
			}
			file.Close()
		}
	}
}

// A batch is partial files that take their targets' places together.
type batch []staged

type staged struct {
	target  string
	partial *renameio.PendingFile
}

// add puts a target's next content on the disk. A stream, which has no old content to lose, gets it at once.
func (b *batch) add(target string, content []byte) error {
	if isStream(target) {
		return Append(target, content)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	partial, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err == nil {
		*b = append(*b, staged{target, partial})
		sweep(target, partial.File)
		_, err = partial.Write(content)
		err = cmp.Or(err, partial.Sync())
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok { // the path is the partial file's
		return fmt.Errorf("cannot save %s: %w", target, onPath.Err)
	}
	return err
}

// swap removes all the old files before it brings in a new one, so that even a kill never leaves some of each.
func (b *batch) swap() error {
	for _, file := range *b {
		if err := os.Remove(file.target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, file := range *b {
		if err := file.partial.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	return nil
}

// discard removes the partial files that swap has not moved.
func (b *batch) discard() {
	for _, file := range *b {
		_ = file.partial.Cleanup() // the next command removes what is left
	}
}
