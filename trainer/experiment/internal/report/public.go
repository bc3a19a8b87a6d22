package report

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// absoluteFolder finds what an error may say of the machine, beside the paths that are known.
var absoluteFolder = regexp.MustCompile(`(^|[\s"'(=])/(?:[^\s/]+/)+`)

// public lays the document out without the folders of its paths.
func (doc Document) public() layout {
	paths := slices.Compact(slices.Sorted(slices.Values(doc.Paths)))
	var pairs []string
	for _, path := range slices.Backward(paths) { // so each comes before its own beginning
		if strings.Contains(path, "/") {
			pairs = append(pairs, path, lastName(path, paths))
		}
	}
	known := strings.NewReplacer(pairs...).Replace
	return doc.layOut(
		func(text string) string { return Plain(known(text)) },
		func(note string) string { return Plain(absoluteFolder.ReplaceAllString(known(note), "$1")) },
	)
}

// lastName keeps only as many of a path's folders as tell it from the others.
func lastName(path string, others []string) string {
	path = filepath.Clean(path)
	dir, name := filepath.Dir(path), filepath.Base(path)
	shared := func(other string) bool {
		other = filepath.Clean(other)
		return strings.HasSuffix("/"+other, "/"+name) && !strings.HasSuffix("/"+path, "/"+other) && other != path
	}
	for dir != filepath.Dir(dir) && slices.ContainsFunc(others, shared) {
		dir, name = filepath.Dir(dir), filepath.Base(dir)+"/"+name
	}
	return name
}
