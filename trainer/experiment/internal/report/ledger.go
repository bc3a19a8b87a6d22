package report

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mathtree/internal/safewrite"
)

// The ledger has the hashes of all that reports have written in a folder, and the list the names of the last one's files.
const ledgerFile, listFile = ".written", ".files"

func writtenIn(dir string) safewrite.Kind {
	return safewrite.Listed("as a report of mathtree's left it", filepath.Join(dir, ledgerFile))
}

// filesIn names those of the last report in a folder. A user's copy of one, under a name of its own, is not among them.
func filesIn(dir, stems string) []string {
	named := regexp.MustCompile(`^(tables/(` + stems + `)\.(csv|tex)|figures/(` + stems + `)\.(csv|svg|pdf))$`)
	names, _ := fs.Glob(os.DirFS(dir), "*/*")
	if list, err := os.ReadFile(filepath.Join(dir, listFile)); err == nil {
		listed := strings.Fields(string(list))
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(listed, name) })
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !named.MatchString(name) })
	return append(names, listFile, markdownFile, latexFile, errorsFile, pageFile)
}

// IsIn reports whether a folder has had a report written in it.
func IsIn(dir string) bool { return writtenIn(dir).HasLedger() || isUnrecorded(dir) }

// isUnrecorded finds a report without a ledger, as the first release wrote it. Any of its files may have been edited.
func isUnrecorded(dir string) bool {
	const mark = `content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"`
	page, _ := os.ReadFile(filepath.Join(dir, pageFile))
	return !writtenIn(dir).HasLedger() && bytes.Contains(page, []byte(mark))
}

// setAside moves files into a new folder beside them.
func setAside(dir string, names []string, guard safewrite.Guard) error {
	aside, err := os.MkdirTemp(dir, "earlier-")
	if err != nil {
		return err
	}
	for _, name := range names {
		from, to := filepath.Join(dir, name), filepath.Join(aside, name)
		if _, err := guard.Protect(from); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := os.Rename(from, to); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}
