package rundir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// The files of a run.
const (
	Meta        = "meta.json"
	Config      = "config.toml"
	Log         = "log.jsonl"
	Metrics     = "metrics.jsonl"
	Events      = "tb"
	Last        = "last.pt"
	Best        = "best.pt"
	Predictions = "predictions.jsonl"
	Result      = "result.json"
	Lock        = ".lock"
)

// The files that a table's store adds to those of a run.
const (
	Recipe           = "recipe.toml"
	Output           = "output.txt"
	Failure          = "failure.txt"
	ValidPredictions = "valid-predictions.jsonl"
	Claim            = ".claim"
	Trusted          = ".trusted"
)

var (
	names      = []string{Meta, Config, Log, Metrics, Last, Best, Predictions, Result}
	storeNames = []string{Recipe, Output, Failure, ValidPredictions, Claim, Trusted}
	shelved    = regexp.MustCompile(`^(best-\d+-epochs\.pt|predictions-\d+-epochs\.jsonl|result-\d+-epochs\.json)$`)
	// A derived name is that of a damaged file that was set aside, or of a seal.
	derived = regexp.MustCompile(`\.damaged(-\d+)?$|^\..*\.sha256$`)
)

// Owner gives the run that a path belongs to, whether or not it has written that file yet, or else "". The path must
// be absolute and clean.
func Owner(path string) string {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		name := filepath.Base(path)
		ofRuns := slices.Contains(names, name) || name == Events || name == Lock ||
			shelved.MatchString(name) || derived.MatchString(name)
		if ofRuns && IsRun(dir) || (ofRuns || slices.Contains(storeNames, name)) && isStored(dir) {
			return dir
		}
	}
	return ""
}

// IsRun reports whether a run has started in a folder. Where meta.json is damaged, the events or the log tell.
func IsRun(dir string) bool {
	if events, _ := fs.Glob(os.DirFS(dir), Events+"/events.*.mathtree"); formatOf(dir) > 0 || len(events) > 0 {
		return true
	}
	log, err := os.Open(filepath.Join(dir, Log))
	if err != nil {
		return false
	}
	defer log.Close()
	start, _ := io.ReadAll(io.LimitReader(log, 1<<16))
	return bytes.Contains(start, []byte(`"libtorch":`)) && bytes.Contains(start, []byte(`"message":"device chosen"`))
}

// formatOf is 0 unless the folder's meta.json is a run's, and whole. Other programs have files of that name too.
func formatOf(dir string) int {
	var meta struct {
		Format int
		Data   json.RawMessage `json:"data_sha256"`
	}
	if ReadJSON(filepath.Join(dir, Meta), &meta) != nil || meta.Data == nil && meta.Format <= Format {
		return 0
	}
	return meta.Format
}

func isStored(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, Claim))
	return err == nil
}

// Files lists a run's own files. The path is that of its folder, or of one of them.
func Files(path string) (files []string) {
	dir, _ := filepath.Abs(path)
	dir = cmp.Or(Owner(dir), dir)
	if IsRun(dir) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if file := filepath.Join(dir, entry.Name()); Owner(file) == dir {
				files = append(files, file)
			}
		}
	}
	return files
}
