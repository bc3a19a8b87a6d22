package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"mathtree/trainer/internal/folder"
)

// Page is the file that [Write] makes for a browser.
const Page = "report.html"

const errorsFile = "errors.csv"

func (s Section) file(extension string) string { return "tables/" + s.Name + extension }
func (f Figure) file(extension string) string  { return "figures/" + f.Name + extension }

// Write puts the document into a folder in every format. Nothing is written until all is rendered, and each file is
// replaced whole.
func Write(dir string, doc Document) error {
	files, err := render(prepared(doc))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := folder.WriteFile(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// render gives each file's content by its path in the folder.
func render(doc Document) (files map[string][]byte, err error) {
	files = map[string][]byte{
		"report.md":  markdown(doc),
		"report.tex": latex(doc),
		errorsFile:   csvOf(errorsTable(doc.Errors), doc.Banner),
	}
	figures := slices.Clone(doc.Curves)
	for _, section := range doc.Sections {
		figures = append(figures, section.Figures...)
		if len(section.Table.Columns) > 0 {
			files[section.file(".csv")] = csvOf(section.Table, doc.Banner)
		}
		if len(gridOf(section.Table).Columns) > 0 {
			files[section.file(".tex")] = []byte(latexTable(section, doc.Banner))
		}
	}
	fonts := newSystemFonts()
	for _, figure := range figures {
		svg, pdf, err := drawFigure(figure, doc.Banner, fonts)
		if err != nil {
			return nil, fmt.Errorf("cannot draw %q: %w", figure.Title, err)
		}
		files[figure.file(".svg")], files[figure.file(".pdf")] = svg, pdf
		files[figure.file(".csv")] = csvOf(pointsTable(figure), doc.Banner)
	}
	files[Page], err = page(doc, files)
	return files, err
}
