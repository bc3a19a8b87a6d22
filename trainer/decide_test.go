package trainer

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

func TestDecide(t *testing.T) {
	const four = "train.epochs=4"
	// The run's second epoch of four is its best.
	epochs, logged := []checkpoint.Epoch{}, map[int]checkpoint.Epoch{}
	for i, accuracy := range []float64{0.1, 0.5, 0.3, 0.4} {
		logged[i+1] = checkpoint.Epoch{Epoch: i + 1, Step: 10 * (i + 1), ValidAccuracy: &accuracy, Best: i < 2}
		epochs = append(epochs, logged[i+1])
	}
	saved := func(name string, done, batch int) find {
		position := checkpoint.Position{Epochs: epochs[:done:done], Step: 10*done + batch, Batch: batch}
		return find{Header: &checkpoint.Header{Config: tinyConfig(t, four).keys, Position: position}, name: name}
	}
	last := func(done, batch int) find { return saved(rundir.Last, done, batch) }
	best, stale := saved(rundir.Best, 2, 0), saved(rundir.Best, 1, 0)
	gone, broken := find{loss: errors.New("it is gone")}, find{loss: checkpoint.ErrDamaged}
	whole, spoilt := rundir.Findings{HasResult: true}, rundir.Findings{HasResult: true, Damage: errors.New("cut")}
	result := Result{Epochs: 4, BestEpoch: 2}

	for name, c := range map[string]struct {
		found      findings
		keys, want string
	}{
		"an empty folder":       {findings{last: gone, best: gone}, "", "new"},
		"in the first epoch":    {findings{last: last(0, 3), best: gone}, "", `last.pt at 3, best ""`},
		"stopped":               {findings{last: last(2, 3), best: best}, "", `last.pt at 23, best "best.pt"`},
		"killed within a save":  {findings{last: last(2, 0), best: stale}, "", `last.pt at 20, best "last.pt"`},
		"a later best may come": {findings{last: last(2, 3), best: broken}, "", `last.pt at 23, best ""`},
		"none can":              {findings{last: last(4, 0), best: stale}, "", "lost its best epoch, number 2"},
		"a shelved best": {
			findings{last: last(4, 0), best: gone, shelved: []find{broken, saved("shelved", 2, 0)}}, "",
			`last.pt at 40, best "shelved"`,
		},
		"not yet tested":     {findings{last: last(4, 0), best: best}, "", "last.pt at 40"},
		"finished":           {findings{Findings: whole, result: result, last: last(4, 0), best: best}, "", "finished"},
		"reopened":           {findings{Findings: whole, result: result, last: last(4, 0), best: best}, "train.epochs=5", "last.pt at 40"},
		"a damaged record":   {findings{Findings: spoilt, result: result, last: last(4, 0), best: best}, "", "last.pt at 40"},
		"last.pt deleted":    {findings{Findings: whole, result: result, last: gone, best: best, logged: logged}, "", "finished"},
		"mended by the log":  {findings{Findings: spoilt, last: broken, best: best, logged: logged}, "", "best.pt at 40"},
		"nothing to mend by": {findings{Findings: spoilt, result: result, last: gone, best: best}, "", "finished"},
		"reopened without last.pt": {
			findings{Findings: whole, result: result, last: gone, best: best, logged: logged}, "train.epochs=5",
			"without its last.pt",
		},
		"only a result":       {findings{Findings: whole, result: result, last: gone, best: gone}, "", "cannot go on"},
		"only a broken file":  {findings{last: broken, best: gone}, "", "cannot go on"},
		"another model":       {findings{last: last(2, 3), best: best}, "encoder.hidden=8", "encoder.hidden was 20 and is now 8"},
		"other threads":       {findings{last: last(2, 3), best: best}, "train.threads=7", "last.pt at 23"},
		"an epoch to come":    {findings{last: last(2, 3), best: best}, "train.epochs=3", "last.pt at 23"},
		"an epoch that ended": {findings{last: last(2, 3), best: best}, "train.epochs=2", "train.epochs was 4 and is now 2"},
	} {
		d, err := decide(c.found, tinyConfig(t, strings.Fields(four+" "+c.keys)...).keys)
		got := fmt.Sprintf("%s at %d, best %q", d.from.name, d.position.Step, d.bestFrom)
		switch {
		case err != nil:
			got = err.Error()
		case d.finished:
			got = "finished"
		case d.from.Header == nil:
			got = "new"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
