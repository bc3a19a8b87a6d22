package preprocess

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"unicode/utf8"

	"mathtree/internal/script"
	"mathtree/internal/textfile"
)

const (
	separators    = " \t" // ASCII only: published files have words made of other white space, such as U+00A0
	maxLineBytes  = 1 << 24
	gzipMagic     = "\x1f\x8b"
	zipMagic      = "PK\x03\x04"
	useTextFormat = "use a word2vec or GloVe text file, with a word and its numbers on each line"
)

// ReadVectors returns, by index in words, the vectors that a word2vec or GloVe text file has for them.
// The file may be gzipped. An exact match wins, and otherwise the first entry that lower-cases to the word.
func ReadVectors(path string, words []string, width int) (found map[int][]float32, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("word vectors: %w", err)
	}
	defer file.Close()
	content := bufio.NewReader(file)
	if head, _ := content.Peek(len(gzipMagic)); string(head) == gzipMagic {
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, explainReadError(err))
		}
		content = bufio.NewReader(unzipped)
	}
	head, _ := content.Peek(content.Size()) // the scanner meets any error again
	if bytes.HasPrefix(head, []byte(zipMagic)) {
		return nil, fmt.Errorf("%s: this is a zip archive; unzip it and name one of its files", path)
	}
	r := &vectorReader{
		width: width, hasControlBytes: bytes.ContainsFunc(head, isControl),
		ids: map[string]int{}, firstFields: map[string]bool{}, found: map[int][]float32{}, exact: map[int]bool{},
	}
	for id, word := range words {
		r.ids[word], r.firstFields[script.Lower(firstField([]byte(word)))] = id, true
	}
	lines := textfile.NewLines(content, maxLineBytes)
	number, err := r.readAll(lines)
	// A failed read comes first, because it leaves half a line that has faults of its own.
	if err = cmp.Or(explainReadError(lines.Err()), err); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, max(number, 1), err)
	}
	if len(r.found) == 0 {
		return nil, fmt.Errorf("%s: none of the vocabulary's %d words is in it; use UTF-8 vectors in its language",
			path, len(words))
	}
	return r.found, nil
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

func explainReadError(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("the next line is longer than %d MiB; %s", maxLineBytes>>20, useTextFormat)
	case corrupt, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return fmt.Errorf("the gzip data is cut short or damaged (%w); download the file again", err)
	}
	return err
}

type vectorReader struct {
	width           int
	hasControlBytes bool // only a hint of a binary file, since a word from the web may hold anything
	ids             map[string]int
	firstFields     map[string]bool // of the words, in lower case: a line that starts otherwise is passed over
	found           map[int][]float32
	exact           map[int]bool
}

// readAll also returns the number of the line that it came to.
func (r *vectorReader) readAll(lines *textfile.Lines) (number int, err error) {
	var entries, promised, headerWidth int
	for err == nil && lines.Scan() {
		number++
		line := bytes.TrimRight(lines.Bytes(), separators)
		if len(line) == 0 {
			continue
		}
		if entries == 0 && headerWidth == 0 {
			if promised, headerWidth = parseHeader(line); headerWidth > 0 {
				continue
			}
		}
		if entries++; entries == 1 {
			err = r.checkFirstEntry(line, headerWidth)
		}
		err = cmp.Or(err, r.readEntry(line))
	}
	if entries == 0 && headerWidth == 0 {
		err = errors.New("the file is empty; " + useTextFormat)
	} else if err == nil && entries < promised {
		err = fmt.Errorf("the file ends after %d of the %d entries that its header promises; download it again",
			entries, promised)
	}
	return number, err
}

// parseHeader reads word2vec's first line: the number of entries and their width. Any other line gives zeros.
func parseHeader(line []byte) (entries, width int) {
	first, rest := splitEntry(line, 1)
	entries, entriesErr := strconv.Atoi(string(first))
	width, widthErr := strconv.Atoi(string(slices.Concat(rest...)))
	if entriesErr != nil || widthErr != nil || entries < 0 || width < 1 {
		return 0, 0
	}
	return entries, width
}

// checkFirstEntry makes sure that the file is text, and has the wanted width. Without a header, headerWidth is 0.
func (r *vectorReader) checkFirstEntry(line []byte, headerWidth int) error {
	const mostFields = 1 << 16 // far more than any width; or a small gzip could take much memory
	_, fields := splitEntry(line, mostFields)
	seemingWidth := trailingNumbers(fields)
	fileWidth := cmp.Or(headerWidth, seemingWidth)
	isWhole := seemingWidth > 0 && seemingWidth >= fileWidth
	switch {
	case !isWhole && (r.hasControlBytes || !utf8.Valid(bytes.Join(fields, []byte(" ")))):
		return errors.New("this is a binary file; convert it to word2vec's text format, " +
			"as gensim's save_word2vec_format does with binary=False")
	case len(fields) == mostFields:
		return fmt.Errorf("the line has over %d fields; %s", mostFields, useTextFormat)
	case fileWidth == r.width:
		return nil
	case headerWidth == 0 && len(fields) == r.width: // the width is right, so one of the numbers is wrong
		_, err := parseVector(fields)
		return err
	case fileWidth == 0:
		return errors.New("the line does not end in numbers; " + useTextFormat)
	default:
		return fmt.Errorf("the vectors are %d wide, not %d; set encoder.embedding to %[1]d", fileWidth, r.width)
	}
}

func (r *vectorReader) readEntry(line []byte) error {
	// Millions of lines are not worth splitting, if they have room for their numbers.
	if bytes.Count(line, []byte(" "))+bytes.Count(line, []byte("\t")) >= r.width &&
		!r.firstFields[script.Lower(firstField(line))] {
		return nil
	}
	word, numbers := splitEntry(line, r.width)
	if len(numbers) < r.width {
		return fmt.Errorf("%.20q has %d of %d numbers; complete the line, or download the file again",
			word, len(numbers), r.width)
	}
	id, isExact := r.ids[string(word)]
	wanted := isExact && !r.exact[id]
	if !isExact {
		id, wanted = r.ids[script.Lower(word)]
		wanted = wanted && r.found[id] == nil
	}
	if !wanted {
		return nil
	}
	vector, err := parseVector(numbers)
	r.found[id], r.exact[id] = vector, isExact
	return err
}

// splitEntry counts the numbers off from the right, because a GloVe word may contain spaces.
// It returns fewer than width numbers if the line has no more.
func splitEntry(line []byte, width int) (word []byte, numbers [][]byte) {
	for len(numbers) < width {
		at := bytes.LastIndexAny(line, separators)
		if at < 0 {
			break
		}
		numbers = append(numbers, line[at+1:])
		line = bytes.TrimRight(line[:at], separators)
	}
	slices.Reverse(numbers)
	return bytes.TrimLeft(line, separators), numbers
}

// trailingNumbers is the width that an entry seems to have.
func trailingNumbers(fields [][]byte) int {
	count := 0
	for _, field := range slices.Backward(fields) {
		if _, err := strconv.ParseFloat(string(field), 32); errors.Is(err, strconv.ErrSyntax) {
			break
		}
		count++
	}
	return count
}

func firstField(line []byte) []byte {
	line = bytes.TrimLeft(line, separators)
	if at := bytes.IndexAny(line, separators); at >= 0 {
		return line[:at]
	}
	return line
}

func parseVector(numbers [][]byte) ([]float32, error) {
	vector := make([]float32, len(numbers))
	for i, number := range numbers {
		value, err := strconv.ParseFloat(string(number), 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("%.20q is not a finite number; correct it, or download the file again", number)
		}
		vector[i] = float32(value)
	}
	return vector, nil
}
