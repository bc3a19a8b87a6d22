// Package rundir owns the folder of a run: the names of its files, the lock, the seals that show damage, and the
// guard that keeps other commands from writing there.
package rundir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rs/zerolog"

	"mathtree/internal/settings"
)

// A Folder is a run's directory, locked against other processes until Close. It is this process's only while the file
// that it holds open is still at its path, and it writes nothing after that.
type Folder struct {
	Log *zerolog.Logger // if set, is told where a damaged file is kept

	dir      string
	held     *os.File
	lockless bool
}

var (
	// ErrLocked means that another process has the folder.
	ErrLocked = errors.New("another process is training")
	// ErrLost means that this process had it, and no longer does.
	ErrLost = errors.New("deleted, moved or taken over by another process")
)

// Open makes the directory if need be. It refuses one in use, and one whose files a run would destroy.
func Open(dir string) (*Folder, error) {
	if err := checkOwnership(dir); err != nil {
		return nil, err
	}
	return Hold(dir, Lock)
}

// Hold makes the directory if need be, and locks a file in it.
func Hold(dir, name string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the run folder: %w", err)
	}
	held, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot use the run folder: %w", err)
	}
	err = syscall.Flock(int(held.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	// Some clusters have a file system without locks, and runs must still work there.
	if err == nil || err == syscall.ENOSYS || err == syscall.ENOLCK || err == syscall.ENOTSUP { //nolint:errorlint // an Errno
		return &Folder{dir: dir, held: held, lockless: err != nil}, nil
	}
	held.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("%w in %s; wait for it, or choose another folder", ErrLocked, dir)
	}
	return nil, fmt.Errorf("cannot lock %s: %w", held.Name(), err)
}

// IsHeld reports whether some process has locked a file by [Hold].
func IsHeld(dir, name string) bool {
	held, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return false
	}
	defer held.Close()
	return errors.Is(syscall.Flock(int(held.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func checkOwnership(dir string) error {
	if found := formatOf(dir); found > format {
		return tooNew(dir, found, format)
	}
	if IsRun(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isWrittenByRuns(entry.Name()) {
			return settings.Wrongf("%s has a %s but no %s of a run; choose another folder", dir, entry.Name(), Meta)
		}
	}
	return nil
}

// Check fails once the folder has been deleted, moved or taken over.
func (f *Folder) Check() error {
	held, _ := f.held.Stat()
	if there, _ := os.Stat(f.held.Name()); !os.SameFile(held, there) {
		return fmt.Errorf("%s was %w, so this run has stopped and writes nothing more there; "+
			"if you moved it, resume it in its new place", f.dir, ErrLost)
	}
	return nil
}

// takeOver stops any other process that works here, which only a file system without locks allows.
func (f *Folder) takeOver() error {
	if !f.lockless {
		return nil
	}
	if err := f.Remove(filepath.Base(f.held.Name())); err != nil {
		return err
	}
	held, err := os.OpenFile(f.held.Name(), os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o666)
	if err == nil {
		f.held.Close()
		f.held = held
	}
	return err
}

// Held is the locked file. A child that inherits it keeps the lock while it lives.
func (f *Folder) Held() *os.File { return f.held }

// Close releases the lock.
func (f *Folder) Close() { f.held.Close() }

// Path is where a file of the run is.
func (f *Folder) Path(name string) string { return filepath.Join(f.dir, name) }

// Has reports whether a file exists.
func (f *Folder) Has(name string) bool { return Has(f.dir, name) }
