package cgo

// #include "mathtree.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"unsafe"

	"github.com/wangkuiyi/gotorch"
	"golang.org/x/sys/cpu"
)

// DeviceConfig says where and how tensors are computed.
type DeviceConfig struct {
	Name     string // auto, cpu, cuda or cuda:N; empty means auto
	Threads  int    // 0 means every CPU that the process may use, up to OMP_NUM_THREADS
	TF32     bool   // lets CUDA round the inputs of matrix products to 10 bits
	BFloat16 bool   // makes [Train] do its large matrix products in bfloat16; see [Device.HasBFloat16]
	Portable bool   // makes the CPU take CUDA's route: libtorch's own operations instead of the fused kernels
	// BFloat16IfFaster sets BFloat16 on a CPU where our own kernel does all linear maps, which then gain at any size.
	BFloat16IfFaster bool
	// Deterministic makes CUDA add in a fixed order, as the CPU always does. Ask for it before the process first uses a GPU.
	Deterministic bool
	// SmoothReLU rounds off ReLU's corner, for comparing gradients between devices. At the corner, the last bit of an
	// input decides a whole term of the gradient.
	SmoothReLU bool
}

// A Device is the CPU or one GPU.
type Device struct {
	handle    gotorch.Device
	cudaIndex int
	threads   int
	tf32      bool
	bfloat16  bool
	fused     bool

	deterministic, smoothReLU bool
}

const noGPU = -1

// OpenDevice finds the device. Only auto falls back to the CPU; a missing GPU is otherwise an error.
func OpenDevice(config DeviceConfig) (_ *Device, err error) {
	defer catch(&err)
	index, err := cudaIndex(cmp.Or(config.Name, "auto"))
	if err != nil {
		return nil, fmt.Errorf("cannot use device %q: %w", config.Name, err)
	}
	device := &Device{
		cudaIndex: index,
		threads:   cmp.Or(config.Threads, defaultThreads()),
		tf32:      config.TF32,
		bfloat16:  config.BFloat16,
		fused:     index == noGPU && !config.Portable,

		deterministic: index != noGPU && config.Deterministic,
		smoothReLU:    config.SmoothReLU,
	}
	if config.BFloat16IfFaster && device.fused && bool(cpuRoute.packs_all) {
		device.bfloat16 = cpu.X86.HasAVX512BF16
	}
	// gotorch's own constructor cannot name a GPU by number.
	var handle C.MTDevice
	check(C.mt_device(C.int(index), &handle))
	setPointer(&device.handle.T, handle)
	return device, nil
}

func cudaIndex(name string) (int, error) {
	switch name {
	case "cpu":
		return noGPU, nil
	case "auto":
		if _, err := CountGPUs(); err == nil {
			return 0, nil
		}
		return noGPU, nil
	case "cuda":
		name = "cuda:0"
	}
	digits, isCUDA := strings.CutPrefix(name, "cuda:")
	index, err := strconv.Atoi(digits)
	if !isCUDA || err != nil || index < 0 {
		return 0, errors.New("name auto, cpu, cuda or cuda:N")
	}
	count, err := CountGPUs()
	if err == nil && index >= count {
		err = fmt.Errorf("the last visible GPU is cuda:%d", count-1)
	}
	return index, err
}

// CountGPUs counts the visible GPUs. Where there are none, the error says why.
func CountGPUs() (_ int, err error) {
	defer catch(&err)
	if !BuiltWithCUDA() {
		return 0, fmt.Errorf("libtorch %s is a CPU-only build; for one with CUDA, set MATHTREE_CUDA=1, "+
			"or point LIBTORCH at such a build, and run make again (or mathtree-setup, for an installed copy)", LibtorchVersion())
	}
	var count C.int
	var warning *C.char
	check(C.mt_cuda_devices(&count, &warning))
	if count == 0 {
		return 0, fmt.Errorf("libtorch has CUDA but sees no GPU: %s", cmp.Or(C.GoString(warning), whyNoGPU()))
	}
	return int(count), nil
}

// WhyAutoTakesCPU is the error of [CountGPUs] on a machine with NVIDIA's driver, where a user would expect a GPU.
// Elsewhere it is nil.
func WhyAutoTakesCPU() error {
	if !C.mt_has_cuda_driver() {
		return nil
	}
	_, err := CountGPUs()
	return err
}

func whyNoGPU() string {
	if !C.mt_has_cuda_driver() {
		return "NVIDIA's driver (libcuda.so.1) is missing; install it, or move to a GPU node, or start the container with --gpus"
	}
	if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set {
		return fmt.Sprintf("CUDA_VISIBLE_DEVICES is %q; unset it, or ask the scheduler for a GPU", visible)
	}
	return "the driver is there; check with nvidia-smi that it finds a GPU, and is new enough for this libtorch's CUDA"
}

// BuiltWithCUDA is false for a CPU-only libtorch.
func BuiltWithCUDA() bool { return bool(C.mt_built_with_cuda()) }

func defaultThreads() int {
	if threads, err := strconv.Atoi(os.Getenv("OMP_NUM_THREADS")); err == nil && threads > 0 {
		return min(threads, runtime.NumCPU())
	}
	return runtime.GOMAXPROCS(0)
}

// String is "cpu" or "cuda:N".
func (d *Device) String() string {
	if d.cudaIndex == noGPU {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", d.cudaIndex)
}

// Threads is the number of CPU threads that operations use.
func (d *Device) Threads() int { return d.threads }

// Precision is that of training's large products: float32, tf32 or bfloat16.
func (d *Device) Precision() string {
	switch {
	case d.bfloat16:
		return "bfloat16"
	case d.tf32 && d.cudaIndex != noGPU:
		return "tf32"
	}
	return "float32"
}

// HasBFloat16 is false for a CPU that would only emulate bfloat16, many times slower than float32.
func (d *Device) HasBFloat16() bool {
	return d.cudaIndex != noGPU || cpu.X86.HasAVX512BF16 || cpu.X86.HasAMXBF16
}

// PeakMegabytes is the most of a GPU's memory that libtorch has held in this process, with the freed blocks that it
// keeps for reuse. For the CPU it is 0.
func (d *Device) PeakMegabytes() (_ float64, err error) {
	defer catch(&err)
	var bytes C.int64_t
	check(C.mt_peak_device_bytes(d.c(), &bytes))
	return float64(bytes) / 1e6, nil
}

func (d *Device) c() C.MTDevice { return C.MTDevice(d.handle.T) }

// setPointer fills a field whose type is private to gotorch.
func setPointer[Field ~unsafe.Pointer](field *Field, handle C.MTDevice) { *field = Field(handle) }

// LibtorchVersion is the version that the C++ library was built against.
func LibtorchVersion() string { return C.GoString(C.mt_libtorch_version()) }
