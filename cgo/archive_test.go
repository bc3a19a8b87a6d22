package cgo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"mathtree/internal/script"
)

var stored = map[string][]float32{"a.b.c": {1.5, 2.5}, "a.b_c": {3.5, 4.5}, "a.empty": {}, "z": {5.5, 6.5}}

func keptTensors(t *testing.T, zeroed bool) map[string]Tensor {
	tensors := map[string]Tensor{}
	must(t, Run(openCPU(t), func(s *Scope) {
		for name, values := range stored {
			tensor := s.Floats(values, len(values))
			if zeroed {
				tensor = tensor.Scale(0)
			}
			tensors[name] = tensor.Keep()
			t.Cleanup(tensors[name].Free)
		}
	}))
	return tensors
}

func writeArchive(t *testing.T, path string, module Module) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	must(t, err)
	defer file.Close()
	module.Parameters = keptTensors(t, false)
	return module.Write(openCPU(t), file)
}

func TestArchiveRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "module.pt")
	must(t, writeArchive(t, path, Module{Files: map[string][]byte{"note": []byte("a\x00b")}}))
	archive, err := OpenArchive(path)
	must(t, err)
	defer archive.Close()

	if note, err := archive.File("note"); string(note) != "a\x00b" {
		t.Errorf("the extra file is %q, error %v", note, err)
	}
	if _, err := archive.File("other"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
	device, tensors := openCPU(t), keptTensors(t, true)
	must(t, archive.Load(device, tensors))
	must(t, Run(device, func(s *Scope) {
		for name, want := range stored {
			if got := tensors[name].In(s).Floats(); !slices.Equal(got, want) {
				t.Errorf("%s is %v, want %v", name, got, want)
			}
		}
	}))
	wantError(t, archive.Load(device, map[string]Tensor{"y": tensors["z"]}), "y is missing")
	wantError(t, archive.Load(device, map[string]Tensor{"a.empty": tensors["z"]}), "needs float32 [2]")
}

func TestDamagedArchiveIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "module.pt")
	must(t, writeArchive(t, path, Module{}))
	content, err := os.ReadFile(path)
	must(t, err)

	content[bytes.Index(content, bytesOf(stored["z"]))] ^= 1
	must(t, os.WriteFile(path, content, 0o666))
	archive, err := OpenArchive(path)
	must(t, err)
	defer archive.Close()
	wantError(t, archive.Load(openCPU(t), keptTensors(t, true)), "tensor z: damaged")

	must(t, os.Truncate(path, int64(len(content)/2)))
	_, err = OpenArchive(path)
	wantError(t, err, "cut short")
}

func TestFailedWritesAreErrors(t *testing.T) {
	if err := writeArchive(t, "/dev/full", Module{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a full disk gave %v", err)
	}
	broken := Module{Script: script.Script{Source: "def f(self):\n    return nothing\n"}}
	wantError(t, writeArchive(t, filepath.Join(t.TempDir(), "module.pt"), broken), "undefined value nothing")
}
