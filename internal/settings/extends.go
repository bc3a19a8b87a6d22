package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"mathtree/configs"
	"mathtree/internal/textfile"
)

const extendsKey = "extends"

// A file is one link in a chain of extends.
type file struct {
	path     string
	identity os.FileInfo // two paths can name one file
	text     string
}

func readFile(path string) (file, error) {
	read := textfile.ReadFile
	identity, err := os.Stat(path)
	if err != nil { // a shipped file has none, and is in no cycle
		read = configs.ReadFile
	}
	content, err := read(path)
	return file{path, identity, string(content)}, err
}

// Read lists the entries of a file, after those of whatever it extends. An empty path has none.
func Read(path string) ([]Entry, error) {
	if path == "" {
		return nil, nil
	}
	first, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	return readChain([]file{first})
}

// readChain reads the last file of a chain.
func readChain(chain []file) (entries []Entry, _ error) {
	last := chain[len(chain)-1]
	doc, err := parseDocument(last.path, last.text)
	if err != nil {
		return nil, err
	}
	if doc.extends != nil {
		parent, err := readParent(chain, doc.extends.value)
		if err != nil {
			return nil, doc.extends.Errorf("%w", err)
		}
		if entries, err = readChain(append(chain, parent)); err != nil {
			return nil, err
		}
	}
	return append(entries, doc.entries...), nil
}

func readParent(chain []file, extends any) (file, error) {
	path, ok := extends.(string)
	if !ok || path == "" {
		return file{}, fmt.Errorf("extends must be one file name in quotes, not %s", describe(extends))
	}
	path = configs.Beside(chain[len(chain)-1].path, path)
	parent, err := readFile(path)
	if err != nil {
		return file{}, fmt.Errorf("cannot extend %q: %w; a relative path starts at this file's folder, "+
			`and "mathtree config list" gives the shipped names`, extends, err)
	}
	if slices.ContainsFunc(chain, func(link file) bool { return os.SameFile(link.identity, parent.identity) }) {
		var paths []string
		for _, link := range chain {
			paths = append(paths, link.path)
		}
		return file{}, fmt.Errorf("extends makes a cycle: %s -> %s; remove one link", strings.Join(paths, " -> "), path)
	}
	return parent, nil
}
