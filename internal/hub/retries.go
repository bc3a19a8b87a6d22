package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"
	"time"
)

// Retries says how hard to try.
type Retries struct {
	Attempts     int
	FirstPause   time.Duration // doubles after each attempt
	OfflinePause time.Duration // in its place where no server answered, so that a machine with no network soon hears so
	LongestPause time.Duration // a server that asks for more is given up on
	Stall        time.Duration // how long a server may send nothing
}

// UsualRetries is the patience for a real server. It outlasts the five minutes over which Hugging Face counts requests.
var UsualRetries = Retries{
	Attempts: 4, FirstPause: 10 * time.Second, OfflinePause: time.Second, LongestPause: 6 * time.Minute,
	Stall: 30 * time.Second,
}

// retry cancels an attempt that goes too long without calling alive.
func (j Job) retry(ctx context.Context, p Retries, try func(ctx context.Context, attempt int, alive func()) error) error {
	for attempt := 1; ; attempt++ {
		watched, cancel := context.WithCancelCause(ctx)
		watchdog := time.AfterFunc(p.Stall, func() { cancel(fmt.Errorf("the server sent nothing for %s", p.Stall)) })
		failure := try(watched, attempt, func() { watchdog.Reset(p.Stall) })
		watchdog.Stop()
		cancel(nil)
		if failure == nil {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		pause, err := p.pauseAfter(attempt, failure)
		if err != nil {
			return err
		}
		j.report(Transfer{File: j.Name, Attempt: attempt, Total: -1, Failure: failure, Pause: pause})
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// A finalError is one that another attempt would only repeat.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// An offlineError means that no server answered.
type offlineError struct{ error }

func (e offlineError) Unwrap() error { return e.error }

// A busyError is from a server that needs time.
type busyError struct {
	error
	asked   time.Duration
	limited bool // by a count of requests
}

// pauseAfter says how long to wait after a failed attempt, or else why not to try again.
func (p Retries) pauseAfter(attempt int, failure error) (time.Duration, error) {
	_, final := errors.AsType[finalError](failure)
	_, onDisk := errors.AsType[*fs.PathError](failure)
	_, offline := errors.AsType[offlineError](failure)
	busy, _ := errors.AsType[busyError](failure)
	switch {
	case final || onDisk:
		return 0, failure
	case busy.asked > p.LongestPause:
		return 0, fmt.Errorf("%w, and asks for a pause of %s; try again after that", failure, busy.asked)
	case attempt >= p.Attempts:
		return 0, fmt.Errorf("%w (tried %d times)", failure, attempt)
	case offline:
		return p.OfflinePause << (attempt - 1), nil
	case busy.limited && busy.asked <= 0: // these pauses double too, and come to nearly the longest
		return p.LongestPause >> (p.Attempts - attempt), nil
	}
	return max(busy.asked, p.FirstPause<<(attempt-1)), nil
}

// spentQuota matches a RateLimit header that leaves no requests, and gives the whole seconds until there are more.
var spentQuota = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d{1,9})`)

// askedPause reads RateLimit, or else Retry-After, which holds a date or seconds. Anything else asks for no pause.
func askedPause(header http.Header) time.Duration {
	if quota := spentQuota.FindStringSubmatch(header.Get("Ratelimit")); quota != nil {
		pause, _ := time.ParseDuration(quota[1] + "s")
		return pause + time.Second // for the fraction
	}
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date).Round(time.Second)
	}
	pause, _ := time.ParseDuration(value + "s")
	return pause
}
