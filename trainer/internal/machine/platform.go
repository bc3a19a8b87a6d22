package machine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"mathtree/cgo"
)

// build is the commit, which the Makefile gives to the linker.
var build string

// StandIn is the GPU of a process that has loaded the stand-in.
const StandIn = "a stand-in, not a GPU"

// Platform names the software and hardware behind a figure.
type Platform struct {
	Build     string `json:"build"`
	Go        string `json:"go"`
	Libtorch  string `json:"libtorch"`
	Device    string `json:"device"`
	CPU       string `json:"cpu"`
	GPU       string `json:"gpu,omitempty"` // the models that the machine has, if the device is one
	Precision string `json:"precision"`
	Threads   int    `json:"threads"`
}

// PlatformOf describes this process on a device.
func PlatformOf(device *cgo.Device) Platform {
	return Platform{
		Build: buildName(), Go: runtime.Version(), Libtorch: cgo.LibtorchVersion(),
		Device: device.String(), CPU: ProcField("/proc/cpuinfo", "model name"), Threads: device.Threads(),
		GPU: gpuModels(device), Precision: device.Precision(),
	}
}

// gpuModels asks nvidia-smi, since our library is built without CUDA's headers.
func gpuModels(device *cgo.Device) string {
	if device.String() == "cpu" {
		return ""
	}
	if loaded, _ := os.ReadFile("/proc/self/maps"); strings.Contains(string(loaded), "/standin.so") {
		return StandIn // whatever GPUs the machine has
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	names, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=name", "--format=csv,noheader").Output()
	if err != nil {
		return "unknown"
	}
	return strings.Join(slices.Compact(slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(names)), "\n"))), ", ")
}

func buildName() string {
	if info, ok := debug.ReadBuildInfo(); ok && build == "" {
		return info.Main.Version
	}
	return build
}

// Version names this build, its Go and its libtorch.
func Version() string {
	return buildName() + " (" + runtime.Version() + ", libtorch " + cgo.LibtorchVersion() + ")"
}

// ProcField is the first value of a key in one of the kernel's "key: value" files, or empty.
func ProcField(path, key string) string {
	content, _ := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Program is the SHA-256 of the running program. Unlike the name of a build, it changes with any edit to the code.
var Program = sync.OnceValues(func() (string, error) {
	content, err := os.ReadFile("/proc/self/exe")
	return fmt.Sprintf("%x", sha256.Sum256(content)), err
})
