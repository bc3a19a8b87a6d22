package preprocess

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"mathtree/internal/script"
)

const useTextFormat = "use a word2vec or GloVe text file, with a word and its numbers on each line"

var errBinary = errors.New("this is a binary file; convert it to word2vec's text format, " +
	"as gensim's save_word2vec_format does with binary=False")

// ReadVectors returns, by index in words, the vectors that a word2vec or GloVe text file has for them.
// The file may be gzipped. An exact match wins, and otherwise the first entry that lower-cases to the word.
func ReadVectors(path string, words []string, width int) (found map[int][]float32, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("word vectors: %w", err)
	}
	defer file.Close()
	lines, err := newLines(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := newReader(lines, words, width)
	// A failed read comes first, because it leaves half a line that has faults of its own.
	if err := r.readAll(); err != nil || lines.err() != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, max(lines.number, 1), cmp.Or(lines.err(), err))
	}
	if len(r.found) == 0 {
		return nil, fmt.Errorf("%s: none of the vocabulary's %d words is in it; use UTF-8 vectors in its language",
			path, len(words))
	}
	return r.found, nil
}

type reader struct {
	lines       *lines
	width       int
	ids         map[string]int
	firstFields map[string]bool // of the words, in lower case: a line that starts otherwise is passed over
	found       map[int][]float32
	exact       map[int]bool
}

func newReader(lines *lines, words []string, width int) *reader {
	r := &reader{
		lines: lines, width: width,
		ids: map[string]int{}, firstFields: map[string]bool{}, found: map[int][]float32{}, exact: map[int]bool{},
	}
	for id, word := range words {
		r.ids[word] = id
		r.firstFields[script.Lower(firstField([]byte(word)))] = true
	}
	return r
}

func (r *reader) readAll() error {
	if !r.lines.next() {
		return errors.New("the file is empty; " + useTextFormat)
	}
	promised, headerWidth, hasHeader := parseHeader(r.lines.text)
	entries := 0
	for more := !hasHeader || r.lines.next(); more; more = r.lines.next() {
		if entries++; entries == 1 {
			if err := r.checkFirstEntry(headerWidth); err != nil {
				return err
			}
		}
		if err := r.readEntry(r.lines.text); err != nil {
			return err
		}
	}
	if entries < promised {
		return fmt.Errorf("the file ends after %d of the %d entries that its header promises; download it again",
			entries, promised)
	}
	return nil
}

// checkFirstEntry makes sure that the file is text, and has the wanted width. Without a header, headerWidth is 0.
func (r *reader) checkFirstEntry(headerWidth int) error {
	const mostFields = 1 << 16 // far more than any width; or a small gzip could take much memory
	_, fields := splitEntry(r.lines.text, mostFields)
	seemingWidth := trailingNumbers(fields)
	fileWidth := cmp.Or(headerWidth, seemingWidth)
	isWhole := seemingWidth > 0 && seemingWidth >= fileWidth
	switch {
	case !isWhole && (r.lines.hasControlBytes || slices.ContainsFunc(fields, isInvalidUTF8)):
		return errBinary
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

func isInvalidUTF8(field []byte) bool { return !utf8.Valid(field) }

func (r *reader) readEntry(line []byte) error {
	if mayHaveWidth(line, r.width) && !r.firstFields[script.Lower(firstField(line))] {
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
