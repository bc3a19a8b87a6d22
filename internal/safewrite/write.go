// Package safewrite writes files so that nothing is lost. [Write] replaces a file whole or not at all. A [Guard] adds
// the one rule for the paths that users name: what a command may overwrite.
package safewrite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/google/renameio/v2"
)

// Content fills an empty file.
type Content func(*os.File) error

// Bytes is content that is at hand.
func Bytes(content []byte) Content {
	return func(file *os.File) error {
		_, err := file.Write(content)
		return err
	}
}

// Write has a partial file filled beside the path, syncs it and renames it. The folder must exist.
func Write(path string, content Content) error { return replace(map[string]Content{path: content}, "") }

// replace puts every new file on the disk before it touches an old one. A ledger, if one is named, then learns
// of them first, so a kill leaves no file that it does not know.
func replace(files map[string]Content, ledger string) error {
	partials := map[string]*renameio.PendingFile{}
	for path, fill := range files {
		Sweep(filepath.Dir(path), regexp.QuoteMeta(filepath.Base(path)))
		partial, held, err := begin(path)
		if err != nil {
			return cannotSave(path, err)
		}
		defer partial.Cleanup() //nolint:errcheck // the next write sweeps up what is left
		defer held.Close()
		if err := cmp.Or(fill(partial.File), partial.Sync()); err != nil {
			return cannotSave(path, err)
		}
		partials[path] = partial
	}
	if ledger != "" {
		held, err := os.OpenFile(ledger, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		defer held.Close()
		if err := enter(held, partials); err != nil {
			return err
		}
	}
	if len(files) > 1 { // so that even a kill never leaves some old files beside some new ones
		for path := range files {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return cannotSave(path, err)
			}
		}
	}
	for path, partial := range partials {
		if err := partial.CloseAtomicallyReplace(); err != nil {
			return cannotSave(path, err)
		}
	}
	return nil
}

// begin makes a partial file, and locks it. Another writer may sweep it away before that, and it then starts again.
func begin(path string) (partial *renameio.PendingFile, held *os.File, err error) {
	partial, err = renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, nil, err
	}
	held, _ = lock(partial.Name(), syscall.LOCK_EX)
	if _, err := os.Stat(partial.Name()); errors.Is(err, fs.ErrNotExist) {
		held.Close()
		partial.Close()
		return begin(path)
	}
	return partial, held, nil
}

func cannotSave(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err // its path is the partial file's
	}
	return fmt.Errorf("cannot save %s: %w", path, err)
}

// Sweep removes the partial files that killed writers left of the files whose names match a regular expression.
// One that is still being filled is locked. Where there are no locks, none is removed.
func Sweep(dir, names string) {
	partial, err := regexp.Compile(`^\.(` + names + `)\d{10,19}$`) // renameio adds a dot and a random int64
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); err == nil && partial.MatchString(entry.Name()) {
			held, abandoned := lock(path, syscall.LOCK_EX|syscall.LOCK_NB)
			if abandoned {
				os.Remove(path)
			}
			held.Close()
		}
	}
}

// lock takes a lock that ends when the file is closed, or the process killed.
func lock(path string, how int) (held *os.File, locked bool) {
	held, err := os.OpenFile(path, os.O_RDWR, 0)
	return held, err == nil && syscall.Flock(int(held.Fd()), how) == nil
}

// Append adds to a file, which it makes if need be.
func Append(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(Bytes(content)(file), file.Close())
}
