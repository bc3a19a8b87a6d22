package cgo

// #include <stdlib.h>
// #include "mathtree.h"
import "C"

import "unsafe"

// A Cost is what some work asks of a GPU.
type Cost struct {
	Uploads, Downloads int
	// Operations are libtorch's outermost calls, backward passes included and views not. Each launches at least one
	// kernel. A whole recurrent layer is one each way, as it is for cuDNN.
	Operations int
	// MultiplyAdds are the useful ones: those of the products in [Train]'s forward pass, without padding, and without
	// the frozen layers of [Scope.AsInSolving].
	MultiplyAdds int
}

// Count runs body by the operations that CUDA would use, whatever the device, and counts them.
func (s *Scope) Count(body func()) (cost Cost) {
	route := s.route
	s.route.fused, s.cost, s.counting = false, Cost{}, true
	var handle C.uint64_t
	check(C.mt_start_counting(&handle))
	defer func() {
		var operations C.int64_t
		check(C.mt_stop_counting(handle, &operations))
		s.route, s.counting, cost, cost.Operations = route, false, s.cost, int(operations)
	}()
	body()
	return cost
}

// counted adds the multiply-adds of a product to the cost, and returns the product. Only Count asks how many they are.
func (t Tensor) counted(multiplyAdds func() int) Tensor {
	if s := t.scope; s.counting && s.training {
		s.cost.MultiplyAdds += multiplyAdds()
	}
	return t
}

// size is the number of values.
func (t Tensor) size() int { return elements(t.Shape()) }

// width is the size of the last dimension.
func (t Tensor) width() int {
	shape := t.Shape()
	return shape[len(shape)-1]
}

// entries counts the values of a table that are not [Padding]. It waits for the device.
func (t Tensor) entries() int { return t.entriesOf(Tensor{}) }

// entriesOf is the entries of t.Rows(lists), without an operation to count.
func (t Tensor) entriesOf(lists Tensor) int {
	var count C.int64_t
	check(C.mt_count_entries(t.c(), lists.optional(), &count))
	return int(count)
}

// Profile writes what body asks of libtorch, and each kernel that a GPU runs for it, as a trace in Chrome's format.
// The body should end by waiting for the device.
func Profile(path string, body func()) (err error) {
	defer StayOnThread()()
	defer catch(&err)
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	check(C.mt_start_profile())
	defer func() { check(C.mt_stop_profile(name)) }()
	return Try(body)
}
