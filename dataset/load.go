package dataset

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"mathtree/dataset/text"
)

// Splits is a data set cut into its parts.
type Splits struct {
	Train, Valid, Test []Problem
	// Hashes holds the SHA-256 of each file read: a published file under its name, and the user's own under its key,
	// such as "data.train". The synthetic corpus has no file, so its content is hashed under "synthetic".
	Hashes map[string]string
	// Sources says how each of the user's own files was read.
	Sources []Source
}

// Load reads the data that c chooses, and never uses the network. Published sets lie under $MATHTREE_DATA, which
// defaults to mathtree/data in the user's cache folder; if a file of one is not there, the error matches ErrAbsent.
// A split into folds has no validation part unless c gives it a file or a holdout.
func Load(c Config) (*Splits, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	s, err := loadMain(c)
	if err == nil && c.Valid != "" {
		s.Valid, err = s.readOwn("data.valid", c.Valid, c)
	}
	if err == nil && c.Test != "" {
		s.Test, err = s.readOwn("data.test", c.Test, c)
	}
	if err != nil {
		return nil, err
	}
	if c.HoldsOut() {
		train, valid := holdOutShare(shuffledPlaces(len(s.Train), c.SplitSeed), c.Holdout, len(s.Train))
		if len(train) == 0 {
			return nil, fmt.Errorf("data.holdout leaves none of the %d problems to train on; lower it", len(s.Train))
		}
		s.Train, s.Valid = pick(s.Train, train), pick(s.Train, valid)
	}
	if c.TrainLimit > 0 && c.TrainLimit < len(s.Train) {
		s.Train = pick(s.Train, shuffledPlaces(len(s.Train), c.SplitSeed)[:c.TrainLimit])
	}
	return s, nil
}

func loadMain(c Config) (*Splits, error) {
	switch {
	case c.Train != "":
		return loadOwn(c)
	case c.Name == "synthetic":
		return loadSynthetic(c)
	default:
		return loadPublished(c)
	}
}

func loadOwn(c Config) (*Splits, error) {
	s := &Splits{Hashes: map[string]string{}}
	problems, err := s.readOwn("data.train", c.Train, c)
	if err != nil {
		return nil, err
	}
	if err := s.Sources[0].Require(c.Fields); err != nil {
		return nil, err
	}
	if err := s.deal(problems, c); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Train, err)
	}
	return s, nil
}

func (s *Splits) readOwn(key, path string, c Config) ([]Problem, error) {
	content, err := text.ReadFile(path)
	if errors.Is(err, text.ErrTooLarge) {
		return nil, fmt.Errorf("%s: %w", key, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; give a file's path from the working directory", key, err)
	}
	if s.Hashes[key] = hashOf(content); key != "data.train" && s.Hashes[key] == s.Hashes["data.train"] {
		return nil, fmt.Errorf("%s: %s has the same content as data.train, so its score would mean nothing; "+
			"give another file, or remove %[1]s to have the part cut from data.train", key, path)
	}
	problems, source, err := c.decode(path, content)
	s.Sources = append(s.Sources, source)
	return problems, err
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
