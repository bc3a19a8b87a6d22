package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"mathtree/dataset"
	"mathtree/internal/hub"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// A Namer names runs. It reads each file and model once, however many configs mention it.
type Namer struct{ hashes, revisions memo[string, string] }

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
			if hash, err = n.hashes.get(rundir.CheckpointAt(path), hashOf); err != nil {
				return "", fmt.Errorf("%s: %w; give a file's path from the working directory", key, err)
			}
		}
		lines = append(lines, key+" holds "+hash)
	}
	switch revision, err := n.revisions.get(NeededModel(c), revisionOf); {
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

// NeededModel names the pretrained model whose files a new run reads. It is empty for a run that has no such model, or
// gets it from the checkpoint that it starts from.
func NeededModel(c config.Config) string {
	if !c.Encoder.IsPretrained() {
		return ""
	}
	name := c.Encoder.Pretrained.Model
	if c.Train.InitFrom != "" {
		if parent, err := checkpoint.Open(rundir.CheckpointAt(c.Train.InitFrom)); err == nil {
			defer parent.Close()
			if theirs := parent.Members[0].Config.Encoder; theirs.IsPretrained() && theirs.Pretrained.Model == name {
				return ""
			}
		}
	}
	return name
}

// revisionOf is empty for no model, and for one that is yet to be downloaded.
func revisionOf(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	model, err := hub.Find(name)
	if errors.Is(err, hub.ErrAbsent) {
		err = nil
	}
	return model.Revision, err
}

func hashOf(path string) (string, error) {
	file, err := os.Open(path) // word vectors may take gigabytes
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return fmt.Sprintf("%x", digest.Sum(nil)), err
}

// A memo has a slow function's results. The zero one is ready for use.
type memo[K comparable, V any] map[K]func() (V, error)

func (m *memo[K, V]) get(key K, compute func(K) (V, error)) (V, error) {
	if *m == nil {
		*m = memo[K, V]{}
	}
	if (*m)[key] == nil {
		(*m)[key] = sync.OnceValues(func() (V, error) { return compute(key) })
	}
	return (*m)[key]()
}
