package dataset

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// IsSet reports whether what stands in the place of a file is the name of a set. A file of that name comes first.
func IsSet(name string) bool {
	if _, published := findSet(name); !published && name != "synthetic" {
		return false
	}
	info, err := os.Stat(name)
	return err != nil || info.IsDir()
}

// TrainList lists the files and sets of Train.
func (c Config) TrainList() []string {
	return strings.FieldsFunc(c.Train, func(r rune) bool { return r == '\n' })
}

// Sets lists the published sets that Load reads.
func (c Config) Sets() (names []string) {
	for _, name := range append(c.TrainList(), c.Valid, c.Test) {
		if IsSet(name) {
			names = append(names, name)
		}
	}
	if c.Train == "" {
		names = append(names, c.Name)
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "synthetic" })
}

// Credits says who made each of the Sets, and on what terms. The receipts list no files.
func (c Config) Credits() (receipts []Receipt) {
	for _, name := range c.Sets() {
		if set, found := findSet(name); found {
			receipts = append(receipts, set.receipt())
		}
	}
	return receipts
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
