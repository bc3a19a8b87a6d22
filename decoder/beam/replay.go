package beam

import (
	"slices"

	"mathtree/cgo"
)

// A Prefix is what has been written for a problem.
type Prefix struct {
	Problem int
	Written []int
}

type replayer struct {
	next       func([]Prefix) cgo.Tensor
	sweep      func(except ...cgo.Tensor)
	hypotheses []Prefix
	scored     int
}

// Replay searches with a network that has only its pass for training, by running each hypothesis from its start.
// Outputs are short, so that costs a few times the arithmetic of keeping their states. next gives the
// log-probabilities of what follows each hypothesis: [hypotheses, outputs].
func Replay(s *cgo.Scope, problems int, next func([]Prefix) cgo.Tensor) Model {
	m := &replayer{next: next, sweep: s.Sweeper()}
	for i := range problems {
		m.hypotheses = append(m.hypotheses, Prefix{Problem: i})
	}
	return m
}

func (m *replayer) Next() []float32 {
	m.sweep()
	fresh := m.hypotheses[m.scored:]
	m.scored = len(m.hypotheses)
	return m.next(fresh).Floats()
}

func (m *replayer) Advance(moves []Move) {
	for _, move := range moves {
		h := m.hypotheses[move.Hypothesis]
		m.hypotheses = append(m.hypotheses, Prefix{h.Problem, append(slices.Clip(h.Written), move.Token)})
	}
}
