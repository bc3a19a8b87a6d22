package checkpoint

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

const manifestFile = "tensors.json"

// IsExport reports whether [Models.WriteTorchScript] or [Models.WriteSafetensors] wrote a file. A run's checkpoint has
// a position, or if it has taken no step yet, the optimiser's state.
func IsExport(file *os.File) bool {
	if f, err := Open(file.Name()); err == nil {
		defer f.Close()
		c := f.Members[0]
		tensors, _ := f.archive.File(manifestFile)
		return len(c.Position.Epochs) == 0 && c.Position.Step == 0 && !bytes.Contains(tensors, []byte(`"adam`))
	}
	var index struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	const lengthBytes, longestIndex = 8, 100 << 20
	err := json.NewDecoder(io.NewSectionReader(file, lengthBytes, longestIndex)).Decode(&index)
	return err == nil && index.Metadata[formatKey] != ""
}

// ErrDamaged means that a file does not hold what was saved.
var ErrDamaged = errors.New("damaged")

// Verify checks all of a TorchScript file against its checksums. [File.Load] checks only what it uses.
func Verify(path string) error {
	err := verify(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); err == nil || unreadable {
		return err
	}
	return fmt.Errorf("%w (%w)", ErrDamaged, err)
}

func verify(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	checksums := map[string]uint32{}
	var manifest bytes.Buffer
	for _, entry := range archive.File {
		_, name, _ := strings.Cut(entry.Name, "/")
		into := io.Discard
		if checksums[name] = entry.CRC32; name == "extra/"+manifestFile {
			into = &manifest
		}
		record, err := entry.Open()
		if err == nil {
			_, err = io.Copy(into, record)
		}
		if err != nil {
			return withoutPath(err) // a wild offset fails as a read of the file
		}
	}
	var tensors map[string]struct {
		Record string
		CRC32  uint32
	}
	if _, found := checksums["extra/"+headerFile]; !found || json.Unmarshal(manifest.Bytes(), &tensors) != nil {
		return errors.New("it lacks mathtree's records")
	}
	for name, tensor := range tensors {
		if checksum, found := checksums[tensor.Record]; !found || checksum != tensor.CRC32 {
			return fmt.Errorf("tensor %s is not as it was saved", name)
		}
	}
	return nil
}
