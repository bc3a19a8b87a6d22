package hub

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

var bert = files{
	"config.json": `{"model_type": "bert"}`, "model.safetensors": "weights", "tokenizer.json": "{}",
	"tokenizer_config.json": `{"do_lower_case": true}`,
}

// with gives a changed copy, in which an empty file is left out.
func (f files) with(changes files) files {
	changed := maps.Clone(f)
	maps.Copy(changed, changes)
	maps.DeleteFunc(changed, func(_, content string) bool { return content == "" })
	return changed
}

func (f files) writeTo(t *testing.T, folder string) string {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

var unusable = map[string]files{ // by what the error says
	"nor is a pickle":     {"model.safetensors": "", "pytorch_model.bin": "pickle"},
	"Shards are not read": {"model.safetensors": "", "model.safetensors.index.json": "{}"},
	"nor vocab.txt":       {"tokenizer.json": "", "vocab.json": "{}"},
	"no config.json":      {"config.json": ""},
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrAbsent) {
		t.Errorf("got %v, want an error with %q that no download mends", err, want)
	}
}

func TestAFolderThatCannotBeUsedSaysWhy(t *testing.T) {
	for want, changes := range unusable {
		_, err := Find(bert.with(changes).writeTo(t, t.TempDir()))
		wantRefusal(t, err, want)
	}
}

func TestAFoldersRevisionFollowsOnlyTheFilesThatAreRead(t *testing.T) {
	revision := func(changes files) string {
		model, err := Find(bert.with(changes).writeTo(t, t.TempDir()))
		if err != nil {
			t.Fatal(err)
		}
		return model.Revision
	}
	first := revision(nil)
	if other := revision(files{"README.md": "hello"}); other != first {
		t.Errorf("a README changed the revision from %s to %s", first, other)
	}
	for name, content := range bert {
		if revision(files{name: content + " "}) == first {
			t.Errorf("a change to %s left the revision as it was", name)
		}
	}
}
