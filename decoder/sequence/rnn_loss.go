package sequence

import (
	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/encoder"
)

func (m *rnn) Plan(rows [][]int, problems []decoder.Problem) decoder.Plan {
	s, t := m.newSchedule(problems), m.newTexts(rows, problems)
	return decoder.Plan{
		Indices: append(s.indices(), t.indices()...),
		Terms:   s.problems.Len(),
		Loss:    func(memory encoder.Memory) cgo.Tensor { return m.newPass(memory, t).loss(s) },
	}
}

// loss is the cross entropy, as a mean over the batch's tokens.
func (p *pass) loss(s *schedule) cgo.Tensor {
	var scored cgo.Tensor
	if p.scope.Chance(1 - p.TeacherForcing) {
		scored = p.feedOwnTokens(s)
	} else {
		for _, step := range s.steps {
			p.advance(step, s.written.Tensor)
		}
		scored = p.logProbabilities(p.history.Table().Narrow(0, placeholders, s.problems.Len()), s.problems.Tensor)
	}
	return scored.CrossEntropy(s.written.Tensor.Narrow(0, placeholders, s.problems.Len()))
}

// feedOwnTokens follows the gold tree's shape, but feeds the likeliest token of each step in place of the gold one.
func (p *pass) feedOwnTokens(s *schedule) cgo.Tensor {
	written := s.written.Tensor.Narrow(0, 0, placeholders)
	var scored []cgo.Tensor
	for _, step := range s.steps {
		logProbabilities := p.logProbabilities(p.advance(step, written), step.problems.Tensor)
		_, likeliest := logProbabilities.Max()
		written, scored = cgo.Cat(0, written, likeliest.View(-1)), append(scored, logProbabilities)
	}
	return cgo.Cat(0, scored...)
}

// A schedule is the gold outputs of a batch, a step at a time. A problem leaves the batch when its output ends.
type schedule struct {
	steps    []*step
	written  cgo.Index // for each row of the history
	problems cgo.Index // for each row after the placeholders
}

func (m *rnn) newSchedule(problems []decoder.Problem) *schedule {
	s := &schedule{}
	s.written.Add(m.placeholderID(Start), m.placeholderID(NoSibling))
	gold, rows, continued := make([][]int, len(problems)), make([][]int, len(problems)), make([]int, len(problems))
	longest := 0
	for i, problem := range problems {
		gold[i], continued[i] = m.Gold(problem), i
		longest = max(longest, len(gold[i]))
	}
	for t := range longest {
		next := &step{}
		for i, tokens := range gold {
			if t < len(tokens) {
				next.add(i, continued[i], m.grammar.Feed(tokens[:t]), rows[i])
				continued[i], rows[i] = next.problems.Len()-1, append(rows[i], s.written.Len())
				s.written.Add(m.OutputOf(tokens[t]))
				s.problems.Add(i)
			}
		}
		s.steps = append(s.steps, next)
	}
	return s
}

func (s *schedule) indices() []*cgo.Index {
	indices := []*cgo.Index{&s.written, &s.problems}
	for _, step := range s.steps {
		indices = append(indices, step.indices()...)
	}
	return indices
}

// MultiplyAdds counts the projection of a fed state once, however many steps it feeds, and that of zeros not at all.
func (m *rnn) MultiplyAdds(problem decoder.Problem) int {
	h, gates, gold := m.Hidden, m.cell.Gates()*m.Hidden, m.Gold(problem)
	count, fed := 0, map[int]bool{}
	for t := range gold {
		feed := m.grammar.Feed(gold[:t])
		for _, step := range feed.States {
			if step >= 0 {
				fed[step] = true
			}
		}
		count += gates * (len(feed.Tokens)*m.Embedding + (2*m.Layers-1)*h)  // Eq. 3
		count += 2*len(problem.Words)*h + (m.combinedWidth()+m.Outputs())*h // Eq. 5 and 4
	}
	return count + len(fed)*gates*h
}
