package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mathtree/internal/hub"
)

// A Receipt says what lies on disk for a published set, who made it, and on what terms.
type Receipt struct {
	Name   string        `json:"name"`
	Credit string        `json:"credit"`
	Terms  string        `json:"terms"`
	Files  []FileReceipt `json:"files"`
}

// A FileReceipt is one file of a Receipt.
type FileReceipt struct {
	Path       string `json:"path"`
	SHA256     string `json:"sha256"`
	Verified   bool   `json:"verified"`   // always true: any other file is an error
	Downloaded bool   `json:"downloaded"` // false if it was there already
}

// String is the receipt as lines of text, for showing to whoever asked for the set.
func (r Receipt) String() string {
	var out strings.Builder
	for _, file := range r.Files {
		origin := "already there"
		if file.Downloaded {
			origin = "downloaded"
		}
		fmt.Fprintf(&out, "%s: %s, hash verified\n", file.Path, origin)
	}
	fmt.Fprintf(&out, "Credit for %s: %s.\nTerms: %s.", r.Name, r.Credit, r.Terms)
	return out.String()
}

var patience = hub.UsualRetries

// Download fetches the files of a published set that are not yet where Load looks, and checks all against their
// hashes. It replaces no file. The function progress may be nil. When ctx ends it returns the context's cause.
func Download(ctx context.Context, name string, progress func(hub.Transfer)) (Receipt, error) {
	set, found := FindSet(name)
	if !found {
		return Receipt{}, fmt.Errorf("there is no data set %q to download; name one of %s",
			name, strings.Join(Published(), ", "))
	}
	return downloadSet(ctx, set, progress)
}

func downloadSet(ctx context.Context, set Set, progress func(hub.Transfer)) (Receipt, error) {
	directory, err := set.Directory()
	if err != nil {
		return Receipt{}, err
	}
	receipt := Receipt{Name: set.Name, Credit: set.Credit, Terms: set.Terms}
	for _, file := range set.Files {
		got := FileReceipt{Path: filepath.Join(directory, file.Name), Verified: true}
		content, err := os.ReadFile(got.Path)
		got.Downloaded = errors.Is(err, fs.ErrNotExist)
		switch {
		case got.Downloaded:
			if content, err = fetch(ctx, file, got.Path, progress); err != nil && ctx.Err() == nil {
				err = fmt.Errorf("cannot download %s: %w\n%s", file.Name, err, byHand(set, directory))
			}
		case err == nil:
			if err = file.Verify(content); err != nil {
				err = fmt.Errorf("%s is not the published file: it %w; remove it and try again", got.Path, err)
			}
		}
		if err != nil {
			return Receipt{}, err
		}
		got.SHA256 = hashOf(content)
		receipt.Files = append(receipt.Files, got)
	}
	return receipt, nil
}

func fetch(ctx context.Context, file SetFile, path string, progress func(hub.Transfer)) ([]byte, error) {
	job := hub.Job{Name: file.Name, Address: file.Address(), Path: path, Hash: file.Hash, Progress: progress}
	if err := job.Run(ctx, patience); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// byHand says which file to put where, for a machine with no network.
func byHand(set Set, directory string) string {
	advice := "Fetch these on another machine, or set MATHTREE_DATA to a folder that has them, or MATHTREE_MIRROR:"
	for _, file := range set.Files {
		path := filepath.Join(directory, file.Name)
		if _, err := os.Stat(path); err != nil {
			advice += fmt.Sprintf("\n  put %s\n   at %s", file.Address(), path)
		}
	}
	return advice
}
