package hub

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	commit = "0123456789abcdef0123456789abcdef01234567"
	token  = "hf_secret"
)

// A fakeHub serves org/model as Hugging Face does, with the weights on another host, and is where downloads go.
type fakeHub struct {
	server, store *httptest.Server
	cache         string
	// intercept, if set, sees each request first, and reports whether it has answered.
	intercept func(w http.ResponseWriter, r *http.Request) bool

	mutex    sync.Mutex
	requests []string
}

func serve(t *testing.T, model files) *fakeHub {
	h := &fakeHub{cache: filepath.Join(t.TempDir(), "hub")}
	host := func(name string, answer http.HandlerFunc) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			h.mutex.Lock()
			h.requests = append(h.requests, fmt.Sprint(name, " ", r.Method, " ", r.RequestURI, " ", r.Header.Get("Authorization")))
			h.mutex.Unlock()
			if h.intercept == nil || !h.intercept(w, r) {
				answer(w, r)
			}
		}))
		t.Cleanup(server.Close)
		return server
	}
	h.store = host("store", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, model[weightsFile]) })
	h.server = host("hub", func(w http.ResponseWriter, r *http.Request) {
		file := path.Base(r.URL.Path)
		content, found := model[file]
		w.Header().Set("X-Repo-Commit", commit)
		switch {
		case !strings.HasPrefix(r.URL.Path, "/org/model/"): // an old name
			http.Redirect(w, r, "/org"+r.RequestURI, http.StatusTemporaryRedirect)
		case !found:
			refuse(http.StatusNotFound, "EntryNotFound")(w, r)
		case file == weightsFile:
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
			http.Redirect(w, r, h.store.URL+"/weights", http.StatusFound)
		default:
			w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
			fmt.Fprint(w, content)
		}
	})
	clearSettings(t)
	t.Setenv("HF_HOME", filepath.Dir(h.cache))
	t.Setenv("HF_ENDPOINT", h.server.URL+"/")
	hurry(t)
	return h
}

func clearSettings(t *testing.T) {
	for _, variable := range strings.Fields("HF_HOME HF_HUB_CACHE HUGGINGFACE_HUB_CACHE XDG_CACHE_HOME HF_HUB_OFFLINE " +
		"TRANSFORMERS_OFFLINE HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		t.Setenv(variable, "")
	}
}

func refuse(status int, code string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("X-Error-Code", code)
		w.WriteHeader(status)
		return true
	}
}

// count counts the requests that hold all the parts.
func (h *fakeHub) count(parts ...string) (n int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, request := range h.requests {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(request, part) }) {
			n++
		}
	}
	return n
}

