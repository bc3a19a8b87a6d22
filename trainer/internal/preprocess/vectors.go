package preprocess

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"mathtree/internal/script"
	"mathtree/internal/textfile"
)

const (
	separators   = " \t" // ASCII only: published files have words made of other white space, such as U+00A0
	maxLineBytes = 1 << 24
	gzipMagic    = "\x1f\x8b"
)

var errNoVectors = errors.New("this is no word2vec or GloVe text file, with a word and its numbers on each line; " +
	"unpack a zip archive, and convert a binary file as gensim's save_word2vec_format does with binary=False")

// ReadVectors returns, by index in words, the vectors that a word2vec or GloVe text file has for them.
// The file may be gzipped. An exact match wins, and otherwise the first entry that lower-cases to the word.
func ReadVectors(path string, words []string, width int) (found map[int][]float32, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("word vectors: %w", err)
	}
	defer file.Close()
	buffer := bufio.NewReader(file)
	content := io.Reader(buffer)
	if head, _ := buffer.Peek(len(gzipMagic)); string(head) == gzipMagic {
		if content, err = gzip.NewReader(buffer); err != nil {
			return nil, fmt.Errorf("%s: broken gzip: %w; download the file again", path, err)
		}
	}
	r := vectorReader{width, map[string]int{}, map[string]bool{}, map[int][]float32{}, map[int]bool{}}
	for id, word := range words {
		r.ids[word], r.firstFields[script.Lower(firstField([]byte(word)))] = id, true
	}
	lines := textfile.NewLines(content, maxLineBytes)
	number, err := r.readAll(lines)
	if lines.Err() != nil { // this comes first, because it leaves half a line that has faults of its own
		err = fmt.Errorf("%w; the file may be damaged, or have a line of over %d MiB", lines.Err(), maxLineBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, max(number, 1), err)
	} else if len(r.found) == 0 {
		return nil, fmt.Errorf("%s: none of the vocabulary's %d words is in it; use UTF-8 vectors in its language",
			path, len(words))
	}
	return r.found, nil
}

type vectorReader struct {
	width       int
	ids         map[string]int
	firstFields map[string]bool // of the words, in lower case: a line that starts otherwise is passed over
	found       map[int][]float32
	exact       map[int]bool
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
	if err == nil && entries < promised {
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
	const widest = 1 << 16 // far more than any width; or a small gzip could take much memory
	_, fields := splitEntry(line, widest)
	numbers := 0
	for _, field := range slices.Backward(fields) {
		if _, err := strconv.ParseFloat(string(field), 32); errors.Is(err, strconv.ErrSyntax) {
			break
		}
		numbers++
	}
	if numbers < max(headerWidth, 1) || numbers == widest {
		return errNoVectors
	} else if width := cmp.Or(headerWidth, numbers); width != r.width {
		return fmt.Errorf("the vectors are %d wide, not %d; set encoder.embedding to %[1]d", width, r.width)
	}
	return nil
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
