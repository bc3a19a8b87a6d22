package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"mathtree/internal/safewrite"
)

// A repository is one revision of a model on Hugging Face, and its folder in the cache. There, blobs/HASH is a
// file's content, snapshots/COMMIT/FILE is a link to it, and refs/REVISION holds the commit of a branch or tag.
type repository struct{ name, id, revision, folder string }

const anyHash = `[0-9a-f]{40}|[0-9a-f]{64}`

var (
	namePattern   = regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w.+-]*(?:/\w[\w.+-]*)*))?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	hashPattern   = regexp.MustCompile(`^(` + anyHash + `)$`)
)

// parseName reads a name that is no folder. A mistyped path may be private, so it must not reach the server.
func parseName(name string) (repository, error) {
	if _, err := os.Stat(name); err == nil {
		return repository{}, fmt.Errorf("the model %s is a file; name the folder that holds %s", name, configFile)
	}
	parts := namePattern.FindStringSubmatch(name)
	if parts == nil || strings.Contains(name, "--") {
		return repository{}, fmt.Errorf("there is no folder %q, and it is no Hugging Face name, "+
			"such as FacebookAI/roberta-base or FacebookAI/roberta-base@REVISION", name)
	}
	cache, err := Cache()
	folder := filepath.Join(cache, "models--"+strings.ReplaceAll(parts[1], "/", "--"))
	if owner := filepath.Dir(name); owner != "." && parts[2] == "" && isFolder(owner) && !isFolder(folder) {
		return repository{}, fmt.Errorf("there is no folder %q, though there is %q; check the spelling, "+
			"or for the model of that name on Hugging Face, write %[1]s@main", name, owner)
	}
	return repository{name, parts[1], cmp.Or(parts[2], "main"), folder}, err
}

// Cache is the folder of the downloaded models: $HF_HUB_CACHE, which defaults to hub in $HF_HOME.
func Cache() (string, error) {
	cache := setting("HF_HUB_CACHE", setting("HUGGINGFACE_HUB_CACHE", filepath.Join(home(), "hub")))
	if strings.HasPrefix(cache, "~") {
		return "", fmt.Errorf("cannot tell where %s is; set HF_HOME to a folder for models", cache)
	}
	return cache, nil
}

func home() string {
	return setting("HF_HOME", filepath.Join(setting("XDG_CACHE_HOME", "~/.cache"), "huggingface"))
}

// setting reads a variable that holds a path, and expands it as Python does, so that both mean one place.
func setting(variable, otherwise string) string {
	path := cmp.Or(os.ExpandEnv(os.Getenv(variable)), otherwise)
	if user, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+"/", "~/") {
		return user + path[1:]
	}
	return path
}

func (r repository) snapshot(commit string) string {
	return filepath.Join(r.folder, "snapshots", commit)
}

func (r repository) ref() string { return filepath.Join(r.folder, "refs", r.revision) }

// cachedCommit takes a damaged ref for a missing one, since a download mends both.
func (r repository) cachedCommit() (string, error) {
	if commitPattern.MatchString(r.revision) {
		return r.revision, nil
	}
	content, err := os.ReadFile(r.ref())
	commit := strings.TrimSpace(string(content))
	if err == nil && !commitPattern.MatchString(commit) {
		err = fs.ErrNotExist
	}
	return commit, err
}

func (r repository) setRef(commit string) error {
	if r.revision == commit {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.ref()), 0o777); err != nil {
		return err
	}
	return safewrite.Write(r.ref(), safewrite.Bytes([]byte(commit)))
}

// link is relative, so that the cache can be moved.
func (r repository) link(commit, file, hash string) error {
	if err := os.MkdirAll(r.snapshot(commit), 0o777); err != nil {
		return err
	}
	return renameio.Symlink(filepath.Join("..", "..", "blobs", hash), filepath.Join(r.snapshot(commit), file))
}

const lockPause = 200 * time.Millisecond

// lock takes the lock that Python takes for a blob, so that a table's workers fetch it once. That only saves traffic,
// since a blob arrives by a rename, so where there are no locks it goes on without one.
func (r repository) lock(ctx context.Context, hash string, waiting func()) (unlock func()) {
	folder := filepath.Join(filepath.Dir(r.folder), ".locks", filepath.Base(r.folder))
	_ = os.MkdirAll(folder, 0o777)
	file, err := os.OpenFile(filepath.Join(folder, hash+".lock"), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return func() {}
	}
	waiting = sync.OnceFunc(waiting)
	for ctx.Err() == nil && errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		waiting()
		time.Sleep(lockPause)
	}
	return func() { file.Close() }
}
