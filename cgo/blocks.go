package cgo

// #include "mathtree.h"
import "C"

import "cmp"

// GELU is x Φ(x) of each value, with the exact Φ, as in BERT.
func (t Tensor) GELU() Tensor { return t.Scope().own(C.mt_gelu(t.c())) }

// LayerNorm standardises the last dimension of […, width], then scales it by weight and adds bias, both [width].
func (t Tensor) LayerNorm(weight, bias Tensor, epsilon float64) Tensor {
	return t.Scope().own(C.mt_layer_norm(t.c(), weight.c(), bias.optional(), C.double(epsilon)))
}

// BatchMatMul is a product for each pair of matrices in […, n, k] and […, k, m]: […, n, m]. The leading sizes broadcast.
func (t Tensor) BatchMatMul(other Tensor) Tensor {
	y := t.Scope().own(C.mt_batch_matmul(t.c(), other.c(), t.scope.route.bfloat16))
	return y.counted(func() int { return y.size() * t.width() })
}

// Conv1D slides weight, [out, in, span], along t, [batch, length, in], with so many positions of zeros before and after.
// bias: [out], or the zero Tensor for none; the result: [batch, before + length + after − span + 1, out].
func (t Tensor) Conv1D(weight, bias Tensor, before, after int) Tensor {
	s := t.Scope()
	y := s.own(C.mt_conv1d(t.c(), weight.c(), bias.optional(), C.int64_t(before), C.int64_t(after), s.route.bfloat16))
	return y.counted(func() int { return y.size() * t.width() * weight.width() })
}

// AttentionOptions say what [Tensor.ScaledAttention] may see. The zero value hides nothing.
type AttentionOptions struct {
	// Mask is added to the scores, […, queries, keys], and broadcasts to them. −∞ hides a key; see [Tensor.MaskBeyond].
	Mask Tensor
	// Causal hides the keys after a query's own position. The last query stands at the last key.
	Causal bool
	// Dropout is that of the attention's weights. Outside [Train] there is none.
	Dropout float64
	// Pairs is how many pairs of a query and a key are not padding, over all heads, for [Cost]. 0 means all.
	Pairs int
}

// ScaledAttention is softmax(t keysᵀ / √width) values. The leading sizes are usually batch and heads.
// t: […, queries, width]; keys: […, keys, width]; values: […, keys, out]; the result: […, queries, out].
func (t Tensor) ScaledAttention(keys, values Tensor, options AttentionOptions) Tensor {
	if !t.Scope().training {
		options.Dropout = 0
	}
	y := t.scope.own(C.mt_scaled_attention(t.c(), keys.c(), values.c(), options.Mask.optional(),
		C.bool(options.Causal), C.double(options.Dropout), t.scope.route.bfloat16))
	return y.counted(func() int {
		shape := keys.Shape()
		return cmp.Or(options.Pairs, y.size()/y.width()*shape[len(shape)-2]) * (t.width() + y.width())
	})
}

// SelfAttention is [Tensor.ScaledAttention] within each of several sequences that lie end to end, with no padding.
// t, keys, values and the result: [tokens, heads × width]. Only the CPU's fused route has it, and only with no mask.
func (t Tensor) SelfAttention(keys, values Tensor, lengths []int, heads int, options AttentionOptions) (_ Tensor, ok bool) {
	if !bool(t.fused()) || options.Mask != (Tensor{}) {
		return Tensor{}, false
	}
	if !t.scope.training {
		options.Dropout = 0
	}
	return t.scope.own(C.mt_self_attention(cTensors([]Tensor{t, keys, values}), cInts(lengths), C.int(len(lengths)),
		C.int64_t(heads), C.bool(options.Causal), C.double(options.Dropout), t.scope.route)), true
}
