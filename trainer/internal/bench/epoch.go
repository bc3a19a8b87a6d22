package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

// An EpochEstimate is the wall time of an epoch, put together from measured rates and one measured save.
type EpochEstimate struct {
	WallSeconds  float64 `json:"wall_seconds"`
	TrainSeconds float64 `json:"train_seconds"`
	ValidSeconds float64 `json:"valid_seconds"`
	PauseSeconds float64 `json:"save_pause_seconds"` // for the snapshot
	WriteSeconds float64 `json:"save_write_seconds"` // of last.pt and best.pt, behind the next epoch
	// SaveFailure is why the save was not timed to its end, in which case WallSeconds leaves that part out.
	SaveFailure string `json:"save_failure,omitempty"`
}

// epochSeconds is how long an epoch's steps and its validation take at the measured rates.
func (b *bench) epochSeconds() (train, valid float64) {
	if b.keys.Learns() {
		train = float64(len(b.corpus.Examples)) / b.TrainPerSecond
		train += float64(b.keys.RankerProblems(len(b.corpus.Examples))) / b.DecodePerSecond
	}
	return train, float64(len(b.corpus.Valid)) / b.DecodePerSecond
}

func (b *bench) estimateEpoch(ctx context.Context) error {
	epoch := &b.Epoch
	epoch.TrainSeconds, epoch.ValidSeconds = b.epochSeconds()
	if err := b.timeSaving(); err != nil { // the other figures need no disk
		epoch.SaveFailure = err.Error()
	}
	// Training waits for a write only if it outlasts the next epoch.
	epoch.WallSeconds = max(epoch.TrainSeconds+epoch.ValidSeconds, epoch.WriteSeconds) + epoch.PauseSeconds
	return context.Cause(ctx)
}

// timeSaving saves as an epoch does that is the best so far.
func (b *bench) timeSaving() error {
	started := time.Now()
	snapshot, err := checkpoint.Take(checkpoint.Header{Config: b.keys}, b.learner.Model, b.learner.OptimiserState())
	if err != nil {
		return err
	}
	defer snapshot.Free()
	b.Epoch.PauseSeconds = time.Since(started).Seconds()

	dir, err := os.MkdirTemp("", "mathtree-bench-")
	if err != nil {
		return fmt.Errorf("%w; set TMPDIR to a folder that can be written", err)
	}
	defer os.RemoveAll(dir)
	started = time.Now()
	if err := rundir.Replace(filepath.Join(dir, rundir.Last), snapshot.Write); err != nil {
		return err
	}
	if err := rundir.Replace(filepath.Join(dir, rundir.Best), snapshot.WriteWeights); err != nil {
		return err
	}
	b.Epoch.WriteSeconds = time.Since(started).Seconds()
	return nil
}
