package trainer

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"mathtree/cgo"
	"mathtree/internal/settings"
)

// Options say where a run goes and who watches it.
type Options struct {
	Dir      string         // the run folder
	Log      io.Writer      // if set, gets a copy of each line of log.jsonl
	Progress func(Progress) // if set, called a few times a second, and after an epoch's last batch
}

// A Result is how the best checkpoint of a finished run scores on the test part.
type Result struct {
	Score
	*Leaks                 // nil if they cannot be told
	Data          string   `json:"data"`
	Epochs        int      `json:"epochs"`
	BestEpoch     int      `json:"best_epoch"`
	ValidAccuracy *float64 `json:"valid_accuracy,omitempty"` // of the best epoch; nil without a validation part
	TrainSeconds  float64  `json:"train_seconds"`
	Parameters    int      `json:"parameters,omitempty"` // the count of weights that learn
	Checkpoint    string   `json:"checkpoint"`
}

// Train starts a run in a folder, or resumes the one there, or returns the result of a finished one.
// It saves in the background, but returns only when that is done. When ctx ends it saves within a step and returns
// the context's cause. It never uses the network: an error that matches [dataset.ErrAbsent] or
// [mathtree/internal/hub.ErrAbsent] asks for one of [Config.Downloads].
func Train(ctx context.Context, config *Config, options Options) (Result, error) {
	if options.Dir == "" {
		return Result{}, settings.Wrongf("a run needs a folder")
	}
	defer cgo.StayOnThread()()
	r, err := openRun(config, options)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	result, err := r.execute(ctx)
	if err != nil {
		return Result{}, cmp.Or(r.folder.Check(), err) // whatever failed in a lost folder, that is why
	}
	result.Checkpoint = filepath.Join(options.Dir, result.Checkpoint)
	return result, nil
}
