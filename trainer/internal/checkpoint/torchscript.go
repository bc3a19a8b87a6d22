package checkpoint

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"mathtree/cgo"
)

const (
	manifestFile = "tensors.json"
	float32Type  = "float32"
	maxFileBytes = 256 << 20
)

// A manifest says where each tensor's values are, so that a reader needs neither the pickle nor the code.
type manifest map[string]record

type record struct {
	Record string `json:"record"`
	Type   string `json:"type"`
	Shape  []int  `json:"shape"`
	CRC32  uint32 `json:"crc32"`
}

// writeTorchScript fills an empty file, and confirms that libtorch put each tensor where the manifest says.
func writeTorchScript(file *os.File, module cgo.Snapshot, header []byte) error {
	tensors := manifest{}
	module.Each(func(name string, shape []int, values []byte) {
		tensors[name] = record{fmt.Sprint("data/", len(tensors)), float32Type, shape, crc32.ChecksumIEEE(values)}
	})
	listing, _ := json.Marshal(tensors) // of strings and integers
	if err := module.Write(file, map[string][]byte{headerFile: header, manifestFile: listing}); err != nil {
		return err
	}
	written, err := readTorchScript(file)
	if err == nil {
		err = written.holds(tensors)
	}
	if err != nil {
		return fmt.Errorf("in what libtorch %s wrote, %w", cgo.LibtorchVersion(), err)
	}
	return nil
}

// A torchScript is the records of an archive, which is a zip file. Reading one checks its checksum.
type torchScript map[string]*zip.File

func readTorchScript(file *os.File) (torchScript, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("not a TorchScript archive, or cut short: %w", err)
	}
	records := torchScript{}
	for _, entry := range reader.File {
		_, name, _ := strings.Cut(entry.Name, "/") // all records share one top folder
		records[name] = entry
	}
	return records, nil
}

func contentOf(entry *zip.File) ([]byte, error) {
	reader, err := entry.Open()
	if err != nil {
		return nil, withoutPath(err) // a wild offset fails as a read of the file
	}
	defer reader.Close()
	content := make([]byte, entry.UncompressedSize64)
	if _, err = io.ReadFull(reader, content); err == nil && crc32.ChecksumIEEE(content) != entry.CRC32 {
		err = zip.ErrChecksum
	}
	return content, withoutPath(err)
}

func (t torchScript) decode(name string, into any) error {
	entry := t["extra/"+name]
	if entry == nil {
		return fmt.Errorf("mathtree did not write it: it has no %s", name)
	} else if entry.UncompressedSize64 > maxFileBytes {
		return fmt.Errorf("%s is damaged: it claims %d bytes", name, entry.UncompressedSize64)
	}
	content, err := contentOf(entry)
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

func (t torchScript) header() (header json.RawMessage, err error) {
	err = t.decode(headerFile, &header)
	return header, err
}

func (t torchScript) holds(tensors manifest) error {
	for name, want := range tensors {
		if got := t[want.Record]; got == nil || got.CRC32 != want.CRC32 {
			return fmt.Errorf("tensor %s is not as it was saved", name)
		}
	}
	return nil
}

func (t torchScript) fill(device *cgo.Device, tensors map[string]cgo.Tensor) error {
	var stored manifest
	if err := t.decode(manifestFile, &stored); err != nil {
		return err
	} else if err := t.holds(stored); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	for name, tensor := range tensors {
		source, found := stored[name]
		shape, size := tensor.Shape(), 1
		for _, length := range shape {
			size *= length
		}
		switch {
		case !found:
			return fmt.Errorf("tensor %s is missing", name)
		case source.Type != float32Type || !slices.Equal(source.Shape, shape):
			return fmt.Errorf("tensor %s: stored as %s %v, but the model needs %s %v",
				name, source.Type, source.Shape, float32Type, shape)
		case t[source.Record].UncompressedSize64 != 4*uint64(size):
			return fmt.Errorf("tensor %s: damaged: its record has the wrong size", name)
		}
		content, err := contentOf(t[source.Record])
		if err != nil {
			return fmt.Errorf("tensor %s: damaged: %w", name, err)
		}
		values := make([]float32, size)
		_, _ = binary.Decode(content, binary.LittleEndian, values) // which has the right size
		if err := cgo.Run(device, func(s *cgo.Scope) { tensor.Assign(s.Floats(values, shape...)) }); err != nil {
			return err
		}
	}
	return nil
}

// ErrDamaged means that a file does not hold what was saved.
var ErrDamaged = errors.New("damaged")

// Verify checks all of a TorchScript file against its checksums. [File.Load] checks only what it uses.
func Verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	records, err := readTorchScript(file)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	} else if err == nil {
		err = records.verify()
	}
	if err != nil {
		return fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return nil
}

func (t torchScript) verify() error {
	for _, entry := range t {
		reader, err := entry.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, reader)
		}
		if err != nil {
			return withoutPath(err)
		}
	}
	var tensors manifest
	if t["extra/"+headerFile] == nil || t.decode(manifestFile, &tensors) != nil {
		return errors.New("it lacks mathtree's records")
	}
	return t.holds(tensors)
}
