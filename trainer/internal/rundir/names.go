package rundir

import (
	"bytes"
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

// The files of an exported folder.
const (
	Weights      = "model.safetensors" // the whole model
	Card         = "README.md"
	PythonSource = "model.py"
	PythonTables = "tables.json"
	ConfigJSON   = "config.json"
	ExportLedger = ".exported"
)

var (
	names      = []string{Meta, Config, Log, Metrics, Last, Best, Predictions, Result}
	storeNames = []string{Recipe, Output, Failure, ValidPredictions, Claim, Trusted}
	shelved    = regexp.MustCompile(`^(best-\d+-epochs\.pt|predictions-\d+-epochs\.jsonl|result-\d+-epochs\.json)$`)
	// A derived name is that of a damaged file that was set aside, or of a seal.
	derived = regexp.MustCompile(`\.damaged(-\d+)?$|^\..*\.sha256$`)
)

func isWrittenByRuns(name string) bool {
	return slices.Contains(names, name) || shelved.MatchString(name)
}

// Has reports whether a folder has a file.
func Has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// CheckpointAt takes a run folder for its best checkpoint, an exported one for its Weights, and any other path as it is.
func CheckpointAt(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path
	} else if Has(path, Weights) && !IsRun(path) {
		return filepath.Join(path, Weights)
	}
	return filepath.Join(path, Best)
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
