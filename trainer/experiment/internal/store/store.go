// Package store keeps runs under names that follow from their configs, so that tables share the runs they have in
// common.
package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/internal/safewrite"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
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
	err := ReadVersioned(filepath.Join(dir, labelFile), format, &label)
	if errors.Is(err, ErrDamaged) {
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

// ErrDamaged is for a file that [ReadVersioned] cannot decode.
var ErrDamaged = errors.New("damaged, or not mathtree's")

// ReadVersioned decodes a JSON file, unless its "format" is absent or newer than the one given.
func ReadVersioned(path string, newest int, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var head struct{ Format int }
	switch err = json.Unmarshal(content, &head); {
	case err != nil:
	case head.Format > newest:
		return fmt.Errorf("%s has format %d, and this build reads up to %d; upgrade mathtree",
			path, head.Format, newest)
	case head.Format < 1:
		err = errors.New("it names no format")
	default:
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
	}
	return nil
}

// A Namer names runs. It reads each file once, however many configs mention it.
type Namer struct{ hashes, revisions map[string]string }

// Name is the same for two configs just when they learn the same thing from the same files. It hashes only the keys
// that differ from the defaults, so it outlasts a build that adds keys.
func (n *Namer) Name(c config.Config) (string, error) {
	defaults, err := config.Load("", nil)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, d := range differences(defaults, c) {
		lines = append(lines, d.Key+" = "+d.New)
	}
	for key, path := range c.Inputs() {
		hash := path
		if !strings.HasPrefix(key, "data.") || !dataset.IsSet(path) {
			if hash, err = n.hash(rundir.CheckpointAt(path)); err != nil {
				return "", fmt.Errorf("%s: %w; give a file's path from the working directory", key, err)
			}
		}
		lines = append(lines, key+" holds "+hash)
	}
	switch revision, err := n.revision(NeededModel(c)); {
	case err != nil:
		return "", fmt.Errorf("encoder.pretrained.model: %w", err)
	case strings.HasPrefix(revision, "sha256:"): // not a commit, or a download would rename the run
		lines = append(lines, "encoder.pretrained.model holds "+revision)
	}
	slices.Sort(lines)
	digest := sha256.Sum256([]byte(strings.Join(lines, "\n")))

	name := c.Decoder.Name
	if c.Data.Train == "" {
		name += "-" + c.Data.Name
	}
	if c.Data.FoldCount() > 0 {
		name += fmt.Sprint("-fold", c.Data.Fold)
	}
	return fmt.Sprintf("%s-seed%d-%x", name, c.Train.Seed, digest[:6]), nil
}

// differences leaves out where a run trains and where its data lies.
func differences(before, after config.Config) []settings.Difference {
	return slices.DeleteFunc(settings.Diff(before, after), func(d settings.Difference) bool {
		return slices.Contains(config.MachineKeys, d.Key) || slices.Contains(config.PathKeys, d.Key)
	})
}

func (n *Namer) hash(path string) (string, error) {
	if hash, known := n.hashes[path]; known {
		return hash, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return "", err
	}
	if n.hashes == nil {
		n.hashes = map[string]string{}
	}
	n.hashes[path] = fmt.Sprintf("%x", digest.Sum(nil))
	return n.hashes[path], nil
}
