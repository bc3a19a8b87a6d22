package cgo

// #include "mathtree.h"
import "C"

import (
	"github.com/wangkuiyi/gotorch"
	"github.com/wangkuiyi/gotorch/nn/functional"
)

// Add is t + other. Like Sub, Mul and Div, it broadcasts the two shapes as PyTorch does.
func (t Tensor) Add(other Tensor) Tensor {
	return t.Scope().adopt(gotorch.Add(t.raw(), other.raw(), 1))
}

// Sub is t − other, value by value.
func (t Tensor) Sub(other Tensor) Tensor {
	return t.Scope().adopt(gotorch.Sub(t.raw(), other.raw(), 1))
}

// Mul is t ⊙ other, the product value by value.
func (t Tensor) Mul(other Tensor) Tensor { return t.Scope().adopt(gotorch.Mul(t.raw(), other.raw())) }

// Div is t / other, value by value.
func (t Tensor) Div(other Tensor) Tensor { return t.Scope().adopt(gotorch.Div(t.raw(), other.raw())) }

// Scale is factor × t, in the shape of t.
func (t Tensor) Scale(factor float64) Tensor {
	return t.Scope().own(C.mt_scale(t.c(), C.double(factor)))
}

// AddNumber is t + number, in the shape of t.
func (t Tensor) AddNumber(number float64) Tensor {
	return t.Scope().own(C.mt_add_number(t.c(), C.double(number)))
}

// Exp is eˣ of each value. At −∞ it is 0, and so is its gradient.
func (t Tensor) Exp() Tensor { return t.Scope().own(C.mt_exp(t.c())) }

// Log is the natural logarithm of each value.
func (t Tensor) Log() Tensor { return t.Scope().own(C.mt_log(t.c())) }

// Sqrt is the square root of each value.
func (t Tensor) Sqrt() Tensor { return t.Scope().own(C.mt_sqrt(t.c())) }

// Detach is t as a constant: no gradient flows back through it.
func (t Tensor) Detach() Tensor {
	raw := t.raw()
	return t.Scope().adopt(raw.Detach())
}

// Sum adds up one dimension, and drops it: Sum(0) turns [n, m] into [m].
func (t Tensor) Sum(dim int) Tensor {
	return t.Scope().adopt(t.raw().Sum(map[string]any{"dim": dim, "keepDim": false}))
}

// Mean is the mean of all values, as a scalar.
func (t Tensor) Mean() Tensor { return t.Scope().adopt(t.raw().Mean()) }

// Max is the largest value of each row of a matrix, and its column; both are [rows, 1].
func (t Tensor) Max() (values, columns Tensor) {
	s := t.Scope()
	largest, where := gotorch.TopK(t.raw(), 1, 1, true, false)
	return s.adopt(largest), s.adopt(where)
}

// MatMul is the product of [n, k] and [k, m]: [n, m]. Unlike Linear, it stays in float32 when training is in bfloat16.
func (t Tensor) MatMul(other Tensor) Tensor {
	return t.Scope().adopt(gotorch.MM(t.raw(), other.raw())).counted(func() int { return t.size() * other.width() })
}

// Linear is t weightᵀ + bias, from […, in] to […, out]. weight: [out, in]; bias: [out], or the zero Tensor for none.
func (t Tensor) Linear(weight, bias Tensor) Tensor {
	y := t.Scope().own(C.mt_linear(t.c(), weight.c(), bias.optional(), t.scope.route))
	return y.counted(func() int { return y.size() * t.width() })
}

// Reused is a weight and its bias, or no bias, for many calls of [Tensor.Linear] on matrices. One product gives the
// gradient of them all. The CPU also packs the weight once for them all, so it must not change meanwhile.
func (s *Scope) Reused(weight, bias Tensor) (Tensor, Tensor) {
	w, b := s.ownPair(C.mt_reused(weight.c(), bias.optional(), s.route))
	if bias == (Tensor{}) {
		return w, Tensor{}
	}
	return w, b
}

// Tanh is the hyperbolic tangent of each value.
func (t Tensor) Tanh() Tensor { return t.Scope().adopt(t.raw().Tanh()) }

// Sigmoid is σ(x) = 1 / (1 + e⁻ˣ) of each value.
func (t Tensor) Sigmoid() Tensor { return t.Scope().adopt(t.raw().Sigmoid()) }

// ReLU is max(x, 0) of each value.
func (t Tensor) ReLU() Tensor {
	if t.Scope().device.smoothReLU {
		const sharpness = 20 // the two curves are then within 0.01 of each other
		return t.Scale(sharpness).GELU().Scale(1.0 / sharpness)
	}
	return t.scope.adopt(gotorch.Relu(t.raw()))
}

// FiniteMeans is the mean of each row of a matrix, leaving out −∞: [rows, 1].
func (t Tensor) FiniteMeans() Tensor { return t.Scope().own(C.mt_finite_means(t.c())) }

// UnitRows scales each row of [rows, width] to length 1.
func (t Tensor) UnitRows() Tensor { return t.Scope().own(C.mt_unit_rows(t.c())) }

