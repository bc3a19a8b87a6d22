package configs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func inFolderWith(t *testing.T, paths ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range paths {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFind(t *testing.T) {
	inFolderWith(t, "dns", "seq2seq.toml", "demo/best.pt")
	for name, want := range map[string]string{
		"gts":      "<shipped>/gts.toml",
		"gts.toml": "<shipped>/gts.toml",
		"demo":     "<shipped>/demo.toml",
		"dns":      "dns",
		"seq2seq":  "seq2seq.toml",
	} {
		if got, err := Recipes.Find(name); got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %s", name, got, err, want)
		}
	}
	for _, name := range []string{"gst", "./gts", "old/gts.toml", "configs.go", "../gts", "."} {
		if _, err := Recipes.Find(name); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "gts, ") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestBeside(t *testing.T) {
	inFolderWith(t, "my/a.toml", "my/dns.toml", "gts.toml")
	for _, test := range []struct{ from, name, want string }{
		{"my/a.toml", "gts", "<shipped>/gts.toml"},
		{"my/a.toml", "gts.toml", "<shipped>/gts.toml"},
		{"my/a.toml", "./gts.toml", "my/gts.toml"},
		{"my/a.toml", "../gts.toml", "gts.toml"},
		{"my/a.toml", "dns", "my/dns.toml"},
		{"my/dns.toml", "dns", "<shipped>/dns.toml"},
		{"<shipped>/demo.toml", "gts.toml", "<shipped>/gts.toml"},
		{"<shipped>/tables/any.toml", "../gts.toml", "<shipped>/gts.toml"},
	} {
		if got := Beside(test.from, test.name); got != test.want {
			t.Errorf("%s in %s gives %s, want %s", test.name, test.from, got, test.want)
		}
	}
}

func targets(t *testing.T, path, text string) (paths []string) {
	t.Helper()
	for _, parts := range reference.FindAllStringSubmatch(text, -1) {
		target := Beside(path, parts[2])
		if _, err := ReadFile(target); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		paths = append(paths, target)
	}
	return paths
}

func TestCopiesNameTheSameFiles(t *testing.T) {
	inFolderWith(t)
	for _, kind := range []Kind{Recipes, Tables} {
		for _, name := range kind.Names() {
			path, _ := kind.Find(name)
			original, readErr := ReadFile(path)
			copied, err := Portable(filepath.Join(kind.dir, name))
			if err := errors.Join(readErr, err); err != nil {
				t.Fatal(err)
			}
			got, want := targets(t, "my.toml", copied), targets(t, path, string(original))
			if !slices.Equal(got, want) || len(want) != strings.Count(string(original), `.toml"`) {
				t.Errorf("the copy of %s names %v, want %v:\n%s", name, got, want, copied)
			}
		}
	}
}

func TestEveryShippedFileHasItsOwnSummary(t *testing.T) {
	for _, kind := range []Kind{Recipes, Tables} {
		seen := map[string]bool{"": true}
		for _, name := range kind.Names() {
			summary := kind.Summary(name)
			if seen[summary] || strings.Contains(summary, "docs/") {
				t.Errorf("the %s %s has the summary %q", kind.noun, name, summary)
			}
			seen[summary] = true
		}
	}
}
