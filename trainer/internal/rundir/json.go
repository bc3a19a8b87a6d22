package rundir

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
)

// ReadJSON decodes a file of one value.
func ReadJSON(path string, value any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// ReadLines decodes a file of one JSON line a value.
func ReadLines[T any](path string) (values []T, _ error) {
	content, err := os.ReadFile(path)
	for line := range bytes.Lines(content) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", path, err)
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
