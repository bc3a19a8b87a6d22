package cgo

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unsafe"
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

// verify confirms that libtorch put each tensor where the manifest says.
func (m manifest) verify(file *os.File) error {
	archive, err := readArchive(file)
	if err != nil {
		return err
	}
	for name, want := range m {
		if got := archive.records[want.Record]; got == nil || got.CRC32 != want.CRC32 {
			return fmt.Errorf("libtorch %s did not store %s in record %s", LibtorchVersion(), name, want.Record)
		}
	}
	return nil
}

// An Archive reads what [Module.Write] wrote. It checks every checksum that it meets and runs none of the code.
type Archive struct {
	file    *os.File
	records map[string]*zip.File
}

// OpenArchive opens the archive at path.
func OpenArchive(path string) (*Archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	archive, err := readArchive(file)
	if err != nil {
		file.Close()
	}
	return archive, err
}

func readArchive(file *os.File) (*Archive, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("not a TorchScript archive, or cut short: %w", err)
	}
	archive := &Archive{file: file, records: map[string]*zip.File{}}
	for _, entry := range reader.File {
		_, name, _ := strings.Cut(entry.Name, "/") // all records share one top folder
		archive.records[name] = entry
	}
	return archive, nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.file.Close() }

// File reads an extra file. The error for an absent one wraps [fs.ErrNotExist].
func (a *Archive) File(name string) ([]byte, error) {
	entry := a.records["extra/"+name]
	if entry == nil {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if entry.UncompressedSize64 > maxFileBytes {
		return nil, fmt.Errorf("%s is damaged: it claims %d bytes", name, entry.UncompressedSize64)
	}
	content := make([]byte, entry.UncompressedSize64)
	if err := readRecord(entry, content, entry.CRC32); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return content, nil
}

// Load overwrites each tensor with the stored one of the same name.
func (a *Archive) Load(device *Device, tensors map[string]Tensor) error {
	listing, err := a.File(manifestFile)
	if err != nil {
		return err
	}
	var stored manifest
	if err := json.Unmarshal(listing, &stored); err != nil {
		return fmt.Errorf("%s is damaged: %w", manifestFile, err)
	}
	for name, tensor := range tensors {
		source, found := stored[name]
		if !found {
			return fmt.Errorf("tensor %s is missing", name)
		}
		if err := Run(device, func(s *Scope) { a.assign(tensor.In(s), source) }); err != nil {
			return fmt.Errorf("tensor %s: %w", name, err)
		}
	}
	return nil
}

func (a *Archive) assign(tensor Tensor, source record) {
	shape := tensor.Shape()
	if source.Type != float32Type || !slices.Equal(source.Shape, shape) {
		panic(fmt.Errorf("stored as %s %v, but the model needs %s %v", source.Type, source.Shape, float32Type, shape))
	}
	values := make([]float32, elements(shape))
	if err := readRecord(a.records[source.Record], bytesOf(values), source.CRC32); err != nil {
		panic(fmt.Errorf("damaged: %w", err))
	}
	tensor.Assign(tensor.Scope().Floats(values, shape...))
}

func readRecord(entry *zip.File, into []byte, checksum uint32) error {
	if entry == nil || entry.UncompressedSize64 != uint64(len(into)) {
		return errors.New("its record is missing or has the wrong size")
	}
	reader, err := entry.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	if _, err := io.ReadFull(reader, into); err != nil {
		return err
	}
	if crc32.ChecksumIEEE(into) != checksum {
		return zip.ErrChecksum
	}
	return nil
}

func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}
