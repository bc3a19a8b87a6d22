// Package safewrite has the one rule for the files that commands write. None goes over an input or into a run's own
// files. Unless forced, none replaces anything but an empty file or one that the same command could have written.
package safewrite

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/rundir"
)

// A Guard applies the rule for one command. Its refusals match [settings.ErrWrong].
type Guard struct {
	Inputs []string // a run folder or an exported one stands for all its own files; the published sets always count
	Hashes []string // the SHA-256 of inputs whose paths may be from another working directory
	Force  bool
}

// A Kind is what one command writes.
type Kind struct {
	Noun       string
	Recognises func(*os.File) bool
}

// Starting is a kind of file that is known by its first bytes.
func Starting(noun, start string) Kind {
	return Kind{noun, func(file *os.File) bool {
		found := make([]byte, len(start))
		_, err := file.ReadAt(found, 0)
		return err == nil && string(found) == start
	}}
}

// Check refuses a path that must not be written. Otherwise it gives the file behind any symbolic links, which need
// not exist, nor its folder.
func (g Guard) Check(path string, kind Kind) (target string, _ error) {
	links, err := follow(path)
	if err != nil {
		return "", err
	}
	target = links[len(links)-1]
	if err := g.protect(path, links); err != nil {
		return "", err
	}
	switch info, err := os.Stat(path); {
	case strings.HasSuffix(path, "/") || err == nil && info.IsDir():
		return "", settings.Wrongf("%s is a folder; name a file", path)
	case errors.Is(err, fs.ErrNotExist):
		return target, nil
	case err != nil:
		return "", err
	case info.Size() == 0 || isStream(target):
		return target, nil
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) { // another command is replacing it
		return target, nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	if sum := sha256.New(); g.Force {
		if _, err := io.Copy(sum, file); err == nil && slices.Contains(g.Hashes, hex.EncodeToString(sum.Sum(nil))) {
			return "", settings.Wrongf("%s holds data that the model was trained or tested on; write elsewhere", path)
		}
	} else if !kind.Recognises(file) {
		return "", settings.Wrongf("%s exists, and is not %s; write elsewhere, move it away, or replace it with --force",
			path, kind.Noun)
	}
	return target, nil
}

// CheckFolder refuses a folder for outputs that would take the place of a run's file, or lie in its tb/.
func CheckFolder(path string) error {
	links, err := follow(path)
	if err != nil {
		return err
	}
	return Guard{}.protect(path, links)
}

// protect is the part of the rule that nothing overrides.
func (g Guard) protect(path string, links []string) error {
	info, _ := os.Stat(path)
	if info != nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // a terminal may be both an input and an output
	}
	for _, link := range links {
		if run := rundir.Owner(link); run != "" {
			return settings.Wrongf("%s belongs to a run, the one in %s; write elsewhere", path, run)
		}
	}
	for _, input := range slices.Concat(g.files(), dataset.PublishedFiles()) {
		other, _ := os.Stat(input) // which tells hard links too
		if way, err := follow(input); os.SameFile(info, other) || err == nil && slices.Contains(links, way[len(way)-1]) {
			return settings.Wrongf("writing %s would overwrite the input %s; write elsewhere", path, input)
		}
	}
	return nil
}

func (g Guard) files() (files []string) {
	for _, input := range slices.Compact(slices.Sorted(slices.Values(g.Inputs))) {
		if input != "" {
			linked, _ := filepath.EvalSymlinks(input)
			files = slices.Concat(files, []string{input}, rundir.Files(input), exportedFiles(input), exportedFiles(linked))
		}
	}
	return files
}

// The files of an exported folder, beside [folder.Weights].
const (
	Card         = "README.md"
	PythonSource = "model.py"
	PythonTables = "tables.json"
	ConfigJSON   = "config.json"
	ExportLedger = ".exported"
)

// exportedFiles lists an exported folder's own files. The path is that of the folder, or of its weights.
func exportedFiles(path string) (files []string) {
	dir, name := filepath.Split(rundir.CheckpointAt(path))
	if name != rundir.Weights {
		return nil
	}
	for _, name := range []string{rundir.Weights, Card, PythonSource, PythonTables, ConfigJSON, ExportLedger} {
		if _, err := os.Stat(dir + name); err == nil {
			files = append(files, dir+name)
		}
	}
	return files
}

// follow lists the places that a path leads through, as absolute paths: itself, and where each symbolic link points.
func follow(path string) (links []string, _ error) {
	const most = 40 // as in Linux
	dir, err := os.Getwd()
	if err != nil && !filepath.IsAbs(path) {
		return nil, err
	}
	for next := path; len(links) < most; {
		if !filepath.IsAbs(next) {
			next = dir + "/" + next
		}
		next = realPlace(next)
		links = append(links, next)
		to, err := os.Readlink(next)
		if err != nil || isDescriptor(next) {
			return links, nil
		}
		dir, next = filepath.Dir(next), to
	}
	return nil, fmt.Errorf("%s is a loop of symbolic links", path)
}

// realPlace resolves the links among a path's folders, as far as those exist. Cleaning the path first would take ".."
// out of a link's folder and not its target's.
func realPlace(path string) string {
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if dir == "" {
		return "/"
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		resolved = realPlace(dir)
	}
	return filepath.Join(resolved, name)
}
