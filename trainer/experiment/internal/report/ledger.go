package report

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"mathtree/trainer/internal/output"
)

const ledgerFile = ".written"

func ledgerIn(dir string) output.Ledger { return output.Ledger(filepath.Join(dir, ledgerFile)) }

// Earlier builds kept no ledger. Each file of theirs has the mark of its format, and any CSV has a comma.
var marks = map[string]string{
	".html": `content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"`,
	".md":   "\n## Results\n", ".tex": `\toprule`, ".svg": "Plotinum VG", ".pdf": "%PDF", ".csv": ",",
}

// IsIn reports whether a folder has had a report written in it.
func IsIn(dir string) bool {
	page, _ := os.ReadFile(filepath.Join(dir, Page))
	return ledgerIn(dir).Exists() || bytes.Contains(page, []byte(marks[".html"]))
}

func writtenIn(dir string) output.Kind {
	return output.Kind{Noun: "as a report of mathtree's left it", Recognises: func(file *os.File) bool {
		if ledger := ledgerIn(dir); ledger.Exists() {
			return ledger.Lists(file)
		}
		content, _ := io.ReadAll(file)
		return IsIn(dir) && bytes.Contains(content, []byte(marks[filepath.Ext(file.Name())]))
	}}
}
