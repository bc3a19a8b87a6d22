package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A layout is a document as the templates and the terminal take it. Its strings are plain, its file names safe, its
// points in order, and what is published says so.
type layout struct {
	Title    string
	Banner   []string
	Sections []laidSection
	Errors   []Mistake
}

type laidSection struct {
	grid
	Name, Title    string
	Caption, Label string // in LaTeX
	Banner, Notes  []string
	Figures        []Figure
	records        [][]string
}

// layOut passes each name and cell through clean, and each sentence through cleanNote.
func (doc Document) layOut(clean, cleanNote func(string) string) layout {
	l := layout{Title: cmp.Or(clean(doc.Title), "Report"), Banner: mapped(doc.Banner, cleanNote)}
	tables, figures := stems{}, stems{}
	for _, s := range doc.Sections {
		if len(s.Table) > 0 {
			s.Notes = slices.Concat(s.Notes, s.Method)
		} else if len(s.Notes)+len(s.Figures) == 0 {
			continue
		}
		laid := laidSection{Title: clean(s.Title), Banner: l.Banner, Notes: mapped(s.Notes, cleanNote)}
		laid.grid, laid.records = s.Table.layOut(clean)
		laid.Figures = mapped(s.Figures, func(f Figure) Figure { return f.layOut(figures, clean) })
		laid.Name = tables.claim(clean(s.Name), laid.Title, "table")
		laid.Caption, laid.Label = l.Title+". "+laid.Title, cmp.Or(doc.Label, "tab")+":"+laid.Name
		if l.Sections == nil {
			laid.Caption, laid.Label = l.Title, cmp.Or(doc.Label, laid.Label)
		}
		l.Sections = append(l.Sections, laid)
	}
	expression := func(e Expression) Expression { return Expression{mapped(e.Prefix, Plain), Plain(e.Infix), e.Answer} }
	l.Errors = mapped(doc.Errors, func(m Mistake) Mistake {
		gold, predicted := expression(m.Gold), expression(m.Predicted)
		return Mistake{clean(m.Run), Plain(m.ID), Plain(m.Text), gold, predicted, Plain(m.Kind), clean(m.Failure)}
	})
	return l
}

func (f Figure) layOut(names stems, clean func(string) string) Figure {
	f.Title, f.XLabel, f.YLabel = clean(f.Title), Plain(f.XLabel), Plain(f.YLabel)
	f.Name, f.Categories = names.claim(f.Name, f.Title, "figure"), mapped(f.Categories, clean)
	f.Series = mapped(f.Series, func(s Series) Series {
		s.Name = labelled(clean(s.Name), s.Published)
		s.Points = slices.SortedStableFunc(slices.Values(s.Points), func(a, b Point) int { return cmp.Compare(a.X, b.X) })
		return s
	})
	return f
}

func (f Figure) hasBars() bool { return len(f.Categories) > 0 }

func (p Point) hasErrorBar() bool { return p.Low < p.High }

func labelled(name string, published bool) string {
	if published && !strings.Contains(strings.ToLower(name), "published") {
		return strings.TrimSpace(name + " (published)")
	}
	return name
}

// stems are the file names in use in one folder.
type stems map[string]bool

var notInStem = regexp.MustCompile(`[^a-z0-9]+`)

// claim makes an unused stem from the first candidate that has an ASCII letter or digit.
func (s stems) claim(candidates ...string) string {
	const longest = 60
	base := cmp.Or(mapped(candidates, func(candidate string) string {
		stem := strings.TrimLeft(notInStem.ReplaceAllString(strings.ToLower(candidate), "-"), "-")
		return strings.TrimRight(stem[:min(len(stem), longest)], "-")
	})...)
	stem := base
	for n := 2; s[stem]; n++ {
		stem = fmt.Sprint(base, "-", n)
	}
	s[stem] = true
	return stem
}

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
