package gts

import (
	"mathtree/cgo"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/encoder"
)

func (m *model) Plan(rows [][]int, problems []decoder.Problem) decoder.Plan {
	p := m.newPlan(rows, problems)
	s := m.newSchedule(p, problems)
	return decoder.Plan{Indices: p.unsent, Loss: func(memory encoder.Memory) cgo.Tensor { return m.loss(memory, p, s) }}
}

// loss is Eq. 14 and 15, as a mean over the batch's nodes.
func (m *model) loss(memory encoder.Memory, p *plan, s *schedule) cgo.Tensor {
	f := m.newForest(memory, p)
	var goals, likelihoods []cgo.Tensor
	for _, stage := range s.stages {
		f.merge(stage.merges)
		qc := f.goals(stage.level)
		if stage.choices != nil {
			likelihoods = append(likelihoods, f.choose(stage.choices, qc))
		}
		f.split(stage.split, qc)
		goals = append(goals, qc)
	}
	if s.rows.Len() > 0 {
		all := m.logProbabilities(cgo.Cat(0, goals...).Rows(s.rows.Tensor), s.problems.Tensor, f.candidates)
		likelihoods = append(likelihoods, m.smoothed(all.Columns(s.targets.Tensor.View(-1, 1)), all))
	}
	return cgo.Cat(0, likelihoods...).View(-1).Sum(0).Scale(-1 / float64(s.nodeCount))
}

// choose takes the likeliest occurrence of each repeated number as its target and as its leaf's embedding
// (Section 3). It returns their log-probabilities, [nodes, 1].
func (f *forest) choose(c *choices, qc cgo.Tensor) cgo.Tensor {
	all := f.logProbabilities(qc.Rows(c.nodes.Tensor), c.problems.Tensor, f.candidates)
	likelihoods, occurrences := all.Columns(c.tokens.Matrix()).Max()
	f.addSubtrees(f.subtrees.Rows(c.leaves.Matrix().Columns(occurrences).View(-1)))
	return f.smoothed(likelihoods, all)
}

// smoothed mixes each node's log-probability of its target, [nodes, 1], with the mean of all, [nodes, tokens].
func (c Config) smoothed(ofTarget, all cgo.Tensor) cgo.Tensor {
	if c.LabelSmoothing == 0 {
		return ofTarget
	}
	return ofTarget.Scale(1 - c.LabelSmoothing).Add(all.FiniteMeans().Scale(c.LabelSmoothing))
}

// candidateCount is how many tokens Eq. 7 scores for a problem.
func (m *model) candidateCount(problem decoder.Problem) int {
	return expr.OperatorCount - m.firstCandidate() + m.constantCount + len(problem.Numbers)
}

// MultiplyAdds leaves out the projection of constants and operators, which a whole batch shares.
func (m *model) MultiplyAdds(problem decoder.Problem) int {
	h, tokens := m.hidden, len(problem.Words)
	count := (tokens + len(problem.Numbers)) * h * h // keys
	for _, n := range m.goldTree(0, problem.Target) {
		count += h*h + 2*tokens*h                                             // Eq. 6
		count += 2*h*h + m.candidateCount(problem)*h + m.firstCandidate()*2*h // Eq. 7
		if n.sibling != nil {
			count += 2 * h * 2 * h // Eq. 11
		} else if n.level > 0 || m.gatedRoot() {
			count += h * 2 * h // Eq. 10
		}
		if n.isOperator() {
			count += (2*h + m.operatorWidth) * 4 * h
		}
		if n.isOperator() && n.embedded {
			count += (2*h + m.operatorWidth) * 2 * h // Eq. 13
		}
	}
	return count
}
