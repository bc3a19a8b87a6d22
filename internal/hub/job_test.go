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

// hurry shortens the pauses.
func hurry(t *testing.T) {
	pauseUnit = time.Nanosecond
	t.Cleanup(func() { pauseUnit = time.Second })
}

func checkNothingIsLeft(t *testing.T, job Job) {
	t.Helper()
	if left, err := os.ReadDir(filepath.Dir(job.Path)); err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v, with error %v", left, err)
	}
}

func TestRetriesUntilTheFileIsWhole(t *testing.T) {
	hurry(t)
	job, requests := jobFor(t, busy, cut, whole)
	err := job.Run(t.Context())
	saved, _ := os.ReadFile(job.Path)
	if err != nil || string(saved) != content || requests.Load() != 3 {
		t.Errorf("saved %q after %d requests, with error %v", saved, requests.Load(), err)
	}
}

func TestFailuresLeaveNoFile(t *testing.T) {
	hurry(t)
	defer func(usual time.Duration) { stall = usual }(stall)
	stall = 200 * time.Millisecond
	for want, c := range map[string]struct {
		answer   http.HandlerFunc
		requests int32
	}{
		"404 Not Found": {http.NotFound, 1},
		"a web page":    {login, 1},
		"503 Service Unavailable (tried 4 times)": {busy, 4},
		"broke off":       {cut, 4},
		"has the SHA-256": {other, 1},
		"sent nothing":    {stalled, 4},
	} {
		job, requests := jobFor(t, c.answer)
		err := job.Run(t.Context())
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
		if err := job.Run(ctx); err == nil || !strings.Contains(err.Error(), want) || requests.Load() != 1 {
			t.Errorf("%s gives %v after %d requests, want %q", header, err, requests.Load(), want)
		}
	}
}

func TestPausesDouble(t *testing.T) {
	hurry(t)
	limited := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }
	mute := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for first, answer := range map[time.Duration]http.HandlerFunc{1: mute, 10: busy, 45: limited} {
		job, _ := jobFor(t, answer)
		var pauses []time.Duration
		job.Progress = func(t Transfer) { pauses = append(pauses, t.Pause/pauseUnit) }
		if err := job.Run(t.Context()); err == nil || !slices.Equal(pauses, []time.Duration{first, 2 * first, 4 * first}) {
			t.Errorf("the pauses are %d, with error %v, want them from %d", pauses, err, first)
		}
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("interrupted")
	job, _ := jobFor(t, stalled)
	job.Progress = func(Transfer) { cancel(cause) }
	if err := job.Run(ctx); !errors.Is(err, cause) {
		t.Errorf("error %v, want the context's cause", err)
	}
	checkNothingIsLeft(t, job)
}
