package settings

import (
	"fmt"
	"strings"
	"testing"
)

func TestDeepOrLargeTextIsRefusedUnparsed(t *testing.T) {
	var many strings.Builder
	for i := range maxKeys + 1 {
		fmt.Fprintf(&many, "a%d = 1\n", i)
	}
	const deep = "my.toml:2: this is nested more than 16 deep, as no key is"
	for text, want := range map[string]string{
		"\na = " + strings.Repeat("{a = ", 1000) + "1" + strings.Repeat("}", 1000): deep,
		"\na = " + strings.Repeat("[", 1000):                                       deep,
		"\n[" + strings.Repeat("a.", 1000) + "a]":                                  deep,
		"\n" + strings.Repeat(`"=,".`, 1000) + "a = 1":                             deep,
		"\na = " + strings.Repeat(`["]", ']', """]""", `, 1000):                    deep,
		many.String():                   "my.toml is too large for a recipe or table, which may have 5000 keys",
		strings.Repeat("#", maxBytes+1): "my.toml is too large for a recipe or table, which may have 256 KiB",
	} {
		wantError(t, Parse(new(config), "my.toml", text), want)
	}
}

func TestStringsAndCommentsDoNotNest(t *testing.T) {
	signs := strings.Repeat("[{.", 100)
	for _, form := range []string{`"\"%s"`, `'%s'`, "\"\"\"\n\"%s\"\"\"\"", "'''\n%s'''", `"" # %s`} {
		if err := Parse(new(config), "my.toml", "name = "+fmt.Sprintf(form, signs)); err != nil {
			t.Errorf("%s: %v", form, err)
		}
	}
}
