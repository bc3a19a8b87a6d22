package cgo

// #include <stdlib.h>
// #include "mathtree.h"
import "C"

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"unsafe"
)

// A Script describes a TorchScript module. A dotted name places a member in submodules.
type Script struct {
	Parameters map[string]Tensor
	Buffers    map[string]Tensor
	Lists      map[string][]string // List[str] attributes
	Integers   map[string][]int    // List[int] attributes
	Indexes    map[string]string   // Dict[str, int] attributes, each from the named list's items to their positions
	Methods    []Methods           // compiled in order, so callees come first
	Files      map[string][]byte   // extra files, for [Archive.File]
}

// Methods is TorchScript source for one submodule; the root's name is empty.
type Methods struct{ Module, Source string }

// Define adds methods to a submodule.
func (script *Script) Define(module, source string) {
	script.Methods = append(script.Methods, Methods{module, source})
}

// Nest makes another module, without its buffers and files, a submodule of this one.
func (script *Script) Nest(module string, inner Script) {
	nest(&script.Parameters, module, inner.Parameters)
	nest(&script.Lists, module, inner.Lists)
	nest(&script.Integers, module, inner.Integers)
	nest(&script.Indexes, module, inner.Indexes)
	for name, list := range inner.Indexes {
		script.Indexes[module+"."+name] = module + "." + list
	}
	for _, methods := range inner.Methods {
		script.Define(strings.TrimSuffix(module+"."+methods.Module, "."), methods.Source)
	}
}

func nest[T any](outer *map[string]T, module string, inner map[string]T) {
	if *outer == nil {
		*outer = map[string]T{}
	}
	for name, member := range inner {
		(*outer)[module+"."+name] = member
	}
}

// Write saves the module to an empty file, as an archive that torch.jit.load and [OpenArchive] both read.
func (script Script) Write(device *Device, file *os.File) error {
	snapshot, err := script.Snapshot(device)
	if err != nil {
		return err
	}
	defer snapshot.Free()
	return snapshot.Write(file)
}

func (script Script) tensors() map[string]Tensor {
	all := map[string]Tensor{}
	maps.Copy(all, script.Buffers)
	maps.Copy(all, script.Parameters)
	return all
}

// A Snapshot is a script with its own copy of the tensors, on the host, until Free.
type Snapshot struct{ script Script }

// Snapshot copies the tensors as they are now. The script's other members are shared, and must not change.
func (script Script) Snapshot(device *Device) (Snapshot, error) {
	copied := script
	copied.Parameters, copied.Buffers = map[string]Tensor{}, map[string]Tensor{}
	err := Run(device, func(s *Scope) {
		for name, tensor := range script.Parameters {
			copied.Parameters[name] = s.copyToHost(tensor).Keep()
		}
		for name, tensor := range script.Buffers {
			copied.Buffers[name] = s.copyToHost(tensor).Keep()
		}
	})
	if err != nil {
		Snapshot{copied}.Free()
		return Snapshot{}, err
	}
	return Snapshot{copied}, nil
}

func (s *Scope) copyToHost(t Tensor) Tensor {
	host := t.In(s).toHost()
	if s.device.cudaIndex == noGPU { // there toHost shares the memory of t
		return s.Floats(host.hostFloats(), t.Shape()...)
	}
	return host
}

// WithoutBuffers is a view of the snapshot that leaves those out.
func (s Snapshot) WithoutBuffers() Snapshot {
	s.script.Buffers = nil
	return s
}

// Free releases the tensors.
func (s Snapshot) Free() {
	for _, tensor := range s.script.tensors() {
		tensor.Free()
	}
}

// Write is [Script.Write] for any goroutine, even while another trains. It must enter no scope: that would start a
// pool of threads, and set switches that the whole process shares.
func (s Snapshot) Write(file *os.File) (err error) {
	defer catch(&err)
	var builder scriptBuilder
	check(C.mt_script_new(&builder.handle))
	defer builder.free()

	script := s.script
	tensors := builder.addTensors(script)
	for _, name := range slices.Sorted(maps.Keys(script.Lists)) {
		builder.addList(name, script.Lists[name])
	}
	for _, name := range slices.Sorted(maps.Keys(script.Integers)) {
		values := script.Integers[name]
		check(C.mt_script_integers(builder.handle, builder.text(name), cInts(values), C.int64_t(len(values))))
	}
	for _, name := range slices.Sorted(maps.Keys(script.Indexes)) {
		check(C.mt_script_index(builder.handle, builder.text(name), builder.text(script.Indexes[name])))
	}
	for _, methods := range script.Methods {
		check(C.mt_script_define(builder.handle, builder.text(methods.Module), builder.text(methods.Source)))
	}
	for name, content := range script.Files {
		builder.addFile(name, content)
	}
	listing, err := json.Marshal(tensors)
	if err != nil {
		return err
	}
	builder.addFile(manifestFile, listing)
	builder.save(file)
	return tensors.verify(file)
}

type scriptBuilder struct {
	handle  C.MTScript
	strings []*C.char
}

// addTensors goes in order of name, which is then the order in which libtorch numbers their records.
func (b *scriptBuilder) addTensors(script Script) manifest {
	all, tensors := script.tensors(), manifest{}
	for i, name := range slices.Sorted(maps.Keys(all)) {
		host := all[name]
		_, isParameter := script.Parameters[name]
		check(C.mt_script_tensor(b.handle, b.text(name), host.c(), C.bool(isParameter)))
		tensors[name] = record{
			Record: fmt.Sprintf("data/%d", i),
			Type:   float32Type,
			Shape:  host.Shape(),
			CRC32:  crc32.ChecksumIEEE(bytesOf(host.hostFloats())),
		}
	}
	return tensors
}

func (b *scriptBuilder) addList(name string, items []string) {
	lengths := make([]int, len(items))
	for i, item := range items {
		lengths[i] = len(item)
	}
	check(C.mt_script_strings(b.handle, b.text(name), b.text(strings.Join(items, "")), cInts(lengths), C.int64_t(len(items))))
}

func (b *scriptBuilder) addFile(name string, content []byte) {
	check(C.mt_script_file(b.handle, b.text(name), b.text(string(content)), C.int64_t(len(content))))
}

func (b *scriptBuilder) save(file *os.File) {
	var errno C.int
	check(C.mt_script_save(b.handle, C.int(file.Fd()), &errno))
	if errno != 0 {
		panic(syscall.Errno(errno))
	}
}

// text is a C copy of value that lasts as long as the builder.
func (b *scriptBuilder) text(value string) *C.char {
	text := C.CString(value)
	b.strings = append(b.strings, text)
	return text
}

func (b *scriptBuilder) free() {
	C.mt_script_free(b.handle)
	for _, text := range b.strings {
		C.free(unsafe.Pointer(text))
	}
}
