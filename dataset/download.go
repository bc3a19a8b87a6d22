package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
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

// Download fetches the files of a published set that are not yet where Load looks, and checks all against their
// hashes. It replaces no file. The function progress may be nil. When ctx ends it returns the context's cause.
func Download(ctx context.Context, name string, progress func(hub.Transfer)) (Receipt, error) {
	set, found := findSet(name)
	if !found {
		return Receipt{}, fmt.Errorf("there is no data set %q to download; name one of %s",
			name, strings.Join(Published(), ", "))
	}
	return set.download(ctx, progress)
}

func (s publishedSet) receipt() Receipt {
	return Receipt{Name: s.name, Credit: s.credit, Terms: s.terms}
}

// address is where to download the file. $MATHTREE_MIRROR replaces the host.
func (f setFile) address() string {
	host := cmp.Or(os.Getenv("MATHTREE_MIRROR"), "https://raw.githubusercontent.com")
	return strings.TrimSuffix(host, "/") + "/" + f.source + "/" + f.name
}

func (s publishedSet) download(ctx context.Context, progress func(hub.Transfer)) (Receipt, error) {
	root, err := Root()
	if err != nil {
		return Receipt{}, err
	}
	receipt := s.receipt()
	for _, file := range s.files {
		path := s.path(root, file)
		_, err := os.Stat(path)
		absent := errors.Is(err, fs.ErrNotExist)
		if absent {
			job := hub.Job{Name: file.name, Address: file.address(), Path: path, Hash: file.hash, Progress: progress}
			if err := job.Run(ctx); err != nil {
				return Receipt{}, cmp.Or(context.Cause(ctx),
					fmt.Errorf("cannot download %s: %w\n%s", file.name, err, s.byHand(root)))
			}
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return Receipt{}, err
		}
		if err := hub.Verify(path, file.hash); err != nil {
			return Receipt{}, fmt.Errorf("%s is not the published file: it %w; remove it and try again", path, err)
		}
		receipt.Files = append(receipt.Files, FileReceipt{path, hashOf(content), true, absent})
	}
	return receipt, nil
}

// byHand says which file to put where, for a machine with no network.
func (s publishedSet) byHand(root string) string {
	advice := "Fetch these on another machine, or set MATHTREE_DATA to a folder that has them, or MATHTREE_MIRROR:"
	for _, file := range s.absent(root) {
		advice += fmt.Sprintf("\n  put %s\n   at %s", file.address(), s.path(root, file))
	}
	return advice
}
