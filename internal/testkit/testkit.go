// Package testkit holds what tests share: data, Python and its readers, tiny pretrained models, and the stand-in GPU.
package testkit

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mathtree/dataset"
	"mathtree/internal/tinybert"
)

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError expects an error that contains text.
func WantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error is %v, want one with %q", err, text)
	}
}

// Slow skips a test under -short.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped: too slow for -short")
	}
}

// InRepository is the absolute form of a path from the repository's root.
func InRepository(path string) string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "../..", path)
}

// Python runs the interpreter that `make test` found, and returns its standard output.
func Python(t testing.TB, args ...string) []byte {
	t.Helper()
	Slow(t)
	python := InRepository("cgo/build/python")
	if _, err := os.Stat(python); err != nil {
		t.Skip("skipped: needs Python's torch, which `make test` sets up")
	}
	return output(t, python, args)
}

func output(t testing.TB, python string, args []string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.Command(python, args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("python %s: %v\n%s", args[0], err, &complaints)
	}
	return output
}

// Data loads the standard split of a data set, or skips the test if its files are absent.
func Data(t testing.TB, name string) (*dataset.Splits, *dataset.Vocabulary) {
	t.Helper()
	if name != "synthetic" {
		Slow(t)
	}
	config := dataset.Config{Name: name, Split: "standard", MinWordCount: 5, MinConstantCount: 5}
	splits, err := dataset.Load(config)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("skipped: needs %s under MATHTREE_DATA", name)
	}
	Check(t, err)
	return splits, dataset.BuildVocabulary(splits.Train, config)
}

// Pretrained writes a tiny model of a kind, and gives the overrides that choose it, with further keys of its table.
func Pretrained(t testing.TB, kind string, keys ...string) (overrides []string) {
	t.Helper()
	folder := t.TempDir()
	Check(t, tinybert.Write(folder, kind))
	for _, key := range append([]string{"model=" + folder}, keys...) {
		overrides = append(overrides, "encoder.pretrained."+key)
	}
	return append(overrides, "encoder.name=pretrained")
}
