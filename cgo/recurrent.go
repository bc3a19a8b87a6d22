package cgo

// #include "mathtree.h"
import "C"

// A Cell is a kind of recurrent unit.
type Cell string

// The cells, as torch.nn defines them.
const (
	GRU  Cell = "gru"
	LSTM Cell = "lstm"
)

// Gates is the number of blocks in each of the cell's weights.
func (c Cell) Gates() int {
	if c == LSTM {
		return 4
	}
	return 3
}

// BiRNN runs a bidirectional layer over packed sequences: t holds the first token of each, longest first, then the
// second of each, and so on, with batchSizes counting the rows of each time step. The weights are weight_ih,
// weight_hh, bias_ih and bias_hh as in torch.nn, then the same for the reverse direction.
// states: [tokens, forward ‖ backward]; finalCells, zeros for a GRU: [direction, sequences, hidden].
func (t Tensor) BiRNN(cell Cell, batchSizes []int, weights [8]Tensor) (states, finalCells Tensor) {
	s, steps := t.Scope(), C.int(len(batchSizes))
	route := s.route
	route.fused = C.bool(s.device.fused) // even while counting
	states, finalCells = s.ownPair(C.mt_birnn(cell == LSTM, t.c(), cInts(batchSizes), steps, cTensors(weights[:]), route))
	return states.counted(func() int { return 2 * t.Shape()[0] * (weights[0].size() + weights[1].size()) }), finalCells
}

// FlattenBiRNN moves a layer's weights into the one buffer that cuDNN reads. On the CPU it does nothing.
func FlattenBiRNN(cell Cell, weights [8]Tensor) {
	check(C.mt_flatten_birnn(cell == LSTM, cTensors(weights[:])))
}

// GRUStep is the state after h. t and recurrent are the affine maps of the input and of h: [rows, 3 × hidden].
func (t Tensor) GRUStep(recurrent, h Tensor) Tensor {
	state, _ := t.Scope().ownPair(C.mt_cell(false, t.c(), recurrent.c(), h.c()))
	return state
}

// LSTMStep is the state and the cell after the cell c. t and recurrent are as for GRUStep: [rows, 4 × hidden].
func (t Tensor) LSTMStep(recurrent, c Tensor) (state, cell Tensor) {
	return t.Scope().ownPair(C.mt_cell(true, t.c(), recurrent.c(), c.c()))
}
