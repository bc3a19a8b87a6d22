package machine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

func TestDoctorRunsARecurrentLayerOnEachGPU(t *testing.T) {
	testkit.OnGPU(t, func() {
		findings, err := Diagnose()
		testkit.Check(t, err)
		count, err := cgo.CountGPUs()
		testkit.Check(t, err)
		if passed := slices.DeleteFunc(findings, func(f Finding) bool { return !strings.Contains(f.Found, "agrees with") }); len(passed) != count {
			t.Errorf("of %d GPUs, these passed: %v", count, passed)
		}
		trace := testkit.Trace(t, func() { _, err = Diagnose() })
		if passes := slices.DeleteFunc(trace, func(line string) bool { return line != "cudnn_backward" }); len(passes) != count {
			t.Errorf("cuDNN ran backward %d times on %d GPUs: %v", len(passes), count, err)
		}
	})
}

func TestDoctorNamesTheCUDALibrariesThatAreLoaded(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cuda 12")
	testkit.Check(t, os.Mkdir(dir, 0o777))
	for _, name := range []string{"libcudnn_adv.so.9", "libcublasLt.so.12", "libother.so.1"} {
		file, err := os.Create(filepath.Join(dir, name))
		testkit.Check(t, err)
		mapped, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ, syscall.MAP_PRIVATE)
		testkit.Check(t, err)
		t.Cleanup(func() { _, _ = syscall.Munmap(mapped), file.Close() })
	}
	findings, err := Diagnose()
	testkit.Check(t, err)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !strings.HasPrefix(f.Found, dir) })
	if !slices.Equal(findings, []Finding{{"loaded", dir + "/libcublasLt.so.12", ""}, {"loaded", dir + "/libcudnn_adv.so.9", ""}}) {
		t.Errorf("the findings are %v", findings)
	}
}
