// Package textfile is the one way from a user's bytes to text: [ReadFile], [Unzip] and [ToUTF8] for a whole file, and
// [Lines] for a stream.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

// MaxFileBytes bounds a file that is read whole, and what it unpacks to. Ape210K's training file is a third of it.
const MaxFileBytes = 256 << 20

// ErrTooLarge is in the error for a file past MaxFileBytes.
var ErrTooLarge = fmt.Errorf("more than %d MiB, the limit for a file; use a part of it", MaxFileBytes>>20)

// ReadFile reads a whole file, which may be a pipe, as it is.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := readAll(file)
	if errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s: it holds %w", path, err)
	}
	return content, err
}

// Unzip unpacks gzip, and returns anything else as it is.
func Unzip(content []byte) ([]byte, error) {
	if !bytes.HasPrefix(content, []byte("\x1f\x8b")) {
		return content, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(content))
	if err == nil {
		content, err = readAll(reader)
	}
	switch {
	case errors.Is(err, ErrTooLarge):
		return nil, fmt.Errorf("it unpacks to %w", err)
	case err != nil:
		return nil, fmt.Errorf("broken gzip: %w; copy or compress the file again", err)
	}
	return content, nil
}

func readAll(source io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(source, MaxFileBytes+1))
	if len(content) > MaxFileBytes {
		return nil, ErrTooLarge
	}
	return content, err
}
