package safewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/internal/settings"
)

// A Guard lets no file go over an input or among a run's own files. Unless forced, it lets none replace anything but an
// empty file, or one of its own kind. Its refusals match [settings.ErrWrong].
type Guard struct {
	Inputs []string
	Hashes []string                 // the SHA-256 of inputs whose paths may be from another working directory
	RunOf  func(path string) string // if set, the run that an absolute path belongs to, or ""
	Force  bool
}

// Files are contents by their paths.
type Files map[string][]byte

// In takes the paths from a folder.
func (f Files) In(dir string) Files {
	placed := Files{}
	for name, content := range f {
		placed[filepath.Join(dir, name)] = content
	}
	return placed
}

// Write makes the files' folders if need be. It replaces none until the rule has passed all, and all are on the disk.
// It adds to a stream, such as a pipe.
func (g Guard) Write(kind Kind, files Files) error {
	targets := Files{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		target, err := g.Check(path, kind)
		if err != nil {
			return err
		}
		targets[target] = files[path]
	}
	if kind.ledger != "" {
		if _, err := g.Protect(kind.ledger); err != nil {
			return err
		}
	}
	whole := map[string]Content{}
	for target, content := range targets {
		var err error
		switch {
		case isStandardOutput(target): // opening it again would lose its position
			_, err = os.Stdout.Write(content)
		case IsStream(target):
			err = Append(target, content)
		default:
			whole[target], err = Bytes(content), os.MkdirAll(filepath.Dir(target), 0o777)
		}
		if err != nil {
			return err
		}
	}
	return replace(whole, kind.ledger)
}

// Check refuses a path that must not be written. Otherwise it gives the file behind any symbolic links, which need
// not exist, nor its folder.
func (g Guard) Check(path string, kind Kind) (target string, err error) {
	if target, err = g.Protect(path); err != nil {
		return "", err
	}
	switch info, err := os.Stat(path); {
	case strings.HasSuffix(path, "/") || err == nil && info.IsDir():
		return "", settings.Wrongf("%s is a folder; name a file", path)
	case err == nil && (info.Size() == 0 || IsStream(target)):
		return target, nil
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return target, nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	switch {
	case g.Force && slices.Contains(g.Hashes, hashOf(file)):
		return "", settings.Wrongf("%s holds data that the model was trained or tested on; write elsewhere", path)
	case !g.Force && !kind.Recognises(file):
		return "", settings.Wrongf("%s exists, and is not %s; write elsewhere, move it away, or replace it with --force",
			path, kind.Noun)
	}
	return target, nil
}

// Protect is the part of [Guard.Check] that asks only where a path leads. It takes a folder too.
func (g Guard) Protect(path string) (target string, _ error) {
	links, err := follow(path)
	if err != nil {
		return "", err
	}
	target = links[len(links)-1]
	info, _ := os.Stat(path)
	if info != nil && !info.Mode().IsRegular() && !info.IsDir() {
		return target, nil // a terminal may be both an input and an output
	}
	for _, link := range links {
		if g.RunOf != nil && g.RunOf(link) != "" {
			return "", settings.Wrongf("%s belongs to a run, the one in %s; write elsewhere", path, g.RunOf(link))
		}
	}
	for _, input := range g.Inputs {
		other, _ := os.Stat(input) // which tells hard links too
		if way, err := follow(input); os.SameFile(info, other) || err == nil && slices.Contains(links, way[len(way)-1]) {
			return "", settings.Wrongf("writing %s would overwrite the input %s; write elsewhere", path, input)
		}
	}
	return target, nil
}

// IsStream knows what no rename may replace: a device, a pipe, or a file that the shell has opened for us.
func IsStream(target string) bool {
	info, err := os.Stat(target)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(target) || isStandardOutput(target))
}

func isDescriptor(target string) bool { return strings.HasPrefix(target, "/proc/") }

func isStandardOutput(target string) bool {
	info, _ := os.Stat(target)
	standard, _ := os.Stdout.Stat()
	return os.SameFile(info, standard)
}

// follow lists the places that a path leads through, as absolute paths: itself, and where each symbolic link points.
func follow(path string) (links []string, _ error) {
	const most = 40 // as in Linux
	dir, err := os.Getwd()
	if err != nil && !filepath.IsAbs(path) {
		return nil, err
	}
	for next := path; len(links) < most; {
		if !filepath.IsAbs(next) {
			next = dir + "/" + next
		}
		next = realPlace(next)
		links = append(links, next)
		to, err := os.Readlink(next)
		if err != nil || isDescriptor(next) {
			return links, nil
		}
		dir, next = filepath.Dir(next), to
	}
	return nil, fmt.Errorf("%s is a loop of symbolic links", path)
}

// realPlace resolves the links among a path's folders, as far as those exist. Cleaning the path first would take ".."
// out of a link's folder and not its target's.
func realPlace(path string) string {
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if dir == "" {
		return "/"
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		resolved = realPlace(dir)
	}
	return filepath.Join(resolved, name)
}