func mustDownload(t *testing.T, name string) Model {
	t.Helper()
	model, err := Download(t.Context(), name, nil)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func wantAbsent(t *testing.T, name string) {
	t.Helper()
	if _, err := Find(name); !errors.Is(err, ErrAbsent) || !strings.Contains(err.Error(), "data get --model "+name) {
		t.Errorf("Find(%q) gives %v, want that it is absent", name, err)
	}
}

func TestADownloadFillsTheCacheAsPythonDoes(t *testing.T) {
	h := serve(t, bert.with(files{"vocab.txt": "unread", "pytorch_model.bin": "unread"}))
	wantAbsent(t, "org/model")
	var last Transfer
	model, err := Download(t.Context(), "org/model", func(t Transfer) { last = t })
	folder := filepath.Join(h.cache, "models--org--model")
	if want := (Model{filepath.Join(folder, "snapshots", commit), commit}); err != nil || model != want {
		t.Fatalf("got %v and %v, want %v", model, err, want)
	}
	if last != (Transfer{File: weightsFile, Attempt: 1, Done: 7, Total: 7}) {
		t.Errorf("the last progress is %+v", last)
	}
	for name, want := range bert {
		content, _ := os.ReadFile(filepath.Join(model.Folder, name))
		if link, _ := os.Readlink(filepath.Join(model.Folder, name)); string(content) != want || path.Dir(link) != "../../blobs" {
			t.Errorf("%s links to %q, and holds %q", name, link, content)
		}
	}
	if ref, _ := os.ReadFile(filepath.Join(folder, "refs/main")); string(ref) != commit {
		t.Errorf("the ref is %q", ref)
	}
	if h.count("/main/") != 1 || h.count("hub GET") != len(bert) {
		t.Errorf("want one request by the branch, and one GET a file: %q", h.requests)
	}

	h.server.Close()
	for _, name := range []string{"org/model", "org/model@main", "org/model@" + commit} {
		if found, err := Find(name); err != nil || found != model || mustDownload(t, name) != model {
			t.Errorf("with no server, %s gives %v and %v", name, found, err)
		}
	}
	wantAbsent(t, "org/model@v2")
}

func TestEachFormOfNameAndTokenizer(t *testing.T) {
	for name, tokenizer := range map[string]files{
		"model":               {"vocab.txt": "a"},
		"org/model@refs/pr/1": {"vocab.json": "{}", "merges.txt": "a b"},
		"org/model@" + commit: {"vocab.txt": "a", "tokenizer_config.json": ""},
	} {
		served := bert.with(tokenizer).with(files{"tokenizer.json": ""})
		h := serve(t, served)
		if got, _ := os.ReadDir(mustDownload(t, name).Folder); len(got) != len(served) || h.count("refs/pr") > 0 {
			t.Errorf("%s gives %v by the requests %q", name, got, h.requests)
		}
	}
}

func TestAModelThatCannotBeUsedIsRefusedBeforeItsWeights(t *testing.T) {
	refused := maps.Clone(unusable)
	refused[`architecture "gpt2"`] = files{"config.json": `{"model_type": "gpt2"}`}
	for want, changes := range refused {
		h := serve(t, bert.with(changes))
		_, err := Download(t.Context(), "org/model", nil)
		wantRefusal(t, err, want)
		if h.count("store") > 0 {
			t.Errorf("the weights were fetched before %v", err)
		}
	}
}

func TestAFailedDownloadSaysWhatToDoAndLeavesNoModel(t *testing.T) {
	headers := func(file, commit, hash string) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			if path.Base(r.URL.Path) != file {
				return false
			}
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("Etag", hash)
			fmt.Fprint(w, "other content")
			return true
		}
	}
	for want, intercept := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"accept its terms":              refuse(http.StatusForbidden, "GatedRepo"),
		"no such folder, and 127.0.0.1": refuse(http.StatusNotFound, "RepoNotFound"),
		"refuses your token":            refuse(http.StatusUnauthorized, "RepoNotFound"),
		"no revision main":              refuse(http.StatusNotFound, "RevisionNotFound"),
		"(tried 4 times)\nTry again":    refuse(http.StatusBadGateway, ""),
		"hash of config.json":           headers(configFile, "../../..", commit),
		"hash of tokenizer.json":        headers("tokenizer.json", commit, "../../../outside"),
		"not " + commit + "; check":     headers("tokenizer.json", strings.Repeat("f", 40), commit),
		"has the git blob id":           headers("tokenizer.json", commit, commit),
		"has the SHA-256":               headers("weights", "", ""),
	} {
		h := serve(t, bert)
		h.intercept = intercept
		t.Setenv("HF_TOKEN", token)
		_, err := Download(t.Context(), "org/model", nil)
		wantRefusal(t, err, want)
		wantAbsent(t, "org/model")
		wantAbsent(t, "org/model@"+commit)
		if strings.Contains(fmt.Sprint(err), token) {
			t.Errorf("the token is in %v", err)
		}
	}
}

func TestWhatIsNoNameMakesNoRequest(t *testing.T) {
	h := serve(t, bert)
	t.Chdir(bert.writeTo(t, t.TempDir()))
	for name, want := range map[string]string{
		"./brt": "no folder", "/models/brt": "no folder", "a/b/c": "no folder", "": "no folder", "org--model": "no folder",
		"org/model@../../x": "no folder", "org/model@": "no folder", weightsFile: "is a file",
	} {
		_, err := Download(t.Context(), name, nil)
		wantRefusal(t, err, want)
	}
	t.Setenv("HF_HUB_OFFLINE", "True")
	_, err := Download(t.Context(), "org/model", nil)
	if !strings.Contains(fmt.Sprint(err), "HF_HUB_OFFLINE forbids") || mustDownload(t, ".").Folder != "." || h.count() > 0 {
		t.Errorf("offline, the error is %v after the requests %q", err, h.requests)
	}
}

func TestTheTokenGoesToTheEndpointAlone(t *testing.T) {
	for _, variables := range [][2]string{{"", ""}, {"", "hf_older"}, {token, "hf_older"}} {
		h := serve(t, bert)
		files{"token": "hf_saved\n"}.writeTo(t, os.Getenv("HF_HOME"))
		t.Setenv("HF_TOKEN", variables[0])
		t.Setenv("HUGGING_FACE_HUB_TOKEN", variables[1])
		mustDownload(t, "model")
		want := "Bearer " + cmp.Or(variables[0], variables[1], "hf_saved")
		if h.count("hub ", want) != h.count("hub ") || h.count("store") != 1 || h.count("store", "Bearer") > 0 {
			t.Errorf("want %q at the hub alone: %q", want, h.requests)
		}
	}
}

