// Package hub finds a pretrained model's files, by a Hugging Face name or in a local folder. It shares its cache
// with Hugging Face's own programs.
package hub

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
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

// isFolder reports whether a name means a local folder, which goes before a model of that name on Hugging Face.
func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func findLocal(folder string) (Model, error) {
	files, err := usableFiles(folder)
	if err != nil {
		return Model{}, fmt.Errorf("the model in %s %w", folder, err)
	}
	whole := sha256.New()
	for _, file := range files {
		part := sha256.New()
		if err := copyFile(part, filepath.Join(folder, file)); err != nil {
			return Model{}, err
		}
		fmt.Fprintf(whole, "%x  %s\n", part.Sum(nil), file)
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
	if err := verifySnapshot(model.Folder); err != nil {
		return model, r.absent(err.Error())
	}
	_, err = usableFiles(model.Folder)
	if lack, lacking := errors.AsType[lackError](err); lacking {
		return Model{}, r.absent(fmt.Sprintf("%s has no %s", model.Folder, lack.file))
	}
	if err != nil {
		return Model{}, fmt.Errorf("the model %s %w", r.name, err)
	}
	return model, nil
}

func (r repository) absent(why string) error {
	return fmt.Errorf("the model %s %w: %s; run %s on a machine with a network", r.name, ErrAbsent, why, r.command())
}

func (r repository) command() string { return `"mathtree data get --model ` + r.name + `"` }

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
