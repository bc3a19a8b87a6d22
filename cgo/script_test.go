package cgo

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"mathtree/internal/script"
)

func writeModule(t *testing.T, path string, module Module) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	must(t, err)
	defer file.Close()
	snapshot, err := module.Snapshot(openCPU(t))
	must(t, err)
	defer snapshot.Free()
	return snapshot.Write(file, nil)
}

func TestFailedWritesAreErrors(t *testing.T) {
	if err := writeModule(t, "/dev/full", Module{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a full disk gave %v", err)
	}
	broken := Module{Script: script.Script{Source: "def f(self):\n    return nothing\n"}}
	wantError(t, writeModule(t, filepath.Join(t.TempDir(), "module.pt"), broken), "undefined value nothing")
}
