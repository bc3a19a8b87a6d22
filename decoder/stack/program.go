package stack

import (
	"slices"

	"mathtree/cgo"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/decoder/beam"
	"mathtree/decoder/graph"
	"mathtree/encoder"
)

// texts is what every step needs to know of the problems. The table of leaves goes on with each one's x, and then zeros.
type texts struct {
	*graph.Leaves
	words, offered cgo.Table // each problem's rows of the encoder's states, and of the operands
	// What each action needs: so many entries above x, and whether those must be one whole expression.
	needsEntries, needsWhole cgo.Index
}

func (m *model) newTexts(rows [][]int, problems []decoder.Problem) (*texts, []*cgo.Index) {
	t := &texts{Leaves: graph.NewLeaves(m.Constants, rows, problems), words: cgo.Padded(rows)}
	offered := make([][]int, len(problems))
	for i, problem := range problems {
		for operand := range m.Constants + len(problem.Numbers) {
			offered[i] = append(offered[i], t.Row(i, expr.OperatorCount+operand))
		}
	}
	t.offered = cgo.Padded(offered)
	t.needsEntries.Values = append(slices.Repeat([]int{2}, expr.OperatorCount), 0, 0)
	t.needsWhole.Values = append(make([]int, expr.OperatorCount), 1, 0)
	return t, []*cgo.Index{&t.Numbers, &t.words.Index, &t.offered.Index, &t.needsEntries, &t.needsWhole}
}

// A program is the stack's whole history, which is known once the outputs are.
type program struct {
	forest graph.Forest
	steps  []*step
	// For each scored step: its place among all the steps' states, its problem, its top two entries, how many stand
	// above x, and 1 if that is one.
	scored, problems, tops, depths, whole cgo.Index
}

type step struct {
	continued cgo.Index // rows of the last step's states, which at first are the problems'
	results   cgo.Index // the entries that the last actions made
}

// newProgram scores what follows each hypothesis, or with everyStep, each of its outputs too.
func (t *texts) newProgram(hypotheses []beam.Prefix, everyStep bool) (*program, []*cgo.Index) {
	zeros := t.Count() + t.words.Len()/t.words.Width
	p := &program{forest: graph.Forest{Leaves: zeros + 1}}
	var places [][2]int // the step and the row of each scored state
	for _, h := range hypotheses {
		stack, continued := []int{zeros, t.Count() + h.Problem}, h.Problem
		for i := range len(h.Written) + 1 {
			if i > 0 {
				stack = t.perform(&p.forest, stack, h.Problem, h.Written[i-1])
			}
			if i == len(p.steps) {
				p.steps = append(p.steps, &step{})
			}
			top, depth := len(stack)-1, len(stack)-2
			p.steps[i].continued.Add(continued)
			p.steps[i].results.Add(stack[top])
			if continued = p.steps[i].results.Len() - 1; everyStep || i == len(h.Written) {
				places = append(places, [2]int{i, continued})
				p.problems.Add(h.Problem)
				p.tops.Add(stack[top], stack[top-1])
				p.depths.Add(depth)
				p.whole.Add(map[bool]int{true: 1}[depth == 1])
			}
		}
	}
	entries, indices, starts := []*cgo.Index{&p.tops}, []*cgo.Index{&p.scored, &p.problems, &p.depths, &p.whole}, []int{0}
	for i, step := range p.steps {
		entries, indices = append(entries, &step.results), append(indices, &step.continued)
		starts = append(starts, starts[i]+step.results.Len())
	}
	for _, place := range places {
		p.scored.Add(starts[place[0]] + place[1])
	}
	return p, slices.Concat(indices, entries, p.forest.Settle(entries...))
}

// perform pushes an operand, or replaces the top two entries by an operator's result.
func (t *texts) perform(f *graph.Forest, stack []int, problem, output int) []int {
	if top := len(stack) - 1; decoder.IsOperator(output) {
		return append(stack[:top-1], f.Join(output, stack[top], stack[top-1]))
	}
	return append(stack, t.Row(problem, output-1))
}

// shifted moves the operands along, to make room for "=" or to close its gap.
func shifted(tokens []int, by int) []int {
	tokens = slices.Clone(tokens)
	for i, token := range tokens {
		if !decoder.IsOperator(token) {
			tokens[i] += by
		}
	}
	return tokens
}

// Plan takes the cross entropy as its loss, as a mean over the batch's steps. A repeated number means its first occurrence.
func (m *model) Plan(rows [][]int, problems []decoder.Problem) decoder.Plan {
	var targets cgo.Index
	golds := make([]beam.Prefix, len(problems))
	for i, problem := range problems {
		var tree []int
		for _, tokens := range problem.Target {
			tree = append(tree, tokens[0])
		}
		golds[i] = beam.Prefix{Problem: i, Written: shifted(suffix.Spell(tree), 1)}
		targets.Add(golds[i].Written...)
		targets.Add(equals)
	}
	t, indices := m.newTexts(rows, problems)
	p, more := t.newProgram(golds, true)
	return decoder.Plan{
		Indices: slices.Concat(indices, more, []*cgo.Index{&targets}), Terms: targets.Len(),
		Loss: func(memory encoder.Memory) cgo.Tensor {
			return m.start(memory, t).logProbabilities(p).CrossEntropy(targets.Tensor)
		},
	}
}

// Solve writes only trees. It finds none if its stack still has several entries at search.max_nodes.
func (m *model) Solve(memory encoder.Memory, problems []decoder.Problem, search decoder.Search) []decoder.Prediction {
	s := memory.States.Scope()
	t, indices := m.newTexts(memory.Rows, problems)
	s.Upload(indices...)
	machine := m.start(memory, t)
	predictions := beam.Search(beam.Replay(s, len(problems), func(hypotheses []beam.Prefix) cgo.Tensor {
		p, indices := t.newProgram(hypotheses, false)
		s.Upload(indices...)
		return machine.logProbabilities(p)
	}), len(problems), search, ending)
	for i := range predictions {
		read(&predictions[i])
	}
	return predictions
}

func read(p *decoder.Prediction) {
	p.Tokens = suffix.Read(shifted(p.Tokens, -1))
	for i := range p.Alternatives {
		read(&p.Alternatives[i])
	}
}
