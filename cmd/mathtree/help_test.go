package main

import (
	"regexp"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

var (
	helpSection = regexp.MustCompile(`(?m)^(\S.*):\n((?:  .*\n)+)`)
	longFlag    = regexp.MustCompile(`--[a-z-]+`)
)

var helps = map[string]string{}

// helpOf takes a command such as "mathtree data get". It asks once, as each start of the program loads libtorch.
func helpOf(t *testing.T, path string) string {
	t.Helper()
	if helps[path] == "" {
		helps[path] = output(t, "mathtree", strings.Fields(path + " --help")[1:]...)
	}
	return helps[path]
}

func TestEveryHelpHasAnExample(t *testing.T) {
	testkit.Slow(t)
	pending := []string{"mathtree"}
	for i := 0; i < len(pending); i++ {
		path := pending[i]
		help := helpOf(t, path)
		var examples, commands string
		for _, parts := range helpSection.FindAllStringSubmatch(help, -1) {
			if title := parts[1]; title == "Examples" {
				examples = parts[2]
			} else if title != "Usage" && !strings.HasSuffix(title, "Flags") {
				commands += parts[2]
			}
		}
		if !strings.Contains(examples, path) {
			t.Errorf("%s has no example:\n%s", path, help)
		}
		for line := range strings.Lines(commands) {
			if name := strings.Fields(line)[0]; name != "help" && name != "completion" { // which are cobra's own
				pending = append(pending, path+" "+name)
			}
		}
		if _, flags, _ := strings.Cut(help, "\nFlags:"); commands == "" {
			for _, flag := range longFlag.FindAllString(examples, -1) {
				if !strings.Contains(flags, flag+" ") {
					t.Errorf("the example of %s has the unknown flag %s", path, flag)
				}
			}
		}
	}
	if len(pending) < 20 {
		t.Errorf("found only %v", pending)
	}
}
