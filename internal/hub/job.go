package hub

// This file fetches one file so that it arrives whole and verified, or not at all.

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// A Job is one file to fetch.
type Job struct {
	Name          string // for Progress
	Address, Path string
	Hash          string         // as [Verify] takes it
	Token         string         // if set, goes to the host of Address and to no other
	Progress      func(Transfer) // may be nil
}

// A Transfer is how far a job has come. Package dataset publishes it, and explains the fields.
type Transfer struct {
	File        string
	Attempt     int
	Done, Total int64
	Failure     error
	Pause       time.Duration
}

// Run streams the file to its path. When ctx ends it returns the context's cause.
func (j Job) Run(ctx context.Context, patience Retries) error {
	return j.retry(ctx, patience, func(ctx context.Context, attempt int, alive func()) error {
		response, err := j.request(ctx, http.MethodGet, "")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		return j.save(response.Body, func(done int64) {
			alive()
			j.report(Transfer{File: j.Name, Attempt: attempt, Done: done, Total: response.ContentLength})
		})
	})
}

// Head asks for the file's headers alone. It follows redirects, up to one that has the header named.
func (j Job) Head(ctx context.Context, patience Retries, enough string) (header http.Header, err error) {
	err = j.retry(ctx, patience, func(ctx context.Context, _ int, _ func()) error {
		response, err := j.request(ctx, http.MethodHead, enough)
		if err != nil {
			return err
		}
		header = response.Header
		return response.Body.Close()
	})
	return header, err
}

func (j Job) save(body io.Reader, progress func(done int64)) error {
	folder := filepath.Dir(j.Path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	removeAbandoned(j.Path)
	file, err := renameio.NewPendingFile(j.Path, renameio.WithTempDir(folder), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // nothing more can be done about a temporary file
	unlock, _ := lock(file.Name())
	defer unlock()

	progress(0)
	size, err := io.Copy(io.MultiWriter(file, &counter{report: progress}), body)
	if err != nil {
		return fmt.Errorf("the transfer broke off: %w", err)
	}
	if err := Verify(file, size, j.Hash); err != nil {
		return finalError{fmt.Errorf("what arrived %w", err)}
	}
	return file.CloseAtomicallyReplace()
}

// Verify says how content differs from a hash, which is a SHA-256 or else the shorter id that git gives a blob.
func Verify(content io.ReaderAt, size int64, hash string) error {
	kind, digest := "SHA-256", sha256.New()
	if len(hash) == 2*sha1.Size {
		kind, digest = "git blob id", sha1.New()
		fmt.Fprintf(digest, "blob %d\x00", size)
	}
	if _, err := io.Copy(digest, io.NewSectionReader(content, 0, size)); err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != hash {
		return fmt.Errorf("has the %s %s, not %s", kind, got, hash)
	}
	return nil
}

type counter struct {
	done   int64
	report func(done int64)
}

func (c *counter) Write(data []byte) (int, error) {
	c.done += int64(len(data))
	c.report(c.done)
	return len(data), nil
}

func (j Job) report(t Transfer) {
	if j.Progress != nil {
		j.Progress(t)
	}
}
