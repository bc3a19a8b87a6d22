package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mathtree/dataset"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/results"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/internal/bench"
	"mathtree/trainer/internal/config"
)

type listing struct {
	Title string `json:"title"`
	results.Standing
	Runs        []listedRun `json:"runs"`
	Jobs        int         `json:"jobs"`
	SecondsLeft *float64    `json:"seconds_left"` // nil if that of some run is unknown
	Notes       []string    `json:"notes"`
}

type listedRun struct {
	Index   int    `json:"index"`
	Variant string `json:"variant"`
	progress
	SecondsLeft *float64 `json:"seconds_left"`
}

func (r run) listed() listedRun {
	listed := listedRun{Index: r.index, Variant: r.variant, progress: progressOf(r.folder, r.Config.Train.Epochs)}
	if listed.State == store.Finished {
		listed.SecondsLeft = new(0.0)
	}
	return listed
}

// timeToEstimate is shared among the variants of a table.
const timeToEstimate = 9 * time.Second

// List shows each run with its index and state, and estimates the time left by an estimate of each variant
// that is not finished. It writes nothing.
func (p *Plan) List(ctx context.Context, workers Workers) (Output, error) {
	deadline := time.Now().Add(timeToEstimate)
	slots, err := workers.slots(len(p.runs))
	if err != nil {
		return Output{}, err
	}
	list := listing{Title: p.table.Title, Standing: results.StandingOf(p.table), Jobs: len(slots)}
	untimed := map[string]bool{}
	for _, r := range p.runs {
		if list.Runs = append(list.Runs, r.listed()); list.Runs[r.index].State != store.Finished {
			untimed[r.model()] = true
		}
	}
	var estimator bench.Estimator
	log, failed := workers.logger(), map[string]bool{}
	for _, r := range p.runs {
		listed, model := &list.Runs[r.index], r.model()
		if listed.State != store.Finished && !failed[model] {
			if untimed[model] {
				log.Info().Str("variant", r.variant).Msg("timing")
			}
			share := time.Until(deadline) / time.Duration(max(len(untimed), 1))
			whole, err := estimate(ctx, &estimator, slots[0].place(r), share)
			delete(untimed, model)
			if ctx.Err() != nil {
				return Output{}, context.Cause(ctx)
			} else if failed[model] = err != nil; failed[model] {
				list.note(fmt.Sprintf("No estimate: %v.", err))
			} else {
				listed.SecondsLeft = new(whole.Seconds() * max(0, 1-float64(listed.EpochsDone)/float64(listed.Epochs)))
			}
		}
		if listed.Failure != "" {
			list.note(fmt.Sprintf("Run %d failed: %s", r.index, listed.Failure))
		}
	}
	list.total()
	if len(p.table.Budget) > 0 {
		list.note("Small budget: " + strings.Join(p.table.Budget, "; ") + ".")
	}
	list.note("The runs are in " + p.store.Dir + ".")
	return Output{list.document(p.runs).String(), list}, nil
}

// model is the same for runs whose steps take the same time.
func (r run) model() string {
	keys := r.Config.Config
	keys.Train.Seed, keys.Train.Epochs, keys.Data.Fold, keys.Data.TrainLimit = 0, 0, 0, 0
	return keys.String()
}

func estimate(ctx context.Context, estimator *bench.Estimator, keys config.Config, within time.Duration) (time.Duration, error) {
	duration, err := estimator.Estimate(ctx, keys, within)
	if errors.Is(err, dataset.ErrAbsent) {
		if absent := slices.DeleteFunc(keys.Data.Sets(), dataset.IsPresent); len(absent) > 0 {
			err = fmt.Errorf(`%s is not on this machine; run "mathtree data get %[1]s"`, absent[0])
		}
	}
	return duration, err
}

func (l *listing) note(text string) {
	if !slices.Contains(l.Notes, text) {
		l.Notes = append(l.Notes, text)
	}
}

// total gives each run to the job that is free first.
func (l *listing) total() {
	busy, left := make([]float64, l.Jobs), 0
	for _, r := range l.Runs {
		if r.SecondsLeft == nil {
			return
		}
		busy[slices.Index(busy, slices.Min(busy))] += *r.SecondsLeft
		if r.State != store.Finished {
			left++
		}
	}
	l.SecondsLeft = new(slices.Max(busy))
	if left == 0 {
		l.note("All runs are finished.")
		return
	}
	l.note(fmt.Sprintf("%d of %d runs are left: roughly %s, at %d at a time. That is scaled up from a few steps "+
		"of each model, on small batches if time is short, timed just now and alone; saving and jobs that slow each other come on top.",
		left, len(l.Runs), roughly(l.SecondsLeft), l.Jobs))
}

func (l *listing) document(runs []run) report.Document {
	section := report.Section{Title: "Runs", Notes: l.Notes}
	for i, r := range l.Runs {
		section.Table = append(section.Table, []report.Cell{
			report.Count("Index", r.Index), report.Text("Model", r.Variant), report.Text("Run", runs[i].Run),
			report.Text("State", string(r.State)), r.epochs(), report.Text("Time left", roughly(r.SecondsLeft)),
		})
	}
	return report.Document{Title: l.Title, Banner: l.Banner, Sections: []report.Section{section}}
}

// roughly claims no more digits than an estimate has.
func roughly(seconds *float64) string {
	if seconds == nil {
		return "unknown"
	}
	switch d := time.Duration(*seconds * float64(time.Second)); {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f h", d.Hours())
	default:
		return fmt.Sprintf("%.1f days", d.Hours()/24)
	}
}
