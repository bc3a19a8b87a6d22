package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset/internal/records"
)

// ErrAbsent means that a file of a published set is not on this machine; Download fetches it.
// It matches fs.ErrNotExist.
var ErrAbsent = fmt.Errorf("%w", fs.ErrNotExist)

// Published lists the names of the sets that Download fetches.
func Published() []string { return setNames() }

// Root is the absolute path of the folder that holds the published sets: $MATHTREE_DATA, or its default.
func Root() (string, error) {
	root, err := dataRoot()
	if err != nil {
		return "", err
	}
	return filepath.Abs(root)
}

// IsPresent reports whether every file of a published set is on this machine.
func IsPresent(name string) bool {
	set, found := FindSet(name)
	directory, err := set.Directory()
	return found && err == nil && !slices.ContainsFunc(set.Files, func(file SetFile) bool {
		_, err := os.Stat(filepath.Join(directory, file.Name))
		return err != nil
	})
}

// PublishedFiles lists the path of every file of the published sets, whether or not it has been downloaded.
func PublishedFiles() (paths []string) {
	for _, name := range Published() {
		set, _ := FindSet(name)
		if directory, err := set.Directory(); err == nil {
			for _, file := range set.Files {
				paths = append(paths, filepath.Join(directory, file.Name))
			}
		}
	}
	return paths
}

// A publishedSet is a set while it is being loaded.
type publishedSet struct {
	Set
	Splits
	directory string
	reading   int
}

func loadPublished(c Config) (*Splits, error) {
	set, found := FindSet(c.Name)
	if !found {
		return nil, fmt.Errorf("unknown data set %q; use %s or synthetic", c.Name, strings.Join(Published(), ", "))
	}
	directory, err := set.Directory()
	if err != nil {
		return nil, err
	}
	s := &publishedSet{set, Splits{Hashes: map[string]string{}}, directory, 1} // so that a set's tokens never change
	switch c.Name {
	case "gsm8k":
		s.reading = c.reading() // it is newer than the first reading, which finds no answer in it
		err = s.loadGSM8K()
	case "math23k":
		err = s.loadMath23K(c)
	case "allarith":
		err = s.loadAllArith(c.Fold)
	case "ape210k":
		err = s.loadApe210K()
	case "svamp":
		err = s.loadTables("mawps-asdiv-a_svamp/", "")
	default: // mawps and asdiv-a
		err = s.loadTables(fmt.Sprintf("cv_%s/fold%d/", c.Name, c.Fold), fmt.Sprintf("fold%d:", c.Fold))
	}
	return &s.Splits, err
}

func (s *publishedSet) loadMath23K(c Config) error {
	problems, err := s.problems("Math_23K.json")
	if err != nil {
		return err
	}
	if c.Split == "shares" {
		s.Train = problems
		return nil
	}
	if c.inFolds() {
		s.Train, s.Test = holdOutFold(problems, c.Fold, c.foldCount())
		return nil
	}
	if problems, s.Valid, err = s.holdOutListed(problems, "valid23k_processed.json"); err != nil {
		return err
	}
	s.Train, s.Test, err = s.holdOutListed(problems, "test23k_processed.json")
	return err
}

// loadAllArith takes only the problems that some fold lists; the file holds others too.
func (s *publishedSet) loadAllArith(testFold int) error {
	problems, err := s.problems("questions.json")
	for fold := 0; err == nil && fold < FoldCount; fold++ {
		var listed []Problem
		problems, listed, err = s.holdOutListed(problems, fmt.Sprintf("fold%d.txt", fold))
		if fold == testFold {
			s.Test = listed
		} else {
			s.Train = append(s.Train, listed...)
		}
	}
	return err
}

func (s *publishedSet) loadApe210K() (err error) {
	if s.Train, err = s.problems("train.ape.json"); err != nil {
		return err
	}
	if s.Valid, err = s.problems("valid.ape.json"); err != nil {
		return err
	}
	s.Test, err = s.problems("test.ape.json")
	return err
}

func (s *publishedSet) loadGSM8K() (err error) {
	if s.Train, err = s.numbered("train.jsonl", "train:"); err == nil {
		s.Test, err = s.numbered("test.jsonl", "")
	}
	return err
}

// loadTables reads a folder of the SVAMP authors, whose dev.csv is what they report on.
func (s *publishedSet) loadTables(folder, testPrefix string) (err error) {
	if s.Train, err = s.numbered(folder+"train.csv", "train:"); err == nil {
		s.Test, err = s.numbered(folder+"dev.csv", testPrefix)
	}
	return err
}

// numbered reads a file whose records have no ids, so that a prefix must tell them from those of the other parts.
func (s *publishedSet) numbered(name, prefix string) ([]Problem, error) {
	problems, err := s.problems(name)
	for i := range problems {
		problems[i].ID = prefix + problems[i].ID
	}
	return problems, err
}

func (s *publishedSet) problems(name string) ([]Problem, error) {
	path, content, err := s.read(name)
	if err != nil {
		return nil, err
	}
	problems, _, err := Config{Reading: s.reading}.decode(path, content)
	for i := range problems {
		problems[i].set = s.Name
	}
	return problems, err
}

// read returns where a file lies and what it holds, and notes its hash.
func (s *publishedSet) read(name string) (path string, content []byte, err error) {
	path = filepath.Join(s.directory, name)
	content, err = os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		file := s.Files[slices.IndexFunc(s.Files, func(f SetFile) bool { return f.Name == name })]
		return "", nil, fmt.Errorf(`%s: %w; run "mathtree data get %s", download it to there from %s, `+
			"or set MATHTREE_DATA to the folder that holds %s",
			path, ErrAbsent, s.Name, file.Address(), filepath.Join(s.Folder, name))
	}
	s.Hashes[name] = hashOf(content)
	return path, content, err
}

// holdOutListed takes out the problems whose ids are in a split file, and keeps their order.
func (s *publishedSet) holdOutListed(problems []Problem, name string) (rest, held []Problem, err error) {
	path, content, err := s.read(name)
	if err != nil {
		return nil, nil, err
	}
	ids, err := listedIDs(path, content)
	if err != nil {
		return nil, nil, err
	}
	listed := make(map[string]bool, len(ids))
	for _, id := range ids {
		listed[id] = true
	}
	for _, p := range problems {
		if listed[p.ID] {
			held = append(held, p)
		} else {
			rest = append(rest, p)
		}
	}
	if len(held) == 0 || len(held) != len(ids) {
		return nil, nil, fmt.Errorf(`%s: its %d ids match %d problems; run "mathtree data get %s" to check the files`,
			path, len(ids), len(held), s.Name)
	}
	return rest, held, nil
}

// listedIDs reads a text file of ids, or the ids of a JSON file's records.
func listedIDs(path string, content []byte) (ids []string, _ error) {
	if filepath.Ext(path) == ".txt" {
		return strings.Fields(string(content)), nil
	}
	file, fault := records.Read(content, "", func([]string) records.Fit { return records.NoFit })
	if fault != nil {
		return nil, fault.In(path)
	}
	for record := range file.Records {
		id, _ := record.Text("id") // a bad one then matches no problem
		ids = append(ids, id)
	}
	return ids, nil
}
