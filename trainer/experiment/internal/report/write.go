package report

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"mathtree/trainer/internal/output"
)

// Page is the file that [Write] makes for a browser.
const Page = "report.html"

const errorsFile, markdownFile, latexFile = "errors.csv", "report.md", "report.tex"

func (s Section) file(extension string) string { return "tables/" + s.Name + extension }
func (f Figure) file(extension string) string  { return "figures/" + f.Name + extension }

// Write puts the document into a folder in every format. Nothing is written until all is rendered and the guard has
// passed it, and each file is replaced whole.
func Write(dir string, doc Document, guard output.Guard) error {
	files, err := render(prepared(doc))
	if err != nil {
		return err
	}
	return guard.PlaceAll(ledgerIn(dir), writtenIn(dir), files)
}

// Check says before there is a document whether the guard would let it be written. The names of its tables and figures
// will match the regular expression.
func Check(dir, stems string, guard output.Guard) error {
	planned := regexp.MustCompile(`^(tables/(` + stems + `)\.(csv|tex)|figures/(` + stems + `)\.(csv|svg|pdf))$`)
	present, _ := fs.Glob(os.DirFS(dir), "*/*")
	present = slices.DeleteFunc(present, func(name string) bool { return !planned.MatchString(name) })
	for _, name := range append(present, Page, markdownFile, latexFile, errorsFile) {
		if _, err := guard.Check(filepath.Join(dir, name), writtenIn(dir)); err != nil {
			return err
		}
	}
	return nil
}

// render gives each file's content by its path in the folder.
func render(doc Document) (files map[string][]byte, err error) {
	public := doc.public()
	files = map[string][]byte{
		markdownFile: markdown(doc),
		latexFile:    latex(public),
		errorsFile:   csvOf(errorsTable(doc.Errors), doc.Banner),
	}
	figures := public.Curves
	for i, section := range doc.Sections {
		figures = append(figures, public.Sections[i].Figures...)
		if len(section.Table.Columns) > 0 {
			files[section.file(".csv")] = csvOf(section.Table, doc.Banner)
		}
		if len(gridOf(section.Table).Columns) > 0 {
			files[section.file(".tex")] = []byte(latexTable(public.Sections[i], public.Banner))
		}
	}
	fonts := newSystemFonts()
	for _, figure := range figures {
		svg, pdf, err := drawFigure(figure, public.Banner, fonts)
		if err != nil {
			return nil, fmt.Errorf("cannot draw %q: %w", figure.Title, err)
		}
		files[figure.file(".svg")], files[figure.file(".pdf")] = svg, pdf
		files[figure.file(".csv")] = csvOf(pointsTable(figure), doc.Banner)
	}
	files[Page], err = page(doc, files)
	return files, err
}
