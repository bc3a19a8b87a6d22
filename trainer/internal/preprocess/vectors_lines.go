package preprocess

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"mathtree/internal/textfile"
)

const (
	bufferBytes  = 1 << 16
	maxLineBytes = 1 << 24
	sniffBytes   = 1 << 12

	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04"
)

// lines streams the lines of a file that are not blank.
type lines struct {
	scanner *textfile.Lines
	text    []byte // without trailing white space; valid until the next call of next
	number  int
	// hasControlBytes is only a hint of a binary file, since a word from the web may hold anything.
	hasControlBytes bool
}

func newLines(file io.Reader) (*lines, error) {
	content := bufio.NewReaderSize(file, bufferBytes)
	if startsWith(content, gzipMagic) {
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			return nil, explainReadError(err)
		}
		content = bufio.NewReaderSize(unzipped, bufferBytes)
	}
	if startsWith(content, zipMagic) {
		return nil, errors.New("this is a zip archive; unzip it and name one of its files")
	}
	head, _ := content.Peek(sniffBytes) // the scanner meets any error again
	return &lines{hasControlBytes: bytes.ContainsFunc(head, isControl), scanner: textfile.NewLines(content, maxLineBytes)}, nil
}

func startsWith(content *bufio.Reader, magic string) bool {
	head, _ := content.Peek(len(magic))
	return string(head) == magic
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

func (l *lines) next() bool {
	for l.scanner.Scan() {
		l.number++
		if l.text = bytes.TrimRight(l.scanner.Bytes(), separators); len(l.text) > 0 {
			return true
		}
	}
	return false
}

// err is what kept the file from being read to its end.
func (l *lines) err() error { return explainReadError(l.scanner.Err()) }

func explainReadError(err error) error {
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("the next line is longer than %d MiB; %s", maxLineBytes>>20, useTextFormat)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader),
		errors.As(err, &corrupt):
		return fmt.Errorf("the gzip data is cut short or damaged (%w); download the file again", err)
	default:
		return err
	}
}
