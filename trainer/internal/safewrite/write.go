package safewrite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// CheckWritable is [Guard.Check] for a file whose folder must be there, and open to this user.
func (g Guard) CheckWritable(path string, kind Kind) (target string, err error) {
	if target, err = g.Check(path, kind); err != nil || isStream(target) {
		return target, err
	}
	if err := unix.Access(filepath.Dir(target), unix.W_OK); err != nil {
		return "", fmt.Errorf("%s: %w; name a file in a folder that you may write to", path, err)
	}
	return target, nil
}

// Write replaces a file whole or not at all, if the rule allows it. It adds to a stream, such as a pipe.
func (g Guard) Write(path string, kind Kind, content []byte) error {
	target, err := g.CheckWritable(path, kind)
	switch {
	case err != nil:
		return err
	case isStandardOutput(target): // opening it again would lose its position
		_, err = os.Stdout.Write(content)
		return err
	case isStream(target):
		return Append(target, content)
	}
	return Replace(target, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// Place is [Guard.Write] into a folder that it makes if need be.
func (g Guard) Place(path string, kind Kind, content []byte) error {
	target, err := g.Check(path, kind)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return g.Write(path, kind, content)
}

// Append adds to a file, which the caller has checked.
func Append(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// isStream knows what no rename may replace: a device, a pipe, or a file that the shell has opened for us.
func isStream(target string) bool {
	info, err := os.Stat(target)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(target) || isStandardOutput(target))
}

func isDescriptor(target string) bool { return strings.HasPrefix(target, "/proc/") }

func isStandardOutput(target string) bool {
	info, _ := os.Stat(target)
	standard, _ := os.Stdout.Stat()
	return os.SameFile(info, standard)
}