// MaskBeyond is t with −∞ wherever needs[column] > limits[row]. t: [rows, columns]; needs: [columns]; limits: [rows].
func (t Tensor) MaskBeyond(needs, limits Tensor) Tensor {
	return t.Scope().own(C.mt_mask_beyond(t.c(), needs.c(), limits.c()))
}

// GatedTanh is tanh(a) ⊙ σ(b), where a and b are the halves of each row: from [rows, 2 × width] to [rows, width].
func (t Tensor) GatedTanh() Tensor { return t.Scope().own(C.mt_gated_tanh(t.c(), t.fused(), false)) }

// GatedTanhInPlace is GatedTanh of a matrix that nothing else reads. It may overwrite t, and so saves a GPU a copy.
func (t Tensor) GatedTanhInPlace() Tensor {
	return t.Scope().own(C.mt_gated_tanh(t.c(), t.fused(), true))
}

// Softmax turns the scores along the last dimension into probabilities, in the same shape.
func (t Tensor) Softmax() Tensor { return t.Scope().own(C.mt_softmax(t.c())) }

// LogSoftmax is the logarithm of Softmax.
func (t Tensor) LogSoftmax() Tensor { return t.Scope().adopt(t.raw().LogSoftmax(-1)) }

// LogSumExp is log Σ eˣ along the last dimension, which it drops. −∞ adds nothing, and has a gradient of 0.
func (t Tensor) LogSumExp() Tensor { return t.Scope().own(C.mt_log_sum_exp(t.c())) }

// Pick lays out scores as lists of unequal length, with −∞ at [Padding]. Softmax, LogSoftmax and LogSumExp then work
// within each list. t: [n] or [n, 1]; places, a [Table.Matrix], and the result: [lists, slots].
func (t Tensor) Pick(places Tensor) Tensor { return t.Scope().own(C.mt_pick(t.c(), places.c())) }

// CrossEntropy is minus the mean of t[row, targets[row]], a scalar. t: log-probabilities, [rows, classes]; targets: [rows].
func (t Tensor) CrossEntropy(targets Tensor) Tensor {
	return t.Scope().adopt(functional.NllLoss(t.raw(), targets.raw(), gotorch.Tensor{}, -100, "mean"))
}

// Dropout zeroes each value with the given probability and rescales the rest. Outside [Train] it is t.
func (t Tensor) Dropout(probability float64) Tensor {
	if !t.Scope().training || probability == 0 {
		return t
	}
	return t.scope.own(C.mt_dropout(t.c(), C.double(probability), t.fused()))
}

// View is t in another shape with as many values; one size may be −1. It never copies, and fails where it would have to.
func (t Tensor) View(shape ...int) Tensor {
	return t.Scope().adopt(t.raw().View(convert[int64](shape)...))
}

// Reshape is View, but copies where it must, as after Transpose.
func (t Tensor) Reshape(shape ...int) Tensor {
	return t.Scope().adopt(gotorch.Flatten(t.raw(), 0, -1)).View(shape...)
}

// Transpose swaps two dimensions: Transpose(0, 1) turns [n, m] into [m, n].
func (t Tensor) Transpose(dim0, dim1 int) Tensor {
	return t.Scope().adopt(t.raw().Transpose(int64(dim0), int64(dim1)))
}

// Narrow is a range of one dimension: Narrow(1, start, length) turns [n, m] into [n, length].
func (t Tensor) Narrow(dim, start, length int) Tensor {
	return t.Scope().own(C.mt_narrow(t.c(), C.int64_t(dim), C.int64_t(start), C.int64_t(length)))
}

// Split is the first rows of t, and the rest: [rows, …] and [n − rows, …] of [n, …].
func (t Tensor) Split(rows int) (first, rest Tensor) {
	return t.Scope().ownPair(C.mt_split(t.c(), C.int64_t(rows)))
}

// Rows is the rows of t that index names, in its order. t: [n, …]; index: [k]; the result: [k, …].
func (t Tensor) Rows(index Tensor) Tensor {
	return t.Scope().adopt(t.raw().IndexSelect(0, index.raw()))
}

// BagSums adds up rows of t, [n, width], into [bags, width]. Bag i is the stretch of rows from starts[i] to the next start.
func (t Tensor) BagSums(rows, starts Tensor) Tensor {
	return t.Scope().own(C.mt_bag_sums(t.c(), rows.c(), starts.c()))
}

// Columns picks from each row of [n, m] the columns that the same row of index names. index and the result: [n, k].
func (t Tensor) Columns(index Tensor) Tensor {
	return t.Scope().own(C.mt_gather(t.c(), 1, index.c()))
}

// Cat joins tensors along a dimension, in the scope of the first: Cat(1, …) of [n, a] and [n, b] is [n, a + b].
func Cat(dim int, tensors ...Tensor) Tensor {
	if len(tensors) == 1 {
		return tensors[0]
	}
	return tensors[0].Scope().own(C.mt_cat(cTensors(tensors), C.int(len(tensors)), C.int64_t(dim)))
}
