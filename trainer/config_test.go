package trainer

import (
	"path/filepath"
	"strings"
	"testing"

	"mathtree/trainer/internal/settings"
	"mathtree/trainer/internal/testkit"
)

func TestShippedConfigs(t *testing.T) {
	defaults, err := LoadConfig("")
	testkit.Check(t, err)
	paths, err := filepath.Glob(testkit.InRepository("configs/*.toml"))
	testkit.Check(t, err)
	for _, path := range paths {
		config, err := LoadConfig(path)
		testkit.Check(t, err)
		if isDefault := config.String() == defaults.String(); isDefault != (filepath.Base(path) == "gts.toml") {
			t.Errorf("%s: gts.toml alone should equal the defaults", path)
		}
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	config, err := LoadConfig("")
	testkit.Check(t, err)
	var manual string // the first column of its tables
	for line := range strings.Lines(read(t, testkit.InRepository("docs/configuration.md"))) {
		if cells := strings.Split(line, "|"); len(cells) > 1 {
			manual += cells[1]
		}
	}
	for _, key := range settings.Keys(config.keys) {
		if !strings.Contains(manual, " `"+key+"`") {
			t.Errorf("docs/configuration.md lacks %s", key)
		}
	}
}
