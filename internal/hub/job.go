package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"mathtree/internal/safewrite"
)

// A Job is one file to fetch.
type Job struct {
	Name          string // for Progress
	Address, Path string
	Hash          string         // as [Verify] takes it
	Progress      func(Transfer) // may be nil

	token string // if set, goes to the host of Address and to no other
}

// A Transfer is how far a job has come, or else the failure after which it pauses.
type Transfer struct {
	File        string
	Attempt     int   // from 1
	Done, Total int64 // bytes; Total is -1 if it is not known
	Failure     error
	Pause       time.Duration
}

// Run leaves the file at its path whole and verified, or not at all. When ctx ends it returns the context's cause.
func (j Job) Run(ctx context.Context) error { return j.request(ctx, http.MethodGet, j.save) }

func (j Job) report(t Transfer) {
	if t.File = j.Name; j.Progress != nil {
		j.Progress(t)
	}
}

var errBrokeOff = errors.New("the transfer broke off")

// A diskError is a failure on this machine.
type diskError struct{ error }

func (j Job) save(response *http.Response, attempt int) (failure error) {
	if err := os.MkdirAll(filepath.Dir(j.Path), 0o777); err != nil {
		return diskError{err}
	}
	progress := Transfer{Attempt: attempt, Total: response.ContentLength}
	body := readFunc(func(buffer []byte) (int, error) {
		watchdog := time.AfterFunc(stall, func() { response.Body.Close() })
		read, err := response.Body.Read(buffer)
		if !watchdog.Stop() {
			err = fmt.Errorf("the server sent nothing for %s", stall)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			failure = fmt.Errorf("%w: %w", errBrokeOff, err)
		}
		progress.Done += int64(read)
		j.report(progress)
		return read, err
	})
	err := safewrite.Write(j.Path, func(file *os.File) error {
		j.report(progress)
		if _, err := io.Copy(file, body); err != nil {
			return err
		}
		if err := Verify(file.Name(), j.Hash); err != nil {
			failure = fmt.Errorf("what arrived %w", err)
		}
		return failure
	})
	if err != nil && failure == nil {
		return diskError{err}
	}
	return failure
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(buffer []byte) (int, error) { return f(buffer) }

// Verify says how a file differs from a hash, which is a SHA-256 or else the shorter id that git gives a blob.
func Verify(path, want string) error {
	kind, digest := "SHA-256", sha256.New()
	if info, err := os.Stat(path); err == nil && len(want) == 2*sha1.Size {
		kind, digest = "git blob id", sha1.New()
		fmt.Fprintf(digest, "blob %d\x00", info.Size())
	}
	if got, err := sum(digest, path); err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	} else if got != want {
		return fmt.Errorf("has the %s %s, not %s", kind, got, want)
	}
	return nil
}

func sum(digest hash.Hash, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(digest, file)
	return fmt.Sprintf("%x", digest.Sum(nil)), err
}
