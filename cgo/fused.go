package cgo

// #include "mathtree.h"
import "C"

// Padding marks an unused slot in the rows of [Tensor.AdditiveScores] and its kin.
const Padding = -1

// AdditiveScores is vector · tanh(t[i] + keys[rows[i, j]]), and −∞ at padding.
// t: [queries, width]; keys: [n, width]; rows and the result: [queries, slots].
func (t Tensor) AdditiveScores(keys, vector, rows Tensor) Tensor {
	return t.Scope().own(C.mt_additive_scores(t.c(), keys.c(), vector.c(), rows.c(), t.fused()))
}

// DotScores is t[i] · keys[rows[i, j]], and −∞ at padding. The shapes are those of [Tensor.AdditiveScores].
func (t Tensor) DotScores(keys, rows Tensor) Tensor {
	return t.Scope().own(C.mt_dot_scores(t.c(), keys.c(), rows.c(), t.fused()))
}

// WeightedRows is Σⱼ t[i, j] values[rows[i, j]]. The weights t must be zero at padding.
// t, rows: [queries, slots]; values: [n, width]; the result: [queries, width].
func (t Tensor) WeightedRows(values, rows Tensor) Tensor {
	return t.Scope().own(C.mt_weighted_rows(t.c(), values.c(), rows.c(), t.fused()))
}

func (t Tensor) fused() C.bool { return t.Scope().route.fused }
