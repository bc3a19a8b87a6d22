package dataset

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"testing"

	"mathtree/internal/hub"
)

// mirror points downloads at a loopback server that has these files by their last name, and returns the data folder.
func mirror(t *testing.T, files map[string]string) (*httptest.Server, string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content, found := files[path.Base(r.URL.Path)]; found {
			_, _ = w.Write([]byte(content))
		} else {
			http.NotFound(w, r)
		}
	}))
	root := t.TempDir()
	t.Cleanup(server.Close)
	t.Setenv("MATHTREE_MIRROR", server.URL)
	t.Setenv("MATHTREE_DATA", root)
	return server, root
}

func TestDownloadGivesAReceipt(t *testing.T) {
	server, root := mirror(t, map[string]string{"a": "first", "b": "second"})
	set := publishedSet{name: "toy", folder: "toy", credit: "Ada", terms: "free", files: []setFile{
		{name: "a", hash: hashOf([]byte("first"))},
		{name: "deep/b", hash: "2147e418895119ab132ef3a44c8b16a4a6ce1b77"}, // from git hash-object
	}}
	a, b := filepath.Join(root, "toy/a"), filepath.Join(root, "toy/deep/b")
	var last hub.Transfer
	checkEqual(t, "receipt", must(set.download(t.Context(), func(now hub.Transfer) { last = now })).String(),
		a+": downloaded, hash verified\n"+b+": downloaded, hash verified\n"+
			"Credit for toy: Ada.\nTerms: free.")
	checkEqual(t, "progress", last, hub.Transfer{File: "deep/b", Attempt: 1, Done: 6, Total: 6})

	server.Close()
	checkEqual(t, "a second receipt", must(set.download(t.Context(), nil)).Files[1],
		FileReceipt{Path: b, SHA256: hashOf([]byte("second")), Verified: true})
	writeFile(t, filepath.Dir(a), "a", "edited")
	_, err := set.download(t.Context(), nil)
	checkError(t, err, a+" is not the published file")
	checkEqual(t, "the edited file", string(must(os.ReadFile(a))), "edited")
}

func TestApe210KTakesNoOtherTrainingFile(t *testing.T) {
	_, root := mirror(t, map[string]string{"train.ape.json": "{}"})
	_, err := Download(t.Context(), "ape210k", nil)
	checkError(t, err, "what arrived has the git blob id")
	writeFile(t, filepath.Join(root, "ape210k"), "train.ape.json", "{}")
	_, err = Download(t.Context(), "ape210k", nil)
	checkError(t, err, "train.ape.json is not the published file")
}

func TestAFailureSaysWhichFileToPutWhere(t *testing.T) {
	_, root := mirror(t, nil)
	_, err := Download(t.Context(), "ape210k", nil)
	checkError(t, err, "cannot download train.ape.json")
	checkError(t, err, "/data/test.ape.json\n   at "+filepath.Join(root, "ape210k/test.ape.json"))
	_, err = Download(t.Context(), "synthetic", nil)
	checkError(t, err, "name one of math23k, allarith")
}

func TestPinnedHashesAreThoseOfTheRealFiles(t *testing.T) {
	for _, name := range Published() {
		t.Run(name, func(t *testing.T) {
			needSet(t, name) // so nothing is left to download
			root := os.Getenv("MATHTREE_DATA")
			mirror(t, nil)
			t.Setenv("MATHTREE_DATA", root)
			if _, err := Download(t.Context(), name, nil); err != nil {
				t.Error(err)
			}
		})
	}
}
