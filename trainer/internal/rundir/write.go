package rundir

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"mathtree/internal/safewrite"
)

// Fill replaces a file of the run. The second check shows that the temporary file is in this folder, so the rename
// would not find it in any that took this one's place.
func (f *Folder) Fill(name string, fill safewrite.Content) error {
	if err := f.Check(); err != nil {
		return err
	}
	return safewrite.Write(f.Path(name), func(file *os.File) error { return errors.Join(fill(file), f.Check()) })
}

// Write replaces a file.
func (f *Folder) Write(name string, content []byte) error {
	return f.Fill(name, safewrite.Bytes(content))
}

// Extend is Write for a file that only ever gains lines. One that would lose anything is set aside first.
func (f *Folder) Extend(name string, content []byte) error {
	if old, _ := os.ReadFile(f.Path(name)); len(old) > 0 && (!bytes.HasPrefix(content, old) || old[len(old)-1] != '\n') {
		if err := f.SetAside(name); err != nil {
			return err
		}
	}
	return f.Write(name, content)
}

// Append opens a log.
func (f *Folder) Append(name string) (*os.File, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	return os.OpenFile(f.Path(name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
}

// Copy gives a file's content a second name.
func (f *Folder) Copy(name, to string) error {
	if f.Check() == nil && os.Link(f.Path(name), f.Path(to)) == nil { // safe, since files are replaced and never changed
		return nil
	}
	content, err := os.ReadFile(f.Path(name))
	if err != nil {
		return err
	}
	return f.Write(to, content)
}

// Remove deletes files in their order, if they are there.
func (f *Folder) Remove(names ...string) error {
	for _, name := range names {
		if err := f.Check(); err != nil {
			return err
		}
		if err := os.RemoveAll(f.Path(name)); err != nil {
			return err
		}
	}
	return nil
}

// SetAside renames a damaged file, if it is there.
func (f *Folder) SetAside(name string) error {
	if err := f.Check(); err != nil || !f.Has(name) {
		return err
	}
	kept, err := SetAside(f.Path(name))
	if err == nil && f.Log != nil {
		f.Log.Warn().Str("kept_as", kept).Msg("the file that was there is set aside")
	}
	return err
}

// SetAside renames a file to the first of NAME.damaged, NAME.damaged-2 and so on that is free.
func SetAside(path string) (kept string, _ error) {
	kept = path + ".damaged"
	for n := 2; ; n++ {
		if _, err := os.Lstat(kept); err != nil {
			return kept, os.Rename(path, kept)
		}
		kept = fmt.Sprint(path, ".damaged-", n)
	}
}
