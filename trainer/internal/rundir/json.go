package rundir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// ErrDamaged is for a file of JSON that cannot be decoded.
var ErrDamaged = errors.New("damaged, or not mathtree's")

func decode(path string, content []byte, value any) error {
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
	}
	return nil
}

// ReadJSON decodes a file of one value.
func ReadJSON(path string, value any) error {
	content, err := os.ReadFile(path)
	return cmp.Or(err, decode(path, content, value))
}

// ReadVersioned is [ReadJSON] for a file that must have a "format", and none newer than the one given.
func ReadVersioned(path string, newest int, value any) error {
	var head struct{ Format int }
	switch err := ReadJSON(path, &head); {
	case err != nil:
		return err
	case head.Format > newest:
		return tooNew(path, head.Format, newest)
	case head.Format < 1:
		return fmt.Errorf("%s is %w: it names no format", path, ErrDamaged)
	}
	return ReadJSON(path, value)
}

func tooNew(path string, found, newest int) error {
	return fmt.Errorf("%s has format %d, and this build reads up to %d; upgrade mathtree", path, found, newest)
}

// ReadLines decodes a file of one JSON line a value.
func ReadLines[T any](path string) (values []T, _ error) {
	content, err := os.ReadFile(path)
	for line := range bytes.Lines(content) {
		var value T
		if err := decode(path, line, &value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, err
}

// Indented is one value as a file of JSON.
func Indented(value any) ([]byte, error) {
	content, err := json.MarshalIndent(value, "", "  ")
	return append(content, '\n'), err
}

// Lines has one JSON line a value.
func Lines[T any](values []T) ([]byte, error) {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
	}
	return content.Bytes(), nil
}

// WriteJSON gives one indented value to [Folder.Write] or [Folder.Extend].
func WriteJSON(write func(name string, content []byte) error, name string, value any) error {
	content, err := Indented(value)
	if err != nil {
		return err
	}
	return write(name, content)
}

// WriteLines is [Folder.Extend] with one JSON line a value.
func WriteLines[T any](f *Folder, name string, values []T) error {
	content, err := Lines(values)
	if err != nil {
		return err
	}
	return f.Extend(name, content)
}
