package cgo

// #include "mathtree.h"
import "C"

// Padding marks an unused slot in the rows of [Tensor.AdditiveScores] and its kin.
const Padding = -1

// AdditiveScores is vector · tanh(t[i] + keys[rows[i, j]]), and −∞ at padding.
// t: [queries, width]; keys: [n, width]; rows and the result: [queries, slots].
func (t Tensor) AdditiveScores(keys, vector, rows Tensor) Tensor {
	y := t.Scope().own(C.mt_additive_scores(t.c(), keys.c(), vector.c(), rows.c(), t.fused()))
	return y.counted(func() int { return rows.entries() * keys.width() })
}

// DotScores is t[i] · keys[rows[i, j]], and −∞ at padding. The shapes are those of [Tensor.AdditiveScores].
func (t Tensor) DotScores(keys, rows Tensor) Tensor {
	y := t.Scope().own(C.mt_dot_scores(t.c(), keys.c(), rows.c(), t.fused()))
	return y.counted(func() int { return rows.entries() * keys.width() })
}

// WeightedRows is Σⱼ t[i, j] values[rows[i, j]]. The weights t must be zero at padding.
// t, rows: [queries, slots]; values: [n, width]; the result: [queries, width].
func (t Tensor) WeightedRows(values, rows Tensor) Tensor {
	y := t.Scope().own(C.mt_weighted_rows(t.c(), values.c(), rows.c(), t.fused()))
	return y.counted(func() int { return rows.entries() * values.width() })
}

// Attend lets each query attend to one list of items. It returns the weighted sums of their values, and the weights,
// which are only for reading. queries: [n, width]; lists: [n]; contexts: [n, value width]; weights: [n, slots].
type Attend func(queries, lists Tensor) (contexts, weights Tensor)

// Attention readies the values t for many batches of queries, which weigh them by the softmax of
// [Tensor.AdditiveScores]. rows: [lists, slots].
func (t Tensor) Attention(keys, vector, rows Tensor) Attend {
	if t.fused() {
		values, keys := NewPool(t).table, NewPool(keys).table
		return func(queries, lists Tensor) (contexts, weights Tensor) {
			own := rows.Rows(lists)
			weights = queries.AdditiveScores(keys, vector, own).Softmax()
			return weights.WeightedRows(values, own), weights
		}
	}
	padded, mask := t.scope.ownPair(C.mt_padded_items(Cat(1, keys, t).c(), rows.c()))
	items := NewPool(padded)
	return func(queries, lists Tensor) (contexts, weights Tensor) {
		contexts, weights = t.scope.ownPair(C.mt_attend(queries.c(), items.Rows(lists).c(), mask.Rows(lists).c(), vector.c()))
		return contexts.counted(func() int { return rows.entriesOf(lists) * padded.width() }), weights
	}
}

func (t Tensor) fused() C.bool { return t.Scope().route.fused }
