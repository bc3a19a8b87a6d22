// Package records reads the rows of a file, however it was saved: JSON, a table in text or in Excel, XML or Parquet.
// It tells formats apart by content, and knows nothing of what the fields mean.
package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"mathtree/internal/textfile"
)

// A FileError is a fault that ends the reading of a file.
type FileError struct {
	Line int // 0 if it is the whole file's
	Err  error
}

// In names the file in the error.
func (e *FileError) In(path string) error {
	if e.Line == 0 {
		return fmt.Errorf("%s: %w", path, e.Err)
	}
	return fmt.Errorf("%s:%d: %w", path, e.Line, e.Err)
}

func refuse(format string, values ...any) *FileError {
	return &FileError{Err: fmt.Errorf(format, values...)}
}

// A Fit says how well some keys name the fields that the caller wants.
type Fit int

// The fits, from worst to best.
const (
	NoFit   Fit = iota
	PartFit     // enough for a header, but a title may fit as well
	FullFit
)

// A File is what Read finds.
type File struct {
	Records iter.Seq[Record]
	// Header holds the cells of a table's header or, if no row fits, of the first row that could be one.
	Header []string
}

// Read finds the records of a file's content, which may be gzipped. The encoding is for text that is not Unicode.
// The header of a table is the row whose keys fit best; if none fits there are no records.
func Read(content []byte, encoding string, fit func(keys []string) Fit) (File, *FileError) {
	content, err := textfile.Unzip(content)
	if err != nil {
		return File{}, &FileError{Err: err}
	}
	r := reader{fit: fit}
	var fault *FileError
	if format, found := binaryFormatOf(content); found {
		fault = r.readBinary(format, content)
	} else {
		fault = r.readText(content, encoding)
	}
	if fault = cmp.Or(r.overflow, fault); fault != nil {
		return File{}, fault
	}
	r.file.Records = slices.Values(r.records)
	return r.file, nil
}

// maxRecords keeps a file of very short rows from filling the memory. It is five times Ape210K's.
const maxRecords = 1_000_000

// A reader gathers the records of one file.
type reader struct {
	fit      func(keys []string) Fit
	file     File
	records  []Record
	unpacked int
	overflow *FileError
}

// add reports whether there is room for more.
func (r *reader) add(record Record) bool {
	if r.records = append(r.records, record); len(r.records) > maxRecords {
		r.overflow = errTooMany
	}
	return r.overflow == nil
}

var (
	errTooMany  = refuse("it holds more than %d records, the limit for a file; use a part of it", maxRecords)
	errTooLarge = refuse("it unpacks to %w", textfile.ErrTooLarge)
)

// checkCount refuses a text that has too many of the marks, before a parser allocates for each.
func checkCount(text []byte, marks string, limit int, what string) *FileError {
	count := 0
	for _, mark := range []byte(marks) {
		count += bytes.Count(text, []byte{mark})
	}
	if count > limit {
		return refuse("it holds more than %d %s, the limit for a file; use a part of it", limit, what)
	}
	return nil
}

// cellBytes is what even an empty value takes in memory.
const cellBytes = 16

// count is for formats that store a repeated value once, so that their size says little.
func (r *reader) count(bytes int) {
	if r.unpacked += bytes; r.unpacked > textfile.MaxFileBytes {
		r.overflow = errTooLarge
	}
}

func (r *reader) fitOf(names []string) Fit { return r.fit(Keys(names)) }

// Keys is the [Key] of each name that has one.
func Keys(names []string) (keys []string) {
	for _, name := range names {
		if key := Key(name); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func newRecord(line int) Record { return Record{Line: line, fields: map[string]field{}} }

// A title above a table may start with a bracket too, as in "[draft] problems".
var (
	startOfJSON = regexp.MustCompile(`^(?:\{|\[\s*(?:[\[\]{"]|$))`)
	startOfXML  = regexp.MustCompile(`^\s*<(?:[?!]|\pL[^<>]*>\s*<)`)
)

func (r *reader) readText(content []byte, encoding string) *FileError {
	decoded, err := textfile.ToUTF8(content, cmp.Or(encoding, declaredEncoding(content)))
	if err != nil && bytes.IndexByte(content, 0) >= 0 {
		return refuse(`not a text file; %s. For UTF-16 with no byte order mark, give "utf-16le" or "utf-16be" %s`,
			saveAsText, inEncodingKey)
	} else if fault, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return &FileError{fault.Line, fmt.Errorf("%w; save it as UTF-8, or give its encoding %s, such as %s",
			err, inEncodingKey, textfile.UsualEncodings)}
	} else if err != nil {
		return &FileError{Err: err}
	}
	if fault := checkCount(decoded, delimiters, 16_000_000, "commas and other separators"); fault != nil {
		return fault
	}
	switch decoded = withoutWrapping(decoded); {
	case len(bytes.TrimSpace(decoded)) == 0:
		return refuse("the file is empty; write the problems in it")
	case startOfJSON.Match(skipSpaceAndComments(decoded)):
		return r.readJSON(decoded)
	case startOfXML.Match(decoded):
		return r.readXML(decoded)
	}
	r.readTable(r.delimited(decoded))
	return nil
}

const (
	saveAsText    = "save the problems as CSV, JSON or Parquet"
	inEncodingKey = "in data.encoding or --encoding"
)

// withoutWrapping keeps the line numbers. Files that were joined have a byte order mark in the middle, fixed-width
// exports pad with NUL, DOS ends with Ctrl-Z, and what was copied from Markdown has a fence.
func withoutWrapping(text []byte) []byte {
	for _, filler := range [][]byte{[]byte("\uFEFF"), {0}} {
		if bytes.Contains(text, filler) {
			text = bytes.ReplaceAll(text, filler, nil)
		}
	}
	text, fence := bytes.TrimSuffix(text, []byte("\x1a")), []byte("```")
	if firstEnd := bytes.IndexByte(text, '\n'); firstEnd >= 0 && bytes.HasPrefix(text, fence) {
		return bytes.TrimSuffix(bytes.TrimRight(text[firstEnd:], " \t\n"), fence)
	}
	return text
}

func countNewlines(text []byte) int { return bytes.Count(text, []byte("\n")) }
