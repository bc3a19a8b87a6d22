package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"mathtree/internal/settings"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/results"
	"mathtree/trainer/internal/rundir"
)

// pollInterval spaces the looks at runs that another command is training.
const pollInterval = 250 * time.Millisecond

// Run saves the plan, trains the runs that are not finished, and waits for those that another command is training.
// A run that fails stops no other, and is no error here: [Plan.Report] says what is missing. One whose folder is
// deleted or moved stops them all. When ctx ends the workers save, and Run returns the context's cause.
func (p *Plan) Run(ctx context.Context, workers Workers) error {
	if err := p.checkReport(); err != nil {
		return err
	}
	return p.train(ctx, workers, p.runs, nil)
}

// RunOne is [Plan.Run] for the run that [Plan.List] gives an index, and returns its failure as an error.
func (p *Plan) RunOne(ctx context.Context, workers Workers, index int) (Output, error) {
	if index < 0 || index >= len(p.runs) {
		return Output{}, settings.Wrongf("there is no run %d; this table has 0 to %d", index, len(p.runs)-1)
	}
	r := p.runs[index]
	var failure error
	if err := p.train(ctx, workers, []run{r}, func(err error) { failure = err }); err != nil {
		return Output{}, err
	}
	if failure != nil {
		return Output{}, fmt.Errorf("%s: %w", r.folder.Dir, failure)
	}
	standing := results.StandingOf(p.table)
	news := fmt.Sprintf("run %d (%s) is finished in %s", index, report.Plain(r.variant), r.folder.Dir)
	return Output{strings.Join(append(standing.Banner, news), "\n"), struct {
		listedRun
		results.Standing
	}{r.listed(), standing}}, nil
}

// train calls failed, if it is set, for each run that it leaves unfinished.
func (p *Plan) train(ctx context.Context, workers Workers, runs []run, failed func(error)) error {
	slots, err := workers.slots(len(runs))
	if err != nil {
		return err
	}
	if err := p.save(); err != nil {
		return err
	}
	left := slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return r.folder.Finished() })
	q := &queue{waiting: left, log: workers.logger(), awaited: map[string]bool{}}
	for _, statement := range results.StandingOf(p.table).Banner {
		q.log.Info().Msg(statement)
	}
	q.log.Info().Int("runs", len(runs)).Int("left", len(left)).Int("jobs", len(slots)).Str("store", p.store.Dir).
		Msg(report.Plain(p.table.Title))

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group sync.WaitGroup
	for _, s := range slots {
		group.Go(func() {
			for j := q.take(ctx); j != nil; j = q.take(ctx) {
				if err := j.do(ctx, workers.Program, s); errors.Is(err, rundir.ErrLost) {
					stop(err) // the whole store may now be another table's
				} else if err != nil && failed != nil {
					failed(err)
				}
			}
		})
	}
	group.Wait()
	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), rundir.ErrLost) {
		q.log.Info().Msg("stopped and saved; repeat the command to resume")
	}
	return context.Cause(ctx)
}

// A queue hands out each run once.
type queue struct {
	mutex   sync.Mutex
	waiting []run
	awaited map[string]bool // the runs that the log has said are another command's
	log     zerolog.Logger
}

// take waits for a run that it can claim. It returns nil when none is left, or when ctx ends.
func (q *queue) take(ctx context.Context) *job {
	for ctx.Err() == nil {
		if j, more := q.claim(); j != nil || !more {
			return j
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func (q *queue) claim() (_ *job, more bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for i, r := range q.waiting {
		log := q.log.With().Int("index", r.index).Str("run", r.Run).Logger()
		claim, err := r.folder.Claim()
		if !errors.Is(err, rundir.ErrLocked) {
			q.waiting = slices.Delete(q.waiting, i, i+1)
			return &job{run: r, claim: claim, claimError: err, log: log}, true
		}
		if !q.awaited[r.Run] {
			q.awaited[r.Run] = true
			log.Info().Msg("another command is training this run")
		}
	}
	return nil, len(q.waiting) > 0
}
