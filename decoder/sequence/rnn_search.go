package sequence

import (
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/decoder/beam"
	"mathtree/encoder"
)

// Solve searches for the likeliest output, valid or not.
func (m *rnn) Solve(memory encoder.Memory, problems []decoder.Problem, search decoder.Search) []decoder.Prediction {
	return m.Search(m.newSearcher(memory, problems), problems, search)
}

// Attention is the α of Eq. 5.
func (m *rnn) Attention(memory encoder.Memory, problem decoder.Problem, template []int) [][]float32 {
	var outputs []int
	for _, token := range m.grammar.Spell(template) {
		outputs = append(outputs, m.OutputOf(token))
	}
	s, order, weights := m.newSearcher(memory, []decoder.Problem{problem}), m.grammar.Order(template), make([][]float32, len(template))
	beam.Follow(s, outputs, func() {
		if step := len(s.hypotheses) - 1; outputs[step] < m.FirstMark() {
			weights[order[0]], order = s.attended.Floats(), order[1:]
		}
	})
	return weights
}

// A searcher is a [beam.Model]. All hypotheses share one history.
type searcher struct {
	*pass
	hypotheses []hypothesis
	scored     int
	pools      []statePool // for each layer: each problem's first state, and then each hypothesis's
	sweep      func(except ...cgo.Tensor)
}

type statePool struct{ h, c cgo.Pool }

type hypothesis struct {
	problem, continued int
	tokens, rows       []int // what each step wrote, and its row of the history
}

func (m *rnn) newSearcher(memory encoder.Memory, problems []decoder.Problem) *searcher {
	t := m.newTexts(memory.Rows, problems)
	memory.States.Scope().Upload(t.indices()...)
	s := &searcher{pass: m.newPass(memory, t), pools: make([]statePool, m.Layers)}
	s.sweep = s.scope.Sweeper()
	for i := range problems {
		s.hypotheses = append(s.hypotheses, hypothesis{problem: i, continued: i})
	}
	return s
}

// keepStates lets a step continue any hypothesis so far, and frees all else.
func (s *searcher) keepStates() {
	needed := []cgo.Tensor{s.history.Table()}
	for i, state := range s.states {
		pool := &s.pools[i]
		if pool.h.Append(state.H); s.cell == cgo.LSTM {
			pool.c.Append(state.C)
		}
		s.states[i] = nn.State{H: pool.h.Table(), C: pool.c.Table()}
		needed = append(needed, s.states[i].H, s.states[i].C)
	}
	s.sweep(needed...)
}

func (s *searcher) Next() []float32 {
	s.keepStates()
	// Hypotheses that share a row of the history wrote different tokens there, so each lists its own.
	next, written := &step{}, &cgo.Index{}
	for _, h := range s.hypotheses[s.scored:] {
		feed := s.grammar.Feed(h.tokens)
		next.add(h.problem, h.continued, Feed{States: feed.States}, h.rows)
		for _, step := range feed.Tokens {
			next.fedTokens.Add(written.Len())
			if step < 0 {
				written.Add(s.placeholderID(step))
			} else {
				written.Add(s.OutputOf(h.tokens[step]))
			}
		}
	}
	s.scored = len(s.hypotheses)
	s.scope.Upload(append(next.indices(), written)...)
	return s.logProbabilities(s.advance(next, written.Tensor), next.problems.Tensor).Floats()
}

func (s *searcher) Advance(moves []beam.Move) {
	for _, move := range moves {
		h := s.hypotheses[move.Hypothesis]
		s.hypotheses = append(s.hypotheses, hypothesis{
			problem: h.problem, continued: len(s.memory.Rows) + move.Hypothesis,
			tokens: append(slices.Clip(h.tokens), s.TokenOf(move.Token)),
			rows:   append(slices.Clip(h.rows), placeholders+move.Hypothesis),
		})
	}
}
