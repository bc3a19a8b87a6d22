// Package configs holds the shipped recipes and tables, so that the program needs no checkout.
//
// A shipped file has a path such as "<shipped>/tables/base/gts.toml", on which package filepath works as on any other.
// [Kind.Find] and [Beside] turn names into paths, and [ReadFile] reads both sorts.
package configs

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed *
var files embed.FS

const (
	root      = "<shipped>/"
	extension = ".toml"
)

// A Kind is a folder of shipped files.
type Kind struct {
	noun, dir string
	summary   *regexp.Regexp
}

// Recipes describe one run each, and Tables a grid of runs.
var (
	Recipes = Kind{"recipe", ".", regexp.MustCompile(`^# (.*?)\.(\n| docs/)`)}
	Tables  = Kind{"table", "tables", regexp.MustCompile(`(?m)^title = "(.*)"`)}
)

// Names lists the shipped files of this kind, without their extension.
func (k Kind) Names() []string {
	names := []string{}
	entries, _ := files.ReadDir(k.dir)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok {
			names = append(names, name)
		}
	}
	return names
}

// Summary says in a line what a shipped file is for: a table's title, or the start of a recipe's first comment.
func (k Kind) Summary(name string) string {
	content, _ := files.ReadFile(filepath.Join(k.dir, name+extension))
	if found := k.summary.FindSubmatch(content); found != nil {
		return string(found[1])
	}
	return ""
}

// Find gives the path that a name on the command line stands for: the file NAME, else NAME.toml, else the shipped one.
func (k Kind) Find(name string) (string, error) {
	if path, ok := find(name); ok {
		return path, nil
	}
	if path, ok := k.shipped(name); ok {
		return path, nil
	}
	return "", fmt.Errorf("%s: %w; name a file or a shipped %s: %s",
		name, fs.ErrNotExist, k.noun, strings.Join(k.Names(), ", "))
}

// Beside gives the path that a name inside the file at from stands for: a file relative to that one, with or without
// its extension, else the shipped one. If there is neither, reading the path fails.
func Beside(from, name string) string {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(filepath.Dir(from), name)
	}
	path, found := find(path)
	// A user's gts.toml that extends "gts" cannot mean itself.
	if shipped, ok := Recipes.shipped(name); ok && (!found || sameFile(path, from)) {
		return shipped
	}
	return path
}

// ReadFile is [os.ReadFile] that also takes the path of a shipped file.
func ReadFile(path string) ([]byte, error) {
	if inner, ok := strings.CutPrefix(path, root); ok {
		return files.ReadFile(inner)
	}
	return os.ReadFile(path)
}

// shipped refuses "./gts", which is no valid path in files, so that a user can insist on a file.
func (k Kind) shipped(name string) (string, bool) {
	if !fs.ValidPath(name) {
		return "", false
	}
	return find(root + filepath.Join(k.dir, strings.TrimSuffix(name, extension)+extension))
}

// find passes over a folder, as a run is often named after its recipe.
func find(path string) (string, bool) {
	for _, candidate := range []string{path, path + extension} {
		info, err := os.Stat(candidate)
		if inner, ok := strings.CutPrefix(candidate, root); ok {
			info, err = fs.Stat(files, inner)
		}
		// Reading will report what else is wrong, such as a permission.
		if err == nil && !info.IsDir() || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return candidate, true
		}
	}
	return path, false
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
