package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"
)

const bufferBytes = 1 << 16

// Lines streams the lines of Unicode text, whatever ends them, and hands each over as soon as it has ended.
// It guesses nothing: bytes that are not UTF-8 stay as they are. Past its limit, Err gives [bufio.ErrTooLong].
type Lines struct {
	*bufio.Scanner
	maxBytes         int
	afterCR, pending bool
}

// NewLines waits for the first bytes of the source, which tell UTF-16 from UTF-8.
func NewLines(source io.Reader, maxLineBytes int) *Lines {
	buffer := bufio.NewReaderSize(source, bufferBytes)
	start, err := buffer.Peek(1)
	if err == nil && (start[0] == 0 || start[0] >= utf8.RuneSelf) {
		_, err = buffer.Peek(4) // a mark may arrive in parts
	}
	start, _ = buffer.Peek(buffer.Buffered())
	if err == nil {
		source = buffer
	} else { // Peek tells its error only once, and a terminal its end
		source = io.MultiReader(bytes.NewReader(start), ended{err})
	}
	if wide := wideEncoding(start); wide != nil {
		source = wide.NewDecoder().Reader(source)
	}
	l := &Lines{Scanner: bufio.NewScanner(source), maxBytes: maxLineBytes}
	l.Buffer(make([]byte, bufferBytes), maxLineBytes+len("\n\n"))
	l.Split(l.split)
	return l
}

type ended struct{ cause error }

func (e ended) Read([]byte) (int, error) { return 0, e.cause }

// Pending reports whether another whole line has arrived, so that Scan will neither wait nor fail.
func (l *Lines) Pending() bool { return l.pending }

func (l *Lines) split(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	rest := l.withoutLF(data)
	end := lineEnd(rest)
	switch {
	case end > l.maxBytes, end < 0 && len(rest) > l.maxBytes:
		return 0, nil, bufio.ErrTooLong
	case end >= 0:
		line, rest, l.afterCR = rest[:end], rest[end+1:], rest[end] == '\r'
	case atEOF && len(rest) > 0:
		line, rest = rest, nil
	default:
		return 0, nil, nil
	}
	next := lineEnd(l.withoutLF(rest))
	l.pending = 0 <= next && next <= l.maxBytes
	// Files that were joined have a mark at the start of each.
	return len(data) - len(rest), bytes.TrimPrefix(line, []byte(byteOrderMark)), nil
}

// withoutLF drops the second half of a CRLF, which a line cannot wait for.
func (l *Lines) withoutLF(data []byte) []byte {
	if l.afterCR {
		return bytes.TrimPrefix(data, []byte("\n"))
	}
	return data
}

// lineEnd is bytes.IndexAny, but fast enough for gigabytes.
func lineEnd(data []byte) int {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	if line, _, _ = bytes.Cut(line, []byte("\r")); len(line) == len(data) {
		return -1
	}
	return len(line)
}
