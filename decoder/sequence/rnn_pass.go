package sequence

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/encoder"
)

// A pass is the network at work on a batch, in training and in search alike. Its history has a row for each
// placeholder, and then one for each step of each output.
type pass struct {
	rnn
	memory encoder.Memory
	scope  *cgo.Scope

	*texts
	states   []nn.State
	history  *cgo.Pool  // the top states
	attended cgo.Tensor // the attention weights of the latest scores
}

// texts is what every step needs to know of the problems.
type texts struct {
	words         cgo.Table // each problem's rows of the encoder's states
	needs, counts cgo.Index // the numbers that each output needs, and that each problem has
}

func (m *rnn) newTexts(rows [][]int, problems []decoder.Problem) *texts {
	t := &texts{words: cgo.Padded(rows), needs: cgo.Index{Values: m.Needs}}
	for _, problem := range problems {
		t.counts.Add(len(problem.Numbers))
	}
	return t
}

func (t *texts) indices() []*cgo.Index { return []*cgo.Index{&t.words.Index, &t.needs, &t.counts} }

// newPass needs the texts uploaded.
func (m *rnn) newPass(memory encoder.Memory, t *texts) *pass {
	s := memory.States.Scope()
	p := &pass{rnn: *m, memory: memory, scope: s, texts: t}
	p.layers, p.combine = nil, m.combine.Reused(s)
	for i, layer := range m.layers {
		p.layers, p.states = append(p.layers, layer.Reused(s)), append(p.states, memory.Final(i))
	}
	p.history = cgo.NewPool(s.Zeros(placeholders, m.Hidden))
	return p
}

// A step plans one more token for each of several outputs.
type step struct {
	problems  cgo.Index
	continued cgo.Index // each one's row of the states, which at first are the problems'
	// Each one's feed, as rows of the history.
	fedStates, fedTokens cgo.Index
}

// add plans a row, given the history rows of its earlier steps.
func (s *step) add(problem, continued int, feed Feed, rows []int) {
	s.problems.Add(problem)
	s.continued.Add(continued)
	row := func(step int) int {
		if step < 0 {
			return -1 - step
		}
		return rows[step]
	}
	for _, step := range feed.States {
		s.fedStates.Add(row(step))
	}
	for _, step := range feed.Tokens {
		s.fedTokens.Add(row(step))
	}
}

func (s *step) indices() []*cgo.Index {
	return []*cgo.Index{&s.problems, &s.continued, &s.fedStates, &s.fedTokens}
}

// input is Eq. 2. written holds the embedding's id for each row of the history.
func (p *pass) input(s *step, written cgo.Tensor) cgo.Tensor {
	var parts []cgo.Tensor
	rows := s.problems.Len()
	if s.fedStates.Len() > 0 {
		parts = append(parts, p.history.Rows(s.fedStates.Tensor).View(rows, -1))
	}
	if s.fedTokens.Len() > 0 {
		parts = append(parts, p.embedding.Apply(written.Rows(s.fedTokens.Tensor)).View(rows, -1).Dropout(p.EmbeddingDropout))
	}
	if len(parts) == 0 {
		return p.scope.Zeros(rows, 0)
	}
	return cgo.Cat(1, parts...)
}

// advance is Eq. 3. It returns the top states, [rows, hidden].
func (p *pass) advance(s *step, written cgo.Tensor) cgo.Tensor {
	x := p.input(s, written)
	for i, layer := range p.layers {
		if i > 0 {
			x = x.Dropout(p.LayerDropout)
		}
		state := nn.State{H: p.states[i].H.Rows(s.continued.Tensor)}
		if p.cell == cgo.LSTM {
			state.C = p.states[i].C.Rows(s.continued.Tensor)
		}
		p.states[i] = layer.Step(x, state)
		x = p.states[i].H
	}
	p.history.Append(x)
	return x
}

// logProbabilities is Eq. 5 and then Eq. 4. h: [rows, hidden]; the result: [rows, outputs].
func (p *pass) logProbabilities(h, problems cgo.Tensor) cgo.Tensor {
	words := p.words.Matrix().Rows(problems)
	p.attended = h.DotScores(p.memory.States, words).Softmax()
	s := p.attended.WeightedRows(p.memory.States, words)
	if p.readsState() {
		s = cgo.Cat(1, s, h)
	}
	return p.output.Apply(p.combine.Apply(s).Tanh()).MaskBeyond(p.needs.Tensor, p.counts.Tensor.Rows(problems)).LogSoftmax()
}
