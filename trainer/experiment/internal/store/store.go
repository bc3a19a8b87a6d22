// Package store keeps runs under names that follow from their configs, so that tables share the runs they have in
// common.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"mathtree/internal/safewrite"
	"mathtree/trainer/internal/rundir"
)

const (
	format    = 1
	labelFile = "store.json"
)

// A Store is a folder of run folders.
type Store struct{ Dir string }

// Open writes nothing, and accepts a folder that does not exist yet.
func Open(dir string) (Store, error) {
	var label struct{ Format int }
	err := rundir.ReadVersioned(filepath.Join(dir, labelFile), format, &label)
	if errors.Is(err, rundir.ErrDamaged) {
		err = fmt.Errorf("%w; move that file away, and the runs beside it are found again", err)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Store{}, fmt.Errorf("cannot use the store: %w", err)
	}
	return Store{dir}, nil
}

// Create makes the folder if need be.
func (s Store) Create(guard safewrite.Guard) error {
	label := safewrite.Kind{Noun: "the label of a store", Recognises: func(*os.File) bool { return true }} // Open has read it
	return guard.Write(label, safewrite.Files{labelFile: fmt.Appendf(nil, "{\"format\": %d}\n", format)}.In(s.Dir))
}