func TestAStaleTokenDoesNotHideAPublicModel(t *testing.T) {
	h := serve(t, bert)
	h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		return r.Header.Get("Authorization") != "" && refuse(http.StatusUnauthorized, "RepoNotFound")(w, r)
	}
	t.Setenv("HF_TOKEN", token)
	if mustDownload(t, "org/model"); h.count(token) == 0 {
		t.Errorf("the token was never tried: %q", h.requests)
	}
}

func TestAMissingFolderUnderAnExistingOneIsNotAskedFor(t *testing.T) {
	h := serve(t, bert)
	t.Chdir(files{"org/other/config.json": "{}"}.writeTo(t, t.TempDir()))
	_, err := Download(t.Context(), "org/model", nil)
	if wantRefusal(t, err, "write org/model@main"); h.count() > 0 {
		t.Errorf("the requests are %q", h.requests)
	}
	if mustDownload(t, "org/model@main") != mustDownload(t, "org/model") {
		t.Error("the name alone does not find the cached model")
	}
}

func TestEachCachedFileIsVerifiedAndMendedAtItsCommit(t *testing.T) {
	h := serve(t, bert)
	folder := mustDownload(t, "org/model").Folder
	for name, content := range bert {
		blob, _ := filepath.EvalSymlinks(filepath.Join(folder, name))
		for _, damage := range []func() error{
			func() error { return os.WriteFile(blob, []byte("\x00"+content[1:]), 0o666) },
			func() error { return os.Remove(blob) },
		} {
			if err := damage(); err != nil {
				t.Fatal(err)
			}
			wantAbsent(t, "org/model")
			mustDownload(t, "org/model")
			if got, _ := os.ReadFile(blob); string(got) != content || h.count("/main/") != 1 {
				t.Errorf("%s holds %q after the requests %q", name, got, h.requests)
			}
		}
	}
}

func TestAMissingLinkIsMadeAgainFromItsBlob(t *testing.T) {
	h := serve(t, bert)
	folder := mustDownload(t, "org/model").Folder
	if err := os.Remove(filepath.Join(folder, "tokenizer.json")); err != nil {
		t.Fatal(err)
	}
	wantAbsent(t, "org/model")
	if mustDownload(t, "org/model"); h.count("hub GET") != len(bert) {
		t.Errorf("a whole blob was fetched again: %q", h.requests)
	}
}

func TestADownloadRemovesWhatAKilledOneLeft(t *testing.T) {
	blobs := filepath.Join(serve(t, bert).cache, "models--org--model", "blobs")
	ours, pythons := "."+commit+"8674665223082153551", commit+".incomplete"
	files{ours: "half", pythons: "half"}.writeTo(t, blobs)
	mustDownload(t, "org/model")
	if left, _ := filepath.Glob(filepath.Join(blobs, "*"+commit+"*")); len(left) != 1 || filepath.Base(left[0]) != pythons {
		t.Errorf("%q are left, want only Python's", left)
	}
}

func TestACacheThatCannotBeWrittenIsNamed(t *testing.T) {
	h := serve(t, bert)
	files{"models--org--model/blobs": "a file"}.writeTo(t, h.cache)
	_, err := Download(t.Context(), "org/model", nil)
	if wantRefusal(t, err, "set HF_HUB_CACHE"); h.count("GET") != 1 {
		t.Errorf("the requests are %q", h.requests)
	}
}

func TestTwoDownloadsAtOnceFetchTheWeightsOnce(t *testing.T) {
	h := serve(t, bert)
	waiting := make(chan struct{})
	h.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/weights" && h.count("store") > 1 {
			close(waiting)
		} else if r.URL.Path == "/weights" {
			<-waiting
		}
		return false
	}
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			if _, err := Download(t.Context(), "org/model", func(t Transfer) {
				if t.File == weightsFile && t.Failure != nil {
					close(waiting)
				}
			}); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); h.count("store") != 1 {
		t.Errorf("the requests are %q", h.requests)
	}
}

func TestTheCacheIsWherePythonHasIt(t *testing.T) {
	clearSettings(t)
	t.Setenv("HOME", "/user")
	for _, c := range [][3]string{ // each goes before those above it
		{"XDG_CACHE_HOME", "", "/user/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "/user/hf/hub"},
		{"HF_HUB_CACHE", "$HOME/models", "/user/models"},
	} {
		t.Setenv(c[0], c[1])
		if repo, err := parseName("org/model"); err != nil || repo.folder != c[2]+"/models--org--model" {
			t.Errorf("with %s=%s the folder is %s, and the error %v", c[0], c[1], repo.folder, err)
		}
	}
}
