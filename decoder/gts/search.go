package gts

import (
	_ "embed" // for the TorchScript source

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/decoder/beam"
	"mathtree/encoder"
	"mathtree/internal/script"
)

// A hypothesis is [batch.realise] paused at a goal, where it waits for a token. Many may share what comes after.
type hypothesis struct {
	*goal
	then func(*subtree) hypothesis // goes on to the next goal, once a subtree meets this one
}

// extend resumes the recursion with a token that does not finish the tree.
func (b *batch) extend(h hypothesis, y int) hypothesis {
	if !decoder.IsOperator(y) {
		return h.then(b.leaf(h.goal, y))
	}
	hl, hr := b.split(h.goal, y)
	return hypothesis{b.leftGoal(hl), func(tl *subtree) hypothesis {
		return hypothesis{b.rightGoal(hr, tl), func(tr *subtree) hypothesis {
			return h.then(b.merge(tl, tr, y))
		}}
	}}
}

// Solve is Eq. 9, widened to a beam.
func (m *model) Solve(memory encoder.Memory, problems []decoder.Problem, search decoder.Search) []decoder.Prediction {
	return beam.Search(m.newSearcher(memory, problems), len(problems), search, beam.Ending{})
}

// Attention is the a of Eq. 6.
func (m *model) Attention(memory encoder.Memory, problem decoder.Problem, template []int) (weights [][]float32) {
	s := m.newSearcher(memory, []decoder.Problem{problem})
	beam.Follow(s, template, func() { weights = append(weights, s.forest.attended.Floats()) })
	return weights
}

// A searcher is a [beam.Model]. All hypotheses share one forest, and the goals of the new ones are one level.
type searcher struct {
	batch  *batch
	forest *forest
	scope  *cgo.Scope
	sweep  func(except ...cgo.Tensor)

	hypotheses []hypothesis
	scored     int      // how many of them are not new
	qc         cgo.Pool // the goals of those
}

func (m *model) newSearcher(memory encoder.Memory, problems []decoder.Problem) *searcher {
	s := &searcher{batch: m.newBatch(memory.Rows, problems), scope: memory.States.Scope()}
	s.scope.Upload(s.batch.indices()...)
	s.forest = m.newForest(memory, s.batch.texts)
	s.sweep = s.scope.Sweeper()
	for i := range problems {
		s.hypotheses = append(s.hypotheses, hypothesis{goal: s.batch.rootGoal(i)})
	}
	return s
}

func (s *searcher) Next() []float32 {
	p := s.batch.compile()
	s.scope.Upload(p.indices...)
	byRow := p.run(s.forest).Floats()

	// The beam may come back to any hypothesis, so splits read the goals of all levels so far, not only the latest.
	s.qc.Append(s.forest.qc)
	s.forest.qc = s.qc.Table()
	tokens, byHypothesis := len(byRow)/len(p.goals), make([]float32, 0, len(byRow))
	for _, h := range s.hypotheses[s.scored:] {
		byHypothesis = append(byHypothesis, byRow[h.row*tokens:][:tokens]...)
		h.placeAt(s.scored + h.row)
	}
	s.scored = len(s.hypotheses)
	return byHypothesis
}

func (s *searcher) Advance(moves []beam.Move) {
	s.sweep(s.qc.Table(), s.forest.vectors.Table())
	for _, move := range moves {
		s.hypotheses = append(s.hypotheses, s.batch.extend(s.hypotheses[move.Hypothesis], move.Token))
	}
}

//go:embed script.tmpl
var scriptTemplate string

func (m *model) Script() decoder.Script {
	return decoder.Script{Source: script.Render(scriptTemplate, map[string]any{
		"FirstCandidate":   m.firstCandidate(),
		"LinearOperators":  m.linearOperators(),
		"GatedRoot":        m.gatedRoot(),
		"SubtreeEmbedding": m.SubtreeEmbedding,
	}) + beam.BatchScript(beam.Ending{})}
}
