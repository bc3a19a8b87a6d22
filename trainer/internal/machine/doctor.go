// Package machine names the software and hardware that the process runs on, and says how to mend what is missing.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset"
	"mathtree/trainer/internal/model"
)

// A Finding is one thing that [Diagnose] looked for.
type Finding struct {
	Name  string `json:"name"`
	Found string `json:"found"`
	Mend  string `json:"mend,omitempty"` // what to do about what is missing
}

// Diagnose says what this machine offers. The error is for a device that is there but cannot compute.
func Diagnose() ([]Finding, error) {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{})
	if err != nil {
		return nil, err
	}
	here := PlatformOf(device)
	kind, bfloat16 := "CPU only", "no"
	if cgo.BuiltWithCUDA() {
		kind = "with CUDA"
	}
	if device.HasBFloat16() {
		bfloat16 = "yes"
	}
	gpus, err := tryGPUs(here.GPU) // first, since cuDNN loads most of its libraries only when it needs them
	findings := append([]Finding{
		{Name: "mathtree", Found: here.Build + ", " + here.Go},
		{Name: "libtorch", Found: fmt.Sprintf("%s, %s, in %s", here.Libtorch, kind, strings.Join(loaded(libtorch), ", "))},
		{Name: "cpu", Found: fmt.Sprintf("%s; %d threads, of %d CPUs allowed", here.CPU, here.Threads, runtime.NumCPU())},
	}, gpus...)
	for _, path := range loaded(cudaLibrary) {
		findings = append(findings, Finding{Name: "loaded", Found: path})
	}
	auto := Finding{Name: "auto", Found: fmt.Sprintf("takes %s; bfloat16: %s", device, bfloat16)}
	return append(findings, auto, findData()), err
}

// tryGPUs compares each GPU with the CPU.
func tryGPUs(models string) ([]Finding, error) {
	want, err := recurrentGradient("cpu")
	if err != nil {
		return nil, err
	}
	count, err := cgo.CountGPUs()
	if err != nil {
		return []Finding{{"gpus", "none", err.Error()}}, nil
	}
	findings := []Finding{{Name: "gpus", Found: fmt.Sprintf("%d (%s)", count, models)}}
	var failures []error
	for i := range count {
		finding := Finding{Name: fmt.Sprint("cuda:", i), Found: "a recurrent layer runs forward and backward, and agrees with the CPU"}
		got, err := recurrentGradient(finding.Name)
		if err == nil && !(model.RelativeError(got, want) < 1e-3) {
			err = fmt.Errorf("%s gives a recurrent layer another gradient than the CPU does", finding.Name)
		}
		if err != nil {
			finding.Found, finding.Mend = "fails", "unload other releases of CUDA, and check the GPU with nvidia-smi"
		}
		findings, failures = append(findings, finding), append(failures, err)
	}
	return findings, errors.Join(failures...)
}

// recurrentGradient is the same on every device that works. On a GPU it needs both cuDNN and cuBLAS.
func recurrentGradient(name string) (gradient []float32, err error) {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: name})
	if err != nil {
		return nil, err
	}
	weights := nn.Weights{}
	defer weights.Free()
	if err := cgo.Train(device, func(s *cgo.Scope) {
		s.Seed(1)
		b := nn.NewBuilder(s, weights)
		words := b.Normal("words", 5, 8)
		states, _ := nn.NewBiRNN(b, cgo.GRU, 8, 8).Apply(words.In(s), []int{2, 2, 1})
		states.Linear(s.Normal(4, 16), cgo.Tensor{}).View(-1).Sum(0).Backward()
		gradient = words.In(s).Gradient().Floats()
	}); err != nil {
		return nil, fmt.Errorf("%s cannot run a recurrent layer: %w", name, err)
	}
	return gradient, nil
}

var (
	libtorch    = regexp.MustCompile(`(?m)/.*/libtorch_cpu\.so$`)
	cudaLibrary = regexp.MustCompile(`(?m)/.*/lib(cuda|cudart|cublas\w*|cudnn\w*|nvrtc[\w-]*|nvJitLink)\.so[.\d]*$`)
)

// loaded is the paths of the matching files that this process has mapped.
func loaded(library *regexp.Regexp) []string {
	mappings, _ := os.ReadFile("/proc/self/maps")
	return slices.Compact(slices.Sorted(slices.Values(library.FindAllString(string(mappings), -1))))
}

func findData() Finding {
	absent := slices.DeleteFunc(dataset.Published(), dataset.IsPresent)
	present := slices.DeleteFunc(dataset.Published(), func(name string) bool { return slices.Contains(absent, name) })
	finding := Finding{Name: "data", Found: cmp.Or(strings.Join(present, ", "), "none")}
	if len(absent) > 0 {
		finding.Mend = "for " + strings.Join(absent, ", ") + `: run "mathtree data get NAME", or set MATHTREE_DATA`
	}
	return finding
}
