package dataset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"mathtree/internal/textfile"
)

// Splits is a data set cut into its parts.
type Splits struct {
	Train, Valid, Test []Problem
	// Hashes holds the SHA-256 of each file read: a published file under its name, and the user's own under its key,
	// such as "data.train". The synthetic corpus has no file, so its content is hashed under "synthetic".
	Hashes map[string]string
	// Sources says how each of the user's own files was read.
	Sources []Source
	// Copies counts the problems that left the training part, since data.valid or data.test has their words and numbers.
	Copies int
	// Changed says, for the parts of a stored run, that the same files now give other examples than it had.
	Changed bool

	members string // see Cut
}

// Load reads the data that c chooses, and never uses the network. Published sets lie under $MATHTREE_DATA, which
// defaults to mathtree/data in the user's cache folder; if a file of one is not there, the error matches ErrAbsent.
// Wherever it cuts parts itself, problems of one [Problem.Wording] stay together.
// A split into folds has no validation part unless c gives it a file or a holdout.
func Load(c Config) (*Splits, error) {
	s, err := loadUncut(c)
	if err != nil {
		return nil, err
	}
	for _, source := range s.Sources {
		if source.Doubt != nil {
			return nil, source.Doubt
		}
	}
	if err := s.deal(c, "", false); err != nil {
		return nil, err
	}
	return s, nil
}

// loadUncut leaves in the training part all that is yet to be cut.
func loadUncut(c Config) (s *Splits, err error) {
	switch err = c.Validate(); {
	case err != nil:
	case c.Train != "":
		s, err = loadOwn(c)
	case c.Name == "synthetic":
		s, err = loadSynthetic(c)
	default:
		s, err = loadPublished(c)
	}
	if err == nil && c.Valid != "" {
		s.Valid, err = s.readOwn("valid", "data.valid", c.Valid, c)
	}
	if err == nil && c.Test != "" {
		s.Test, err = s.readOwn("test", "data.test", c.Test, c)
	}
	return s, err
}

func loadOwn(c Config) (*Splits, error) {
	s := &Splits{Hashes: map[string]string{}}
	var hashes []string
	for i, path := range c.TrainList() {
		key := "data.train"
		if path != c.Train {
			key = fmt.Sprintf("data.train[%d]", i+1)
		}
		problems, err := s.readOwn("train", key, path, c)
		if err != nil {
			return nil, err
		}
		for j := 0; path != c.Train && j < len(problems); j++ {
			problems[j].ID = fmt.Sprint(i+1, ":", problems[j].ID)
		}
		s.Train, hashes = append(s.Train, problems...), append(hashes, s.Hashes[key])
	}
	if len(hashes) > 1 {
		s.Hashes["data.train"] = hashOf(fmt.Append(nil, hashes))
	}
	if len(s.Sources) > 0 && !slices.ContainsFunc(s.Sources, func(source Source) bool { return source.Require(c.Fields) == nil }) {
		return nil, s.Sources[0].Require(c.Fields)
	}
	return s, nil
}

// readOwn reads a file, or a set's part, and notes its hash under the key.
func (s *Splits) readOwn(part, key, path string, c Config) (problems []Problem, err error) {
	var content []byte
	if IsSet(path) {
		problems, s.Hashes[key], err = c.partOfSet(path, part)
	} else if content, err = textfile.ReadFile(path); err == nil {
		s.Hashes[key] = hashOf(content)
	} else if !errors.Is(err, textfile.ErrTooLarge) {
		err = fmt.Errorf("%w; give a file's path from the working directory", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	for other, hash := range s.Hashes {
		switch {
		case other == key || hash != s.Hashes[key] || !strings.HasPrefix(other, "data.train"):
		case part == "train":
			return nil, fmt.Errorf("%s: %s has the same content as %s; list it once", key, path, other)
		default:
			return nil, fmt.Errorf("%s: %s has the same content as %s, so its score would mean nothing; "+
				"give another file, or remove %[1]s to have the part cut from data.train", key, path, other)
		}
	}
	if problems != nil {
		return problems, nil
	}
	problems, source, err := c.decode(path, content)
	s.Sources = append(s.Sources, source)
	return problems, err
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// IsSet reports whether what stands in the place of a file is the name of a set. A file of that name comes first.
func IsSet(name string) bool {
	if _, published := findSet(name); !published && name != "synthetic" {
		return false
	}
	info, err := os.Stat(name)
	return err != nil || info.IsDir()
}

// partOfSet is the "train", "valid" or "test" part of a set's standard split. A set that is published in folds gives
// all of its problems for the first and the last.
func (c Config) partOfSet(name, part string) (problems []Problem, hash string, _ error) {
	set, hashes := Config{Name: name, Split: "standard", Reading: c.Reading}, map[string]string{}
	if set.inFolds() && part == "train" {
		part = "test"
	}
	for set.Fold = range max(set.FoldCount(), 1) {
		s, err := Load(set)
		if err != nil {
			return nil, "", err
		}
		problems = append(problems, map[string][]Problem{"train": s.Train, "valid": s.Valid, "test": s.Test}[part]...)
		maps.Copy(hashes, s.Hashes)
	}
	if len(problems) == 0 {
		return nil, "", fmt.Errorf("%s has no validation part; remove the key, and cut one with data.holdout", name)
	}
	return problems, hashOf(fmt.Append(nil, part, hashes)), nil
}
