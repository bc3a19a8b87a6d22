package safewrite

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// A Ledger is the path of a file with the hash of all that a command has written in its folder. It tells what a user has edited.
type Ledger string

func entryOf(content []byte) []byte { return fmt.Appendf(nil, "%x\n", sha256.Sum256(content)) }

// Exists reports whether the folder has been written in.
func (l Ledger) Exists() bool {
	info, err := os.Stat(string(l))
	return err == nil && info.Size() > 0
}

// Lists reports whether a file is as the command left it.
func (l Ledger) Lists(file *os.File) bool {
	content, _ := io.ReadAll(file)
	entries, _ := os.ReadFile(string(l))
	return bytes.Contains(entries, entryOf(content))
}

// PlaceAll writes files by their paths from the ledger's folder, and leaves its other files alone. It replaces none until the
// rule has passed all and all are on the disk. Commands that write one folder take turns.
func (g Guard) PlaceAll(ledger Ledger, kind Kind, files map[string][]byte) error {
	dir, names := filepath.Dir(string(ledger)), slices.Sorted(maps.Keys(files))
	for _, name := range names { // so that a refusal leaves not even a ledger
		if _, err := g.Check(filepath.Join(dir, name), kind); err != nil {
			return err
		}
	}
	held, err := g.hold(ledger)
	if err != nil {
		return err
	}
	defer held.Close()
	entries, err := io.ReadAll(held)
	if err != nil {
		return err
	}
	known := len(entries)
	var next batch
	defer next.discard()
	for _, name := range names {
		target, err := g.Check(filepath.Join(dir, name), kind)
		if err == nil {
			err = next.add(target, files[name])
		}
		if err != nil {
			return err
		}
		if entry := entryOf(files[name]); !bytes.Contains(entries, entry) {
			entries = append(entries, entry...)
		}
	}
	// The ledger goes first and only grows, so a kill leaves no file that it does not know.
	if _, err := held.Write(entries[known:]); err != nil {
		return err
	}
	return next.swap()
}

// hold opens a ledger, which it makes if need be, and waits for its lock.
func (g Guard) hold(ledger Ledger) (*os.File, error) {
	if _, err := (Guard{Inputs: g.Inputs, Force: true}).Check(string(ledger), Kind{}); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(string(ledger)), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(string(ledger), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
	if err == nil {
		_ = unix.Flock(int(file.Fd()), unix.LOCK_EX) // some clusters' file systems have no locks
	}
	return file, err
}
