package report

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/safewrite"
)

// Page is the file that [Write] makes for a browser.
const Page = "report.html"

const errorsFile, markdownFile, latexFile = "errors.csv", "report.md", "report.tex"

func (s Section) file(extension string) string { return "tables/" + s.Name + extension }
func (f Figure) file(extension string) string  { return "figures/" + f.Name + extension }

// Write puts the document into a folder in every format. Nothing is written until all is rendered and the guard has
// passed it, and each file is replaced whole. The unedited files of an earlier report that this one lacks are removed.
func Write(dir string, doc Document, guard safewrite.Guard) error {
	files, err := render(prepared(doc.public()))
	if err != nil {
		return err
	}
	earlier := filesIn(dir, doc.Stems)
	if isUnrecorded(dir) {
		if err := setAside(dir, earlier, guard); err != nil {
			return err
		}
	}
	files[listFile] = []byte(strings.Join(slices.Sorted(maps.Keys(files)), "\n") + "\n")
	if err := guard.Write(writtenIn(dir), safewrite.Files(files).In(dir)); err != nil {
		return err
	}
	guard.Force = false
	for _, name := range earlier {
		path := filepath.Join(dir, name)
		if _, refusal := guard.Check(path, writtenIn(dir)); refusal == nil && files[name] == nil {
			err = errors.Join(err, os.RemoveAll(path)) // which another report may just have done
		}
	}
	return err
}

// Check says before there is a document whether the guard would let it be written. The names of its tables and figures
// will match the regular expression.
func Check(dir, stems string, guard safewrite.Guard) error {
	guard.Force = guard.Force || isUnrecorded(dir)
	for _, name := range filesIn(dir, stems) {
		if _, err := guard.Check(filepath.Join(dir, name), writtenIn(dir)); err != nil {
			return err
		}
	}
	return nil
}

// render gives each file's content by its path in the folder.
func render(doc Document) (files map[string][]byte, err error) {
	files = map[string][]byte{
		markdownFile: markdown(doc),
		latexFile:    latex(doc),
		errorsFile:   csvOf(errorsTable(doc.Errors), doc.Banner),
	}
	figures := doc.Curves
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
