package report

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/safewrite"
)

const pageFile, errorsFile, markdownFile, latexFile = "report.html", "errors.csv", "report.md", "report.tex"

// Write puts the document into a folder in every format. Nothing is written until all is rendered and the guard has
// passed it, and each file is replaced whole. The unedited files of an earlier report that this one lacks are removed.
func Write(dir string, doc Document, guard safewrite.Guard) error {
	files, err := render(doc.public())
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
