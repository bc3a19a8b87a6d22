package rundir

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"mathtree/dataset"
	"mathtree/internal/safewrite"
)

// Guard protects the files of every run and of the published sets, and a command's inputs. A run's folder or an
// exported one, or a file of either, stands for all its own files.
func Guard(force bool, inputs ...string) safewrite.Guard {
	files := dataset.PublishedFiles()
	for _, input := range slices.Compact(slices.Sorted(slices.Values(inputs))) {
		if input != "" {
			linked, _ := filepath.EvalSymlinks(input)
			files = slices.Concat(files, []string{input}, runFiles(input), exportedFiles(input), exportedFiles(linked))
		}
	}
	return safewrite.Guard{Inputs: files, RunOf: owner, Force: force}
}

// owner gives the run that an absolute, clean path belongs to, whether or not it has written that file yet, or else "".
func owner(path string) string {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		name := filepath.Base(path)
		ofRuns := isWrittenByRuns(name) || name == Events || name == Lock || derived.MatchString(name)
		if ofRuns && IsRun(dir) || (ofRuns || slices.Contains(storeNames, name)) && Has(dir, Claim) {
			return dir
		}
	}
	return ""
}

func runFiles(path string) (files []string) {
	dir, _ := filepath.Abs(path)
	dir = cmp.Or(owner(dir), dir)
	if IsRun(dir) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if file := filepath.Join(dir, entry.Name()); owner(file) == dir {
				files = append(files, file)
			}
		}
	}
	return files
}

func exportedFiles(path string) (files []string) {
	dir, named := filepath.Split(CheckpointAt(path))
	for _, name := range []string{Weights, Card, PythonSource, PythonTables, ConfigJSON, ExportLedger} {
		if named == Weights && Has(dir, name) {
			files = append(files, dir+name)
		}
	}
	return files
}
