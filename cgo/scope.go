// Package cgo drives libtorch: gotorch, plus the operations in csrc that gotorch lacks.
//
// Tensor code runs inside [Run] or [Train]. There operations chain without error checks: the first failure, a C++
// exception included, ends the scope and becomes its error, which names the line that asked for the operation. Every
// tensor of a scope is freed when it ends.
package cgo

// #cgo CFLAGS: -I${SRCDIR}/csrc
// #cgo LDFLAGS: -L${SRCDIR}/build -L${SRCDIR}/build/libtorch/lib -lcgotorch
// #cgo LDFLAGS: -Wl,-rpath,${SRCDIR}/build -Wl,-rpath,${SRCDIR}/build/libtorch/lib -Wl,--allow-shlib-undefined
// #include "mathtree.h"
import "C"

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/wangkuiyi/gotorch"
)

// A Scope owns the tensors made in it. It belongs to one goroutine.
type Scope struct {
	device   *Device
	training bool
	route    C.MTRoute
	cost     Cost
	counting bool
	tensors  []gotorch.Tensor
	random   rand.PCG
	losses   []LossTerm
}

// cpuRoute has the kernel that this CPU multiplies with, and says when. Tests change it.
var cpuRoute = C.mt_route_of_cpu()

// Run calls body in a scope without gradients or dropout.
func Run(device *Device, body func(*Scope)) error {
	return Try(func() { (&Scope{device: device}).run(body) })
}

// Train calls body in a scope that records gradients and applies dropout.
func Train(device *Device, body func(*Scope)) error {
	return Try(func() { (&Scope{device: device, training: true}).run(body) })
}

func (s *Scope) run(body func(*Scope)) {
	// Grad mode and the OpenMP pool belong to the thread.
	defer StayOnThread()()

	s.route = cpuRoute
	s.route.fused, s.route.bfloat16 = C.bool(s.device.fused), C.bool(s.device.bfloat16 && s.training)
	var previous C.MTThreadState
	entered := C.mt_enter_scope(C.MTSettings{
		threads: C.int(s.device.threads), gradients: C.bool(s.training),
		tf32: C.bool(s.device.tf32), bfloat16: s.route.bfloat16, deterministic: C.bool(s.device.deterministic),
	}, &previous)
	defer C.mt_leave_scope(previous)
	check(entered)

	defer func() { free(s.tensors...) }()
	body(s)
}

// StayOnThread keeps the calling goroutine on its thread until the returned function is called. Call it around a
// series of scopes: libtorch starts a pool of workers for each thread that it meets, and idle pools spin.
func StayOnThread() (release func()) {
	runtime.LockOSThread()
	return runtime.UnlockOSThread
}

// Seed restarts the random numbers behind initial weights and dropout. They are shared by the whole process.
func (s *Scope) Seed(seed uint64) {
	check(C.mt_seed(C.uint64_t(seed)))
	s.random.Seed(seed, seed)
}

// Chance is true with the given probability, by the scope's seed and on the host. Outside [Train] it is false.
func (s *Scope) Chance(probability float64) bool {
	return s.training && rand.New(&s.random).Float64() < probability
}

// Training is true inside [Train].
func (s *Scope) Training() bool { return s.training }

// AsInSolving calls body as [Run] would compute it: with no dropout, and in float32. It is for frozen weights.
func (s *Scope) AsInSolving(body func()) {
	defer func(training bool, bfloat16 C.bool) { s.training, s.route.bfloat16 = training, bfloat16 }(s.training, s.route.bfloat16)
	s.training, s.route.bfloat16 = false, false
	body()
}

// Deterministic reports whether the same operations give the same bits each time, as they do on the CPU.
func (s *Scope) Deterministic() bool { return s.device.cudaIndex == noGPU || s.device.deterministic }

// Wait returns when the device has finished all the work given to it.
func (s *Scope) Wait() {
	check(C.mt_synchronize(s.device.c()))
}

// Sweeper returns a function that frees the tensors made in the scope from now on, except the given ones. Long
// loops use it to keep their memory flat. What a backward pass needs is not lost.
func (s *Scope) Sweeper() func(except ...Tensor) {
	start := len(s.tensors)
	return func(except ...Tensor) {
		var kept, swept []gotorch.Tensor
		for _, t := range s.tensors[start:] {
			if slices.ContainsFunc(except, func(e Tensor) bool { return e.handle == t }) {
				kept = append(kept, t)
			} else {
				swept = append(swept, t)
			}
		}
		s.tensors = append(s.tensors[:start], kept...)
		free(swept...)
	}
}

var liveTensors atomic.Int64

// LiveTensors counts the tensors that Go holds: those of open scopes, and those kept and not yet freed.
func LiveTensors() int { return int(liveTensors.Load()) }

// own takes a result of our C functions into the scope.
func (s *Scope) own(result C.MTResult) Tensor {
	return s.hold(unwrap(result))
}

func (s *Scope) ownPair(pair C.MTPair) (first, second Tensor) {
	return s.own(C.MTResult{tensor: pair.first, error: pair.error}), s.own(C.MTResult{tensor: pair.second})
}

// adopt takes a result of gotorch away from its finalizer: the collector cannot see how large a tensor is.
func (s *Scope) adopt(t gotorch.Tensor) Tensor {
	runtime.SetFinalizer(t.T, nil)
	return s.hold(t)
}

func (s *Scope) hold(t gotorch.Tensor) Tensor {
	liveTensors.Add(1)
	s.tensors = append(s.tensors, t)
	return Tensor{scope: s, handle: t}
}

func unwrap(result C.MTResult) gotorch.Tensor {
	check(result.error)
	pointer := unsafe.Pointer(result.tensor)
	return gotorch.Tensor{T: &pointer}
}

func free(tensors ...gotorch.Tensor) {
	handles := make([]C.MTTensor, len(tensors))
	for i, t := range tensors {
		handles[i], *t.T = C.MTTensor(*t.T), nil
	}
	liveTensors.Add(-int64(len(tensors)))
	check(C.mt_free(unsafe.SliceData(handles), C.int(len(handles))))
}

// A LossTerm is a named part of what training minimises.
type LossTerm struct {
	Name   string
	Weight float64
	Value  Tensor
}

// AddLoss adds weight × value, a scalar, to the loss of the batch. The run records the value's mean under the name,
// which is all that a weight of 0 does. An encoder may call it as well as a decoder, and a search ignores it.
func (s *Scope) AddLoss(name string, weight float64, value Tensor) {
	if shape := value.Shape(); name == "" || len(shape) > 0 {
		panic(fmt.Errorf("the loss term %q has the shape %v; it needs a name, and must be a scalar", name, shape))
	}
	s.losses = append(s.losses, LossTerm{name, weight, value})
}

// TakeLosses returns the terms that were added since it was last called.
func (s *Scope) TakeLosses() (terms []LossTerm) {
	terms, s.losses = s.losses, nil
	return terms
}
