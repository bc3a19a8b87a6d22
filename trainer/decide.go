package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// A decision is how a start goes on from its findings. The zero one begins a new run.
type decision struct {
	finished bool // the result stands, and nothing is to be done
	from     find // the checkpoint to resume
	position checkpoint.Position
	bestFrom string // the file that has the best epoch's weights, if any does
}

// decide refuses a folder that holds a run of another config, or too little of this one. It touches no file.
func decide(f findings, keys config.Config) (d decision, _ error) {
	switch {
	case f.last.Header != nil:
		d.from, d.position = f.last, f.last.Position
	case f.best.Header != nil: // a run that has trained all its epochs needs no last.pt
		d.from, d.position = f.best, recall(f.best.Position, f.logged)
	case f.HasResult || errors.Is(errors.Join(f.last.loss, f.best.loss), checkpoint.ErrDamaged):
		return d, fmt.Errorf("the run in %s cannot go on: %w, and %w; %s",
			f.dir, f.last.loss, f.best.loss, startOver(f.dir))
	default:
		return d, nil
	}
	if changes := changes(*d.from.Header, keys); changes != nil {
		return d, differentRun(f.dir, changes)
	}

	epochs := d.position.Epochs
	for _, file := range slices.Concat([]find{f.best, f.last}, f.shelved) {
		if file.isOf(untilBest(epochs)) && holdsBest(file.Position) {
			d.bestFrom = cmp.Or(d.bestFrom, file.name)
		}
	}
	lastEpoch := checkpoint.Header{Config: keys, Position: d.position}.LastEpoch()
	trained := len(epochs) == lastEpoch
	stranded := !trained && f.last.Header == nil
	stands := f.result.Epochs == lastEpoch && f.result.BestEpoch == bestOf(epochs).Epoch && d.bestFrom == rundir.Best
	switch {
	case stands && (trained && f.Finished() || stranded): // there is nothing to mend, or nothing to mend it from
		d.finished = true
	case stranded:
		return d, fmt.Errorf("the run in %s cannot go on without its %s: %w; %s; "+
			"or start a run in another folder from epoch %d, with --set train.init_from=%s",
			f.dir, rundir.Last, f.last.loss, startOver(f.dir),
			len(f.best.Position.Epochs), filepath.Join(f.dir, rundir.Best))
	case trained && d.bestFrom == "":
		return d, lostBest(f.dir, epochs, f.best.loss)
	}
	return d, nil
}

// recall adds to the position of best.pt each later epoch that is logged. It ends before one that did as well, since
// best.pt would then not be the best.
func recall(position checkpoint.Position, logged map[int]checkpoint.Epoch) checkpoint.Position {
	if !holdsBest(position) {
		return position
	}
	for best, stepsInEpoch := bestOf(position.Epochs), position.Step/len(position.Epochs); ; {
		next, found := logged[len(position.Epochs)+1]
		if !found || next.Best || best.ValidAccuracy == nil || *next.ValidAccuracy >= *best.ValidAccuracy {
			return position
		}
		next.Step = next.Epoch * stepsInEpoch
		position.Epochs, position.Step = append(position.Epochs, next), next.Step
	}
}

// changes lists what would make a resumed run another run. Any number of epochs or patience that it has not passed
// does not, unless the schedule counts back from the last epoch.
func changes(earlier checkpoint.Header, keys config.Config) (changes []string) {
	begun := len(earlier.Position.Epochs) + min(earlier.Position.Batch, 1)
	reachable := checkpoint.Header{Config: keys, Position: earlier.Position}.LastEpoch() >= begun
	for _, d := range settings.Diff(earlier.Config, keys) {
		switch change := fmt.Sprintf("%s was %s and is now %s", d.Key, d.Old, d.New); {
		case d.Key == "train.epochs" && reachable && keys.Train.DecayShare > 0:
			changes = append(changes, change+", which would move the decay of train.decay_share")
		case (d.Key == "train.epochs" || d.Key == "train.patience") && reachable:
		case slices.Contains(config.MachineKeys, d.Key) || slices.Contains(config.RoundingKeys, d.Key):
		case slices.Contains(config.PathKeys, d.Key) && earlier.Data[d.Key] != "" && d.New != `""`: // hashes tell
		case d.Key == "data.encoding" && earlier.Config.Data.Encoding == "" && earlier.IsReleased(): // it was guessed
		default:
			changes = append(changes, change)
		}
	}
	return changes
}

// untilBest cuts a run's epochs off after the best.
func untilBest(epochs []checkpoint.Epoch) []checkpoint.Epoch {
	for len(epochs) > 0 && !epochs[len(epochs)-1].Best {
		epochs = epochs[:len(epochs)-1]
	}
	return epochs
}

// bestOf is the zero Epoch until one is finished.
func bestOf(epochs []checkpoint.Epoch) (best checkpoint.Epoch) {
	for _, epoch := range epochs {
		if epoch.Best {
			best = epoch
		}
	}
	return best
}

// holdsBest reports whether a position is the end of the best epoch so far.
func holdsBest(position checkpoint.Position) bool {
	return position.Batch == 0 && len(position.Epochs) > 0 && position.Epochs[len(position.Epochs)-1].Best
}

func differentRun(dir string, changes []string) error {
	return settings.Wrongf("%s holds a different run; undo these changes, or choose another folder:\n  %s",
		dir, strings.Join(changes, "\n  "))
}

func lostBest(dir string, epochs []checkpoint.Epoch, why error) error {
	return fmt.Errorf("the run in %s has lost its best epoch, number %d: %w; "+
		"eval and solve still take its last epoch, as %s; %s", dir, bestOf(epochs).Epoch,
		cmp.Or(why, errors.New("its "+rundir.Best+" holds another")), filepath.Join(dir, rundir.Last), startOver(dir))
}

func startOver(dir string) string {
	return "to train it anew, move " + dir + " away and repeat the command"
}
