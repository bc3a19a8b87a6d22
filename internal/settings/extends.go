package settings

import (
	"os"
	"slices"
	"strings"

	"mathtree/configs"
	"mathtree/internal/textfile"
)

const extendsKey = "extends"

// Read lists the entries of a file, after those of the one that it names in a top-level extends key. An empty path has none.
func Read(path string) ([]Entry, error) {
	if path == "" {
		return nil, nil
	}
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return readChain([]string{path}, content)
}

func readFile(path string) ([]byte, error) {
	if _, err := os.Stat(path); err != nil { // it may be a shipped one
		return configs.ReadFile(path)
	}
	return textfile.ReadFile(path)
}

// readChain takes the content of the last file in a chain of extends.
func readChain(chain []string, content []byte) ([]Entry, error) {
	last := chain[len(chain)-1]
	doc, err := parseDocument(last, string(content))
	if err != nil || doc.extends == nil {
		return doc.entries, err
	}
	name, _ := doc.extends.value.(string)
	if name == "" {
		return nil, doc.extends.mustBe("one file name in quotes")
	}
	parent := configs.Beside(last, name)
	if slices.Contains(chain, parent) {
		return nil, doc.extends.Errorf("extends makes a cycle: %s -> %s; remove one link", strings.Join(chain, " -> "), parent)
	}
	if content, err = readFile(parent); err != nil {
		return nil, doc.extends.Errorf("cannot extend %q: %w; a relative path starts at this file's folder, "+
			`and "mathtree config list" gives the shipped names`, name, err)
	}
	inherited, err := readChain(append(chain, parent), content)
	return append(inherited, doc.entries...), err
}
