package output

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Ledger is the path of a file with the hash of all that a command has written in its folder. It tells what a user has edited.
type Ledger string

func entryOf(content []byte) []byte { return fmt.Appendf(nil, "%x\n", sha256.Sum256(content)) }

// Exists reports whether the folder has been written in.
func (l Ledger) Exists() bool {
	_, err := os.Stat(string(l))
	return err == nil
}

// Lists reports whether a file is as the command left it.
func (l Ledger) Lists(file *os.File) bool {
	content, _ := io.ReadAll(file)
	entries, _ := os.ReadFile(string(l))
	return bytes.Contains(entries, entryOf(content))
}

// PlaceAll writes files by their paths from the ledger's folder. It writes none until the rule has passed all.
func (g Guard) PlaceAll(ledger Ledger, kind Kind, files map[string][]byte) error {
	dir, names := filepath.Dir(string(ledger)), slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := g.Check(filepath.Join(dir, name), kind); err != nil {
			return err
		}
	}
	if err := g.enter(string(ledger), files); err != nil {
		return err
	}
	for _, name := range names {
		if err := g.Place(filepath.Join(dir, name), kind, files[name]); err != nil {
			return err
		}
	}
	return nil
}

// enter adds files to a ledger before they are written, with those that they replace. It only ever adds, so neither a
// kill nor another command at the same time leaves a file that it does not know.
func (g Guard) enter(path string, files map[string][]byte) error {
	if _, err := (Guard{Inputs: g.Inputs, Force: true}).Check(path, Kind{}); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	ledger, _ := os.ReadFile(path)
	known := len(ledger)
	for name, content := range files {
		old, _ := os.ReadFile(filepath.Join(dir, name))
		for _, entry := range [][]byte{entryOf(old), entryOf(content)} {
			if !bytes.Contains(ledger, entry) {
				ledger = append(ledger, entry...)
			}
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return Append(path, ledger[known:])
}
