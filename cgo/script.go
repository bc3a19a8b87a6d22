package cgo

// #include <stdlib.h>
// #include "mathtree.h"
import "C"

import (
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"mathtree/internal/script"
)

// A Module is what a TorchScript archive holds. A dotted name places a tensor in submodules.
type Module struct {
	Script              script.Script
	Parameters, Buffers map[string]Tensor
}

// A Snapshot is a module with its own copy of the tensors, on the host, until Free.
type Snapshot struct{ module Module }

// Snapshot copies the tensors as they are now. The module's other members are shared, and must not change.
func (m Module) Snapshot(device *Device) (Snapshot, error) {
	copied := Snapshot{Module{m.Script, map[string]Tensor{}, map[string]Tensor{}}}
	err := Run(device, func(s *Scope) {
		for name, tensor := range m.Parameters {
			copied.module.Parameters[name] = s.copyToHost(tensor).Keep()
		}
		for name, tensor := range m.Buffers {
			copied.module.Buffers[name] = s.copyToHost(tensor).Keep()
		}
	})
	if err != nil {
		copied.Free()
		return Snapshot{}, err
	}
	return copied, nil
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
	s.module.Buffers = nil
	return s
}

func (s Snapshot) tensors() map[string]Tensor {
	all := map[string]Tensor{}
	maps.Copy(all, s.module.Buffers)
	maps.Copy(all, s.module.Parameters)
	return all
}

// Free releases the tensors.
func (s Snapshot) Free() {
	for _, tensor := range s.tensors() {
		tensor.Free()
	}
}

// Each visits the tensors in order of name, which is the order in which libtorch numbers their records.
func (s Snapshot) Each(visit func(name string, shape []int, values []byte)) {
	all := s.tensors()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		values := all[name].hostFloats()
		visit(name, all[name].Shape(), unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values)))
	}
}

// Write saves the module to an empty file for torch.jit.load, with some extra files. Any goroutine may call it, even
// while another trains. It must enter no scope: that would start a pool of threads, and set switches that the whole
// process shares.
func (s Snapshot) Write(file *os.File, extra map[string][]byte) (err error) {
	defer catch(&err)
	var b moduleBuilder
	check(C.mt_script_new(&b.handle))
	defer b.free()

	all := s.tensors()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		_, isParameter := s.module.Parameters[name]
		check(C.mt_script_tensor(b.handle, b.text(name), all[name].c(), C.bool(isParameter)))
	}
	for prefix, module := range s.module.Script.Modules() {
		b.addScript(prefix, module)
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		check(C.mt_script_file(b.handle, b.text(name), b.text(string(extra[name])), C.int64_t(len(extra[name]))))
	}
	var errno C.int
	if check(C.mt_script_save(b.handle, C.int(file.Fd()), &errno)); errno != 0 {
		return syscall.Errno(errno)
	}
	return nil
}

type moduleBuilder struct {
	handle  C.MTScript
	strings []*C.char
}

// addScript gives one module its attributes, and then compiles the methods that read them.
func (b *moduleBuilder) addScript(prefix string, s script.Script) {
	for _, name := range slices.Sorted(maps.Keys(s.Lists)) {
		var lengths []int
		for _, item := range s.Lists[name] {
			lengths = append(lengths, len(item))
		}
		joined := b.text(strings.Join(s.Lists[name], ""))
		check(C.mt_script_strings(b.handle, b.text(prefix+name), joined, cInts(lengths), C.int64_t(len(lengths))))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Integers)) {
		values := s.Integers[name]
		check(C.mt_script_integers(b.handle, b.text(prefix+name), cInts(values), C.int64_t(len(values))))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Indexes)) {
		check(C.mt_script_index(b.handle, b.text(prefix+name), b.text(prefix+s.Indexes[name])))
	}
	check(C.mt_script_define(b.handle, b.text(strings.TrimSuffix(prefix, ".")), b.text(s.Source)))
}

// text is a C copy of value that lasts as long as the builder.
func (b *moduleBuilder) text(value string) *C.char {
	text := C.CString(value)
	b.strings = append(b.strings, text)
	return text
}

func (b *moduleBuilder) free() {
	C.mt_script_free(b.handle)
	for _, text := range b.strings {
		C.free(unsafe.Pointer(text))
	}
}
