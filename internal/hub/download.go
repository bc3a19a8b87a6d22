package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Download is [Find], but it fetches the files that are absent or damaged. A cached model stays at its commit, and
// needs no network if it is whole. The function progress may be nil. When ctx ends it returns the context's cause.
func Download(ctx context.Context, name string, progress func(Transfer)) (Model, error) {
	if isFolder(name) {
		return findLocal(name)
	}
	repo, err := parseName(name)
	if err != nil {
		return Model{}, err
	}
	model, err := repo.find()
	if !errors.Is(err, ErrAbsent) {
		return model, err
	}
	repo.revision = cmp.Or(model.Revision, repo.revision)
	for _, variable := range []string{"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"} {
		if isOn(variable) {
			return Model{}, fmt.Errorf("%s forbids downloads, and %w", variable, err)
		}
	}
	from, err := newRemote(repo, progress)
	if err == nil {
		err = from.fetchModel(ctx)
	}
	if ctx.Err() != nil {
		return Model{}, context.Cause(ctx)
	} else if err != nil {
		return Model{}, fmt.Errorf("cannot download the model %s: %w", name, err)
	}
	return repo.find()
}

func isOn(variable string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv(variable)))
}

// fetchModel moves the ref last, so that nobody is led to a snapshot that is half there.
func (r *remote) fetchModel(ctx context.Context) error {
	hash, err := r.hashOf(ctx, configFile)
	if err != nil {
		return err
	}
	if err := r.fetch(ctx, configFile, hash); err != nil {
		return err
	}
	if err := checkArchitecture(r.snapshot(r.commit)); err != nil {
		return fmt.Errorf("it %w", err)
	}
	hashes := map[string]string{configFile: hash}
	files, lack := neededFiles(func(file string) bool {
		if err == nil {
			hashes[file], err = r.hashOf(ctx, file)
		}
		return hashes[file] != ""
	})
	if err != nil {
		return err
	} else if lack != nil {
		return fmt.Errorf("it %w", lack)
	}
	for _, file := range files {
		if err := r.fetch(ctx, file, hashes[file]); err != nil {
			return err
		}
	}
	return r.setRef(r.commit)
}

func (r *remote) fetch(ctx context.Context, file, hash string) error {
	job := r.job(file)
	job.Path, job.Hash = filepath.Join(r.folder, "blobs", hash), hash
	unlock := r.lock(ctx, hash, func() {
		job.Progress(Transfer{
			File: file, Attempt: 1, Total: -1, Failure: errors.New("another process is downloading it"), Pause: lockPause,
		})
	})
	defer unlock()
	if verifyFile(job.Path, hash) != nil {
		if err := job.Run(ctx, patience); err != nil {
			return r.explain(file, err)
		}
	}
	return r.link(r.commit, file, hash)
}
