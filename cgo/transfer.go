package cgo

// #include "mathtree.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wangkuiyi/gotorch"
	"github.com/wangkuiyi/gotorch/nn/initializer"
)

// Zeros makes a tensor of zeros on the scope's device.
func (s *Scope) Zeros(shape ...int) Tensor {
	return s.own(C.mt_zeros(cInts(shape), C.int(len(shape)), s.device.c()))
}

// Uniform draws a tensor from U(−bound, bound).
func (s *Scope) Uniform(bound float64, shape ...int) Tensor {
	return s.draw(shape, func(t *gotorch.Tensor) { initializer.Uniform(t, -bound, bound) })
}

// Normal draws a tensor from N(0, 1).
func (s *Scope) Normal(shape ...int) Tensor {
	return s.draw(shape, func(t *gotorch.Tensor) { initializer.Normal(t, 0, 1) })
}

// draw fills on the CPU and then moves, so that one seed gives the same weights on every device.
func (s *Scope) draw(shape []int, fill func(*gotorch.Tensor)) Tensor {
	host := s.adopt(gotorch.Empty(convert[int64](shape), false)).handle
	fill(&host)
	return s.adopt(host.To(s.device.handle))
}

// Floats copies values to the scope's device.
func (s *Scope) Floats(values []float32, shape ...int) Tensor {
	return upload(s, values, gotorch.Float, shape)
}

// An Index is a list of positions, planned in Go and then used on the device.
type Index struct {
	Values []int
	Tensor Tensor // set by Upload
	floats []float64
}

// Floats is an Index of numbers rather than positions, to go in the same upload. Its Tensor is float32.
func Floats(values []float64) *Index { return &Index{floats: values} }

// Add appends positions to the list.
func (x *Index) Add(values ...int) { x.Values = append(x.Values, values...) }

// Len is the number of positions, or of floats.
func (x *Index) Len() int { return len(x.Values) + len(x.floats) }

// words is the index as it is uploaded, where two floats share a word.
func (x *Index) words() []int64 {
	if len(x.floats) == 0 {
		return convert[int64](x.Values)
	}
	if len(x.Values) > 0 {
		panic(errors.New("positions were added to an index of floats"))
	}
	words := make([]int64, (len(x.floats)+1)/2)
	floats := unsafe.Slice((*float32)(unsafe.Pointer(&words[0])), len(x.floats))
	for i, value := range x.floats {
		floats[i] = float32(value)
	}
	return words
}

// A Table is an Index of lists of unequal length, filled up to a matrix with [Padding].
type Table struct {
	Index
	Width int
}

// Padded makes a table with a row for each list.
func Padded(lists [][]int) Table {
	var t Table
	for _, list := range lists {
		t.Width = max(t.Width, len(list))
	}
	for _, list := range lists {
		t.Add(list...)
		for range t.Width - len(list) {
			t.Add(Padding)
		}
	}
	return t
}

// Row is one list with its padding.
func (t *Table) Row(i int) []int { return t.Values[i*t.Width : (i+1)*t.Width] }

// Matrix is the uploaded table.
func (t *Table) Matrix() Tensor { return t.Tensor.View(-1, t.Width) }

// Upload sends the indices to the scope's device in one copy, and sets the Tensor of each that is not empty.
func (s *Scope) Upload(indices ...*Index) {
	var joined []int64
	starts := make([]int, len(indices)+1)
	for i, index := range indices {
		joined = append(joined, index.words()...)
		starts[i+1] = len(joined)
	}
	all := upload(s, joined, gotorch.Long, []int{len(joined)})
	for i, index := range indices {
		if index.Len() > 0 {
			index.Tensor = all.Narrow(0, starts[i], starts[i+1]-starts[i])
		}
		if len(index.floats) > 0 {
			index.Tensor = s.own(C.mt_as_floats(index.Tensor.c())).Narrow(0, 0, index.Len())
		}
	}
}

func upload[T float32 | int64](s *Scope, values []T, dtype int8, shape []int) Tensor {
	if len(values) != elements(shape) {
		panic(fmt.Errorf("%d values do not fill shape %v", len(values), shape))
	}
	s.cost.Uploads++
	data := unsafe.Pointer(unsafe.SliceData(values))
	return s.own(C.mt_upload(data, C.int8_t(dtype), cInts(shape), C.int(len(shape)), s.device.c()))
}

func elements(shape []int) int {
	count := 1
	for _, size := range shape {
		count *= size
	}
	return count
}

// Floats copies t to the host in row-major order. It waits for the device.
func (t Tensor) Floats() []float32 { return slices.Clone(t.toHost().hostFloats()) }

func (t Tensor) toHost() Tensor {
	t.Scope().cost.Downloads++
	return t.scope.own(C.mt_to_host(t.c()))
}

// hostFloats is the memory of a result of toHost, valid until its scope ends.
func (t Tensor) hostFloats() []float32 {
	var data unsafe.Pointer
	var bytes C.int64_t
	check(C.mt_data(t.c(), &data, &bytes))
	return unsafe.Slice((*float32)(data), bytes/4)
}
