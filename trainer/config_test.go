package trainer

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/internal/settings"
	"mathtree/internal/testkit"
)

func TestShippedConfigs(t *testing.T) {
	defaults, err := LoadConfig("")
	testkit.Check(t, err)
	paths, err := filepath.Glob(testkit.InRepository("configs/*.toml"))
	testkit.Check(t, err)
	for _, path := range paths {
		config, err := LoadConfig(path)
		testkit.Check(t, err)
		if isDefault := len(settings.Diff(config.keys, defaults.keys)) == 0; isDefault != (filepath.Base(path) == "gts.toml") {
			t.Errorf("%s: gts.toml alone should equal the defaults", path)
		}
	}
}

// A row of the page is | `key` | default | meaning |. It may name several keys that have one default.
func TestEveryKeyIsDocumentedWithItsDefault(t *testing.T) {
	defaults, err := LoadConfig("")
	testkit.Check(t, err)
	var documented []string
	for line := range strings.Lines(read(t, testkit.InRepository("docs/configuration.md"))) {
		cells := strings.Split(strings.ReplaceAll(line, "`", ""), "|")
		if !strings.HasPrefix(line, "| `") || len(cells) < 5 {
			continue
		}
		for key := range strings.SplitSeq(strings.ReplaceAll(cells[1], " ", ""), ",") {
			documented = append(documented, key)
			stated, err := LoadConfig("")
			testkit.Check(t, err)
			if err := settings.Override(&stated.keys, []string{key + "=" + strings.TrimSpace(cells[2])}); err != nil {
				t.Errorf("docs/configuration.md: %v", err)
			}
			for _, d := range settings.Diff(defaults.keys, stated.keys) {
				t.Errorf("docs/configuration.md says that %s defaults to %s, but it is %s", d.Key, d.New, d.Old)
			}
		}
	}
	for _, key := range settings.Keys(defaults.keys) {
		table := strings.Split(key, ".")[1]
		if !slices.Contains(documented, key) && !slices.Contains([]string{"probe", "idle"}, table) { // other tests register those
			t.Errorf("docs/configuration.md lacks %s", key)
		}
	}
}
