package dataset

// This file says where the published data sets come from, and where they lie on this machine.
// We may not ship them, so users fetch them.

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/hub"
)

// FoldCount is how many folds a set has that is published in folds.
const FoldCount = 5

// A Set is a published data set.
type Set struct {
	Name          string
	Folder        string // under the data root
	OnlyFolds     bool   // it is published in folds, with no other split
	Credit, Terms string
	Files         []SetFile
}

// A SetFile is one file of a set.
type SetFile struct {
	source string
	Name   string // the path below both the source and the set's folder
	Hash   string // its SHA-256, or else the shorter id that git gives its blob
}

// Verify says how the content's hash differs from that of the published file.
func (f SetFile) Verify(content []byte) error {
	return hub.Verify(bytes.NewReader(content), int64(len(content)), f.Hash)
}

// FindSet looks a set up by its name.
func FindSet(name string) (_ Set, found bool) {
	at := slices.IndexFunc(Sets, func(s Set) bool { return s.Name == name })
	if at < 0 {
		return Set{}, false
	}
	return Sets[at], true
}

// setNames lists the names of the sets.
func setNames() []string {
	var names []string
	for _, s := range Sets {
		names = append(names, s.Name)
	}
	return names
}

// Address is where to download the file. $MATHTREE_MIRROR replaces the host.
func (f SetFile) Address() string {
	host := cmp.Or(os.Getenv("MATHTREE_MIRROR"), "https://raw.githubusercontent.com")
	return strings.TrimSuffix(host, "/") + "/" + f.source + "/" + f.Name
}

// dataRoot is $MATHTREE_DATA, which defaults to mathtree/data in the user's cache folder.
func dataRoot() (string, error) {
	if root := os.Getenv("MATHTREE_DATA"); root != "" {
		return root, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for data sets: %w; set MATHTREE_DATA", err)
	}
	return filepath.Join(cache, "mathtree", "data"), nil
}

// Directory is the set's folder under [DataRoot].
func (s Set) Directory() (string, error) {
	root, err := dataRoot()
	return filepath.Join(root, s.Folder), err
}
