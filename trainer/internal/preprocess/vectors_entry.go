package preprocess

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// separators are ASCII only: published files have words made of other white space, such as U+00A0.
const separators = " \t"

// parseHeader reads word2vec's first line: the number of entries and their width.
func parseHeader(line []byte) (entries, width int, ok bool) {
	fields := bytes.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
	if len(fields) != 2 {
		return 0, 0, false
	}
	entries, entriesErr := strconv.Atoi(string(fields[0]))
	width, widthErr := strconv.Atoi(string(fields[1]))
	if entriesErr != nil || widthErr != nil || entries < 0 || width < 1 {
		return 0, 0, false
	}
	return entries, width, true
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

// mayHaveWidth is a quick test, for the millions of lines that are not worth splitting.
func mayHaveWidth(line []byte, width int) bool {
	return bytes.Count(line, []byte(" "))+bytes.Count(line, []byte("\t")) >= width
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
