// Package hub downloads files whole and verified, and finds a pretrained model's, by a Hugging Face name or in a local
// folder. It shares its cache with Hugging Face's own programs.
package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Model is a folder with config.json, model.safetensors and a tokenizer's files.
type Model struct {
	Folder   string
	Revision string // the commit; for a local folder, "sha256:" and a hash of its files
}

// ErrAbsent matches an error of Find that a download would mend.
var ErrAbsent = errors.New("is not downloaded")

// Find never uses the network, and holds a cached model's files to their hashes. A name is a folder, or else "org/name"
// or "name", with "@revision" for any but main.
func Find(name string) (Model, error) {
	if isFolder(name) {
		return findLocal(name)
	}
	repo, err := parseName(name)
	if err != nil {
		return Model{}, err
	}
	return repo.find()
}

// Download is [Find], but it fetches the files that are absent or damaged. A cached model stays at its commit, and
// needs no network if it is whole. The function progress may be nil. When ctx ends it returns the context's cause.
func Download(ctx context.Context, name string, progress func(Transfer)) (Model, error) {
	model, err := Find(name)
	if !errors.Is(err, ErrAbsent) {
		return model, err
	}
	for _, variable := range []string{"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"} {
		if isOn(variable) {
			return Model{}, fmt.Errorf("%s forbids downloads, and %w", variable, err)
		}
	}
	from, err := newRemote(name, model.Revision, progress)
	if err == nil {
		err = from.fetchModel(ctx)
	}
	if ctx.Err() != nil {
		return Model{}, context.Cause(ctx)
	} else if err != nil {
		return Model{}, fmt.Errorf("cannot download the model %s: %w", name, err)
	}
	return from.find()
}

// isFolder reports whether a name means a local folder, which goes before a model of that name on Hugging Face.
func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func findLocal(folder string) (Model, error) {
	files, err := filesIn(folder)
	if err != nil {
		return Model{}, fmt.Errorf("the model in %s %w", folder, err)
	}
	whole := sha256.New()
	for _, file := range files {
		part, err := sum(sha256.New(), filepath.Join(folder, file))
		if err != nil {
			return Model{}, err
		}
		fmt.Fprintf(whole, "%s  %s\n", part, file)
	}
	return Model{folder, fmt.Sprintf("sha256:%x", whole.Sum(nil))}, nil
}

// find gives a damaged model beside its error, so that it can be mended at the same commit.
func (r repository) find() (Model, error) {
	commit, err := r.cachedCommit()
	if errors.Is(err, fs.ErrNotExist) {
		return Model{}, r.absent("it is no folder, and is not in " + filepath.Dir(r.folder))
	}
	if err != nil {
		return Model{}, err
	}
	model := Model{r.snapshot(commit), commit}
	files, lack := filesIn(model.Folder)
	for _, file := range files {
		path := filepath.Join(model.Folder, file)
		if blob, _ := os.Readlink(path); hashPattern.MatchString(filepath.Base(blob)) { // a copied cache has no hashes
			if err := Verify(path, filepath.Base(blob)); err != nil {
				return model, r.absent(fmt.Sprintf("%s is damaged (it %v)", path, err))
			}
		}
	}
	if lack != nil {
		return Model{}, r.absent(model.Folder + " lacks some of its files")
	}
	return model, nil
}

func (r repository) absent(why string) error {
	return fmt.Errorf("the model %s %w: %s; run %s on a machine with a network", r.name, ErrAbsent, why, r.command())
}

func (r repository) command() string { return `"mathtree data get --model ` + r.name + `"` }
