// Package records reads the rows of a file, however it was saved: JSON, a table in text or in Excel, XML or Parquet.
// It tells formats apart by content, and knows nothing of what the fields mean.
package records

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mathtree/internal/textfile"
)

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
	Path    string
	Records []Record
	Names   []string // of the fields of all the records, sorted
	// Header holds the cells of a table's header or, if no row fits, of the first row that could be one.
	Header []string
}

// Fault names the file in an error, and the line unless that is 0.
func (f File) Fault(line int, err error) error {
	if line == 0 {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	return fmt.Errorf("%s:%d: %w", f.Path, line, err)
}

// Read finds the records of a file's content, which may be gzipped. The encoding is for text that is not Unicode.
// The header of a table is the row whose keys fit best; if none fits there are no records.
func Read(path string, content []byte, encoding string, fit func(keys []string) Fit) (File, error) {
	r := reader{File: File{Path: path}, fit: fit}
	content, err := textfile.Unzip(content)
	if err == nil {
		err = r.readAny(content, encoding)
	}
	if err = cmp.Or(r.overflow, err); err != nil {
		return File{}, r.Fault(r.faultLine, err)
	}
	names := map[string]field{}
	for _, record := range r.Records {
		maps.Copy(names, record.fields)
	}
	delete(names, "")
	r.Names = slices.Sorted(maps.Keys(names))
	return r.File, nil
}

// maxRecords keeps a file of very short rows from filling the memory. It is five times Ape210K's.
const maxRecords = 1_000_000

// A reader gathers the records of one file.
type reader struct {
	File
	fit       func(keys []string) Fit
	unpacked  int
	overflow  error
	faultLine int // of the error that ends the reading, if it has one
}

// add reports whether there is room for more.
func (r *reader) add(record Record) bool {
	if r.Records = append(r.Records, record); len(r.Records) > maxRecords {
		r.overflow = errTooMany
	}
	return r.overflow == nil
}

var (
	errTooMany  = fmt.Errorf("it holds more than %d records, the limit for a file; use a part of it", maxRecords)
	errTooLarge = fmt.Errorf("it unpacks to %w", textfile.ErrTooLarge)
)

// checkCount refuses a text that has too many of the marks, before a parser allocates for each.
func checkCount(text []byte, marks string, limit int, what string) error {
	count := 0
	for _, mark := range []byte(marks) {
		count += bytes.Count(text, []byte{mark})
	}
	if count > limit {
		return fmt.Errorf("it holds more than %d %s, the limit for a file; use a part of it", limit, what)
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

func countNewlines(text []byte) int { return bytes.Count(text, []byte("\n")) }
