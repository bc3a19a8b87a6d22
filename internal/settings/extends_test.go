package settings

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
)

func TestLaterSourcesWin(t *testing.T) {
	inFolderWith(t, map[string]string{
		"base.toml":          "name = 'base'\n[train]\nepochs = 1\nrate = 1\ndevice = 'cpu'",
		"configs/paper.toml": "extends = '../base.toml'\ntrain.epochs = 2\ntrain.rate = 2",
		"configs/my.toml":    "extends = 'paper.toml'\ntrain.epochs = 3",
	})
	var c config
	if err := load(&c, "configs/my.toml", []string{"name=first", "name=last"}); err != nil {
		t.Fatal(err)
	}
	wantChanges(t, c, "train.epochs = 3", "train.rate = 2.0", `train.device = "cpu"`, `name = "last"`)
}

func TestExtendsRefuses(t *testing.T) {
	for _, test := range []struct{ name, a, b, want string }{
		{"itself", "extends = './a.toml'", "", "a.toml:1: extends makes a cycle: a.toml -> a.toml; remove one link"},
		{"cycle", "extends = 'b.toml'", "\nextends = 'a.toml'",
			"b.toml:2: extends makes a cycle: a.toml -> b.toml -> a.toml; remove one link"},
		{"list", "extends = ['b.toml']", "", "a.toml:1: extends must be one file name in quotes, not an array"},
		{"misspelt", "extend = 'b.toml'", "", `a.toml:1: unknown key "extend"; did you mean "extends"?`},
		{"in a table", "[train]\nextends = 'b.toml'", "", `a.toml:2: unknown key "train.extends"; did you mean "extends"?`},
		{"mistake in the parent", "extends = 'b.toml'", "\n\ntrain.epochs = 0", "b.toml:3: train.epochs must be at least 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			inFolderWith(t, map[string]string{"a.toml": test.a, "b.toml": test.b})
			wantError(t, load(new(config), "a.toml", nil), test.want)
		})
	}
}

func TestMissingFile(t *testing.T) {
	inFolderWith(t, map[string]string{"a.toml": "\nextends = 'gone.toml'"})
	for path, want := range map[string]string{
		"gone.toml": "open gone.toml: ",
		"a.toml":    `a.toml:2: cannot extend "gone.toml": `,
	} {
		if err := load(new(config), path, nil); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s...", err, want)
		}
	}
}
