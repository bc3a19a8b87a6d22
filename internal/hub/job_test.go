package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const content = "the whole file"

func whole(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }

func other(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "another file") }

func busy(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }

func login(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>sign in") }

func cut(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	fmt.Fprint(w, content[:4])
}

func stalled(w http.ResponseWriter, r *http.Request) {
	cut(w, r)
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

// jobFor gives each request the next answer, and the last from then on.
func jobFor(t *testing.T, answers ...http.HandlerFunc) (Job, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answers[min(int(requests.Add(1)), len(answers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return Job{
		Address: server.URL, Path: filepath.Join(t.TempDir(), "file"),
		Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), Progress: func(Transfer) {},
	}, &requests
}

func checkNothingIsLeft(t *testing.T, job Job) {
	t.Helper()
	if left, err := os.ReadDir(filepath.Dir(job.Path)); err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v, with error %v", left, err)
	}
}

func TestRetriesUntilTheFileIsWhole(t *testing.T) {
	job, requests := jobFor(t, busy, cut, whole)
	err := job.Run(t.Context(), Retries{Attempts: 4, Stall: time.Minute})
	saved, _ := os.ReadFile(job.Path)
	if err != nil || string(saved) != content || requests.Load() != 3 {
		t.Errorf("saved %q after %d requests, with error %v", saved, requests.Load(), err)
	}
}

func TestFailuresLeaveNoFile(t *testing.T) {
	for want, c := range map[string]struct {
		answer   http.HandlerFunc
		requests int32
	}{
		"404 Not Found": {http.NotFound, 1},
		"a web page":    {login, 1},
		"503 Service Unavailable (tried 2 times)": {busy, 2},
		"broke off":       {cut, 2},
		"has the SHA-256": {other, 1},
		"sent nothing":    {stalled, 2},
	} {
		job, requests := jobFor(t, c.answer)
		err := job.Run(t.Context(), Retries{Attempts: 2, Stall: 500 * time.Millisecond})
		if err == nil || !strings.Contains(err.Error(), want) || requests.Load() != c.requests {
			t.Errorf("error %v after %d requests, want %q after %d", err, requests.Load(), want, c.requests)
		}
		checkNothingIsLeft(t, job)
	}
}

// The pause is cancelled as soon as it is announced, so none is sat out.
func TestPausesAsLongAsTheServerAsks(t *testing.T) {
	for header, want := range map[string]string{
		"Retry-After: 90":                            "pausing for 1m30s",
		"Retry-After: 1":                             "pausing for 10s",
		"Retry-After: soon":                          "pausing for 45s",
		"Retry-After: 3601":                          "429 Too Many Requests, and asks for a pause of 1h0m1s",
		"Retry-After: Sat, 01 Jan 2000 00:00:00 GMT": "pausing for 45s",
		"Retry-After: Wed, 01 Jan 2200 00:00:00 GMT": "asks for a pause of",

		`RateLimit: "resolvers";r=0;t=300`:                  "pausing for 5m1s",
		`RateLimit: "api";r=7;t=9, "resolvers"; r=0; t=20`:  "pausing for 21s",
		`RateLimit: "resolvers";r=10;t=300`:                 "pausing for 45s",
		`RateLimit: "resolvers";r=0;t=99999999999999999999`: "asks for a pause of",
	} {
		job, requests := jobFor(t, func(w http.ResponseWriter, _ *http.Request) {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		ctx, cancel := context.WithCancelCause(t.Context())
		job.Progress = func(t Transfer) { cancel(fmt.Errorf("pausing for %s", t.Pause)) }
		if err := job.Run(ctx, UsualRetries); err == nil || !strings.Contains(err.Error(), want) || requests.Load() != 1 {
			t.Errorf("%s gives %v after %d requests, want %q", header, err, requests.Load(), want)
		}
	}
}

func TestALimitThatNamesNoPauseIsWaitedOutForFiveMinutes(t *testing.T) {
	var total time.Duration
	for attempt := 1; attempt <= UsualRetries.Attempts; attempt++ {
		pause, _ := UsualRetries.pauseAfter(attempt, busyError{error: refusalError{Code: http.StatusTooManyRequests}, limited: true})
		total += pause
	}
	if total < 5*time.Minute || total > UsualRetries.LongestPause {
		t.Errorf("the pauses come to %s", total)
	}
}

func TestOnlyAbandonedPartsAreRemoved(t *testing.T) {
	slow, _ := jobFor(t, stalled)
	next, _ := jobFor(t, whole)
	next.Path = slow.Path
	folder, hash := filepath.Dir(slow.Path), slow.Hash
	others := []string{".file.swp", ".file2", ".notes20240101120000", hash + ".1a2b3c4d.incomplete", hash + ".incomplete"}
	ctx, cancel := context.WithCancel(t.Context())
	slow.Progress = func(Transfer) { // the next download comes while this one is under way
		if ctx.Err() != nil {
			return
		}
		defer cancel()
		want, _ := filepath.Glob(folder + "/*")
		for _, name := range append(others, ".file5577006791947779410", "."+hash+"8674665223082153551") {
			if err := os.WriteFile(filepath.Join(folder, name), nil, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		for _, name := range append(others, "file") {
			want = append(want, filepath.Join(folder, name))
		}
		slices.Sort(want)
		err := next.Run(ctx, UsualRetries)
		if got, _ := filepath.Glob(folder + "/*"); err != nil || !slices.Equal(got, want) || len(got) != len(others)+2 {
			t.Errorf("the folder holds %q with error %v, want %q", got, err, want)
		}
	}
	if err := slow.Run(ctx, UsualRetries); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestPausesDouble(t *testing.T) {
	job, _ := jobFor(t, busy, cut, busy, whole)
	var pauses []time.Duration
	job.Progress = func(t Transfer) {
		if t.Failure != nil {
			pauses = append(pauses, t.Pause)
		}
	}
	err := job.Run(t.Context(), Retries{Attempts: 4, FirstPause: time.Nanosecond, Stall: time.Minute})
	if err != nil || !slices.Equal(pauses, []time.Duration{1, 2, 4}) {
		t.Errorf("the pauses are %v, with error %v", pauses, err)
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("interrupted")
	job, _ := jobFor(t, stalled)
	job.Progress = func(Transfer) { cancel(cause) }
	if err := job.Run(ctx, Retries{Attempts: 2, Stall: time.Minute}); !errors.Is(err, cause) {
		t.Errorf("error %v, want the context's cause", err)
	}
	checkNothingIsLeft(t, job)
}
