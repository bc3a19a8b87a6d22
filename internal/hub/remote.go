package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/safewrite"
)

// A remote is a repository as its server has it.
type remote struct {
	repository
	endpoint *url.URL
	token    string
	commit   string // from the first answer on, so that all files are of one commit even if the branch moves
	progress func(Transfer)
}

// newRemote is the model of that name at a commit, or if that is empty, at the name's own revision.
func newRemote(name, commit string, progress func(Transfer)) (*remote, error) {
	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"))
	if err != nil || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, errors.New("HF_ENDPOINT must be an address that starts with https:// or http://")
	}
	repo, err := parseName(name)
	repo.revision = cmp.Or(commit, repo.revision)
	token, unreadable := readToken()
	return &remote{repository: repo, endpoint: endpoint, token: token, progress: progress}, cmp.Or(err, unreadable)
}

func isOn(variable string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv(variable)))
}

func readToken() (string, error) {
	if isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return "", nil
	}
	if token := strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token, nil
	}
	content, err := os.ReadFile(setting("HF_TOKEN_PATH", filepath.Join(home(), "token")))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) { // a shared HF_HOME may hold another user's
		return "", nil
	}
	return strings.TrimSpace(string(content)), err
}

// fetchModel moves the ref last, so that nobody is led to a snapshot that is half there.
func (r *remote) fetchModel(ctx context.Context) error {
	hash, err := r.hashOf(ctx, configFile)
	if err != nil {
		return err
	}
	safewrite.Sweep(filepath.Join(r.folder, "blobs"), anyHash)
	if err := r.fetch(ctx, configFile, hash); err != nil {
		return err
	}
	if err := checkArchitecture(r.snapshot(r.commit)); err != nil {
		return err
	}
	hashes := map[string]string{configFile: hash}
	files, lack := neededFiles(func(file string) bool {
		if err == nil && file != configFile {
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
		busy := errors.New("another process is downloading it")
		job.report(Transfer{Attempt: 1, Total: -1, Failure: busy, Pause: lockPause})
	})
	defer unlock()
	if Verify(job.Path, hash) != nil {
		if err := job.Run(ctx); err != nil {
			return r.explain(file, err)
		}
	}
	return r.link(r.commit, file, hash)
}

func (r *remote) job(file string) Job {
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", r.endpoint, r.id, url.PathEscape(cmp.Or(r.commit, r.revision)), file)
	return Job{Name: file, Address: address, Progress: r.progress, token: r.token}
}

// hashOf is empty for a file that the commit does not have.
func (r *remote) hashOf(ctx context.Context, file string) (string, error) {
	var header http.Header
	err := r.job(file).request(ctx, http.MethodHead, func(answer *http.Response, _ int) error {
		header = answer.Header
		return nil
	})
	if refusal, _ := errors.AsType[refusalError](err); refusal.Code == http.StatusNotFound && r.commit != "" {
		return "", nil
	} else if err != nil {
		return "", r.explain(file, err)
	}
	hash := strings.Trim(strings.TrimPrefix(cmp.Or(header.Get(linkedTag), header.Get("Etag")), "W/"), `"`)
	commit := header.Get("X-Repo-Commit")
	if !hashPattern.MatchString(hash) || !commitPattern.MatchString(commit) { // both become paths
		return "", fmt.Errorf("%s does not give the commit and hash of %s as Hugging Face does; "+
			"check HF_ENDPOINT and any proxy", r.endpoint.Host, file)
	}
	if asked := cmp.Or(r.commit, r.revision); commitPattern.MatchString(asked) && commit != asked {
		return "", fmt.Errorf("%s offers %s of the commit %s, not %s; check HF_ENDPOINT", r.endpoint.Host, file, commit, asked)
	}
	r.commit = commit
	return hash, nil
}

// explain adds the mend to the failure of a request.
func (r *remote) explain(file string, err error) error {
	host := r.endpoint.Host
	tokenAdvice := "set HF_TOKEN to a token of your account"
	if r.token != "" {
		tokenAdvice = "check that your token is valid and may read it"
	}
	refusal, _ := errors.AsType[refusalError](err)
	_, onDisk := errors.AsType[diskError](err)
	switch code := refusal.Header.Get("X-Error-Code"); {
	case onDisk:
		return fmt.Errorf("%w; set HF_HUB_CACHE to a folder that you can write, with room for it", err)
	case refusal.Code == http.StatusUnauthorized && r.token != "":
		return fmt.Errorf("%s refuses your token, and gives no such model without one; check the spelling, "+
			"and if the model is private or gated, set HF_TOKEN to a new token", host)
	case code == "GatedRepo":
		return fmt.Errorf("it is gated; accept its terms on its page at %s, and %s", host, tokenAdvice)
	case code == "RevisionNotFound":
		return fmt.Errorf("%s has no revision %s of it; name a branch, a tag or a commit after the @", host, r.revision)
	case code == "EntryNotFound":
		return fmt.Errorf("it has no %s, so it is no model for transformers; name another", file)
	case r.commit == "" && (refusal.Code == http.StatusUnauthorized || refusal.Code == http.StatusForbidden ||
		refusal.Code == http.StatusNotFound):
		return fmt.Errorf("there is no such folder, and %s shows no such model (%w); check the spelling, "+
			"and if the model is private, %s", host, err, tokenAdvice)
	}
	return fmt.Errorf("%s from %s: %w\nTry again, or set HF_ENDPOINT to a mirror, or run %s on another machine "+
		"and copy its folder to %s", file, host, err, r.command(), r.folder)
}
