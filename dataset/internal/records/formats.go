package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mathtree/internal/textfile"
)

const (
	saveAsText = "save the problems as CSV, JSON or Parquet"
	unpackIt   = "unpack it and name the file inside"
)

// unreadFormats are known by their first bytes, which are parted by | where there is a choice.
var unreadFormats = []struct{ starts, name, advice string }{
	{"\xd0\xcf\x11\xe0", "an old .xls workbook or another Office file, or one with a password",
		"save it as .xlsx or CSV, with no password"},
	{"ARROW1\x00", "an Arrow or Feather file", saveAsText},
	{"\xff\xff\xff\xff", "an Arrow stream", saveAsText},
	{"\x80\x02|\x80\x03|\x80\x04|\x80\x05", "a Python pickle", saveAsText},
	{"\x93NUMPY", "a NumPy array", saveAsText},
	{"\x89HDF", "an HDF5 file", saveAsText},
	{"SQLite format 3\x00", "an SQLite database", saveAsText},
	{"%PDF-", "a PDF document", saveAsText},
	{"BZh91AY", "a bzip2 archive", unpackIt},
	{"\xfd7zXZ", "an xz archive", unpackIt},
	{"\x28\xb5\x2f\xfd", "a Zstandard archive", unpackIt},
	{"7z\xbc\xaf", "a 7z archive", unpackIt},
	{"Rar!\x1a", "a RAR archive", unpackIt},
	{"version https://git-lfs", "a pointer of Git LFS", `run "git lfs pull" to get the file itself`},
}

func (r *reader) readAny(content []byte, encoding string) error {
	startsWith := func(start string) bool { return bytes.HasPrefix(content, []byte(start)) }
	for _, format := range unreadFormats {
		if slices.ContainsFunc(strings.Split(format.starts, "|"), startsWith) {
			return fmt.Errorf("this is %s; %s", format.name, format.advice)
		}
	}
	switch {
	case startsWith("PAR1"):
		return r.readParquet(content)
	case startsWith("PK\x03\x04"):
		return r.readWorkbook(content)
	case bytes.HasPrefix(content[min(len(content), 256):], []byte("\x00ustar")): // after a file's name
		return errors.New("this is a tar archive; " + unpackIt)
	}
	return r.readText(content, encoding)
}

// catchDamage is deferred by the readers whose libraries trust a file's offsets.
func catchDamage(name string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(name, cause)
	}
}

func damaged(name string, cause any) error {
	return fmt.Errorf("this is %s, but it is cut short or damaged (%.200q); copy or save it again", name, fmt.Sprint(cause))
}

// A title above a table may start with a bracket too, as in "[draft] problems".
var (
	startOfJSON = regexp.MustCompile(`^(?:\{|\[\s*(?:[\[\]{"]|$))`)
	startOfXML  = regexp.MustCompile(`^\s*<(?:[?!]|\pL[^<>]*>\s*<)`)
)

func (r *reader) readText(content []byte, encoding string) error {
	decoded, err := textfile.ToUTF8(content, cmp.Or(encoding, declaredEncoding(content)))
	if err != nil && bytes.IndexByte(content, 0) >= 0 {
		return fmt.Errorf(`not a text file; %s. For UTF-16 with no byte order mark, give "utf-16le" or "utf-16be" %s`,
			saveAsText, inEncodingKey)
	} else if fault, ok := errors.AsType[*textfile.EncodingError](err); ok {
		r.faultLine = fault.Line
		return fmt.Errorf("%w; save it as UTF-8, or give its encoding %s, such as %s",
			err, inEncodingKey, textfile.UsualEncodings)
	} else if err != nil {
		return err
	}
	if err := checkCount(decoded, delimiters, 16_000_000, "commas and other separators"); err != nil {
		return err
	}
	switch decoded = withoutWrapping(decoded); {
	case len(bytes.TrimSpace(decoded)) == 0:
		return errors.New("the file is empty; write the problems in it")
	case startOfJSON.Match(skipSpaceAndComments(decoded)):
		return r.readJSON(decoded)
	case startOfXML.Match(decoded):
		return r.readXML(decoded)
	}
	r.readTable(r.delimited(decoded))
	return nil
}

const inEncodingKey = "in data.encoding or --encoding"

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
