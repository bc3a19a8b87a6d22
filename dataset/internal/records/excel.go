package records

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"mathtree/internal/textfile"
)

const workbookName = "an Excel workbook or a zip archive"

// readWorkbook reads the one visible sheet whose header fits best.
func (r *reader) readWorkbook(content []byte) (err error) {
	defer catchDamage(workbookName, &err)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return damaged(workbookName, err)
	}
	if err := checkWorkbook(archive); err != nil {
		return err
	}
	// With both limits alike, nothing is unpacked to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(content),
		excelize.Options{UnzipSizeLimit: textfile.MaxFileBytes, UnzipXMLSizeLimit: textfile.MaxFileBytes})
	if err != nil {
		return damaged(workbookName, err)
	}
	defer book.Close()
	var best table
	var names []string // of the sheets that fit as well as best
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		rows, err := r.sheetRows(book, archive, sheet)
		if err != nil {
			return damaged(workbookName, err)
		}
		switch t := r.withHeader(table{rows: slices.Values(rows)}); {
		case best.header.cells == nil || t.fit > best.fit:
			best, names = t, []string{sheet}
		case t.fit == best.fit && t.fit != NoFit:
			names = append(names, sheet)
		}
	}
	if len(names) > 1 {
		return fmt.Errorf("both sheets %q and %q hold a table of problems; give each a file of its own, or hide all but one",
			names[0], names[1])
	}
	r.readTable(best)
	return nil
}

// checkWorkbook also verifies the checksums, which excelize ignores.
func checkWorkbook(archive *zip.Reader) error {
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return part.Name == "xl/workbook.xml" }) {
		return fmt.Errorf("this is a zip archive that is no .xlsx workbook; %s, or %s", unpackIt, saveAsText)
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, textfile.MaxFileBytes+1); size > textfile.MaxFileBytes {
			return errTooLarge
		}
	}
	for _, part := range archive.File {
		var content []byte
		unpacked, err := part.Open()
		if err == nil {
			content, err = io.ReadAll(unpacked)
		}
		if err != nil {
			return damaged(workbookName, err)
		} else if err := checkMarkup(content); err != nil {
			return err
		}
	}
	return nil
}
