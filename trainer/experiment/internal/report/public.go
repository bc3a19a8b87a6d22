package report

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// absoluteFolder finds what an error may say of the machine, beside the paths that are known.
var absoluteFolder = regexp.MustCompile(`(^|[\s"'(=])/(?:[^\s/]+/)+`)

// public is the document without the folders of its paths.
func (doc Document) public() Document {
	paths := slices.Compact(slices.Sorted(slices.Values(doc.Paths)))
	var pairs []string
	for _, path := range slices.Backward(paths) { // so each comes before its own beginning
		if strings.Contains(path, "/") {
			pairs = append(pairs, path, lastName(path, paths))
		}
	}
	known := strings.NewReplacer(pairs...).Replace
	note := func(text string) string { return absoluteFolder.ReplaceAllString(known(text), "$1") }
	figure := func(f Figure) Figure {
		f.Title, f.Categories = known(f.Title), mapped(f.Categories, known)
		f.Series = mapped(f.Series, func(s Series) Series { s.Name = known(s.Name); return s })
		return f
	}
	doc.Title, doc.Banner, doc.Curves = known(doc.Title), mapped(doc.Banner, note), mapped(doc.Curves, figure)
	doc.Errors = mapped(doc.Errors, func(m Mistake) Mistake { m.Run, m.Failure = known(m.Run), known(m.Failure); return m })
	doc.Sections = mapped(doc.Sections, func(s Section) Section {
		s.Name, s.Title, s.Notes, s.Figures = known(s.Name), known(s.Title), mapped(s.Notes, note), mapped(s.Figures, figure)
		s.Table.Columns = mapped(s.Table.Columns, func(c Column) Column { c.Title = known(c.Title); return c })
		s.Table.Rows = mapped(s.Table.Rows, func(row []Cell) []Cell {
			return mapped(row, func(c Cell) Cell { c.Text = known(c.Text); return c })
		})
		return s
	})
	return doc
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
