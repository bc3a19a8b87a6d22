package sequence

import (
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder/graph"
)

// A pass is the network at work on a batch, in training and in search alike.
type pass struct {
	rnn
	*graph.Graph
	words         *cgo.Table
	needs, counts cgo.Index // the numbers that each output needs, and that each problem has
	ownTokens     bool      // it follows the gold tree's shape, but feeds its own likeliest tokens

	steps, predictions    *graph.Op
	zeros, placeholderIDs graph.Vector
}

// The arguments of a step. Its results are each layer's state, and then the token that it finds likeliest.
const (
	ofProblem = iota
	fedStates
	fedGold
	fedOwn
	lastStates // and all after it
)

func (m *rnn) begin(g *graph.Graph) func(problem int) graph.Step {
	p := &pass{rnn: *m, Graph: g, words: g.Words(), needs: cgo.Index{Values: m.Needs}}
	for _, problem := range g.Problems {
		p.counts.Add(len(problem.Numbers))
	}
	ids := &cgo.Index{Values: []int{m.placeholderID(Start), m.placeholderID(NoSibling)}}
	g.Upload(&p.needs, &p.counts, ids)
	g.Once(func() {
		p.ownTokens, p.combine, p.layers = g.Scope.Chance(1-m.TeacherForcing), m.combine.Reused(g.Scope), nil
		for _, layer := range m.layers {
			p.layers = append(p.layers, layer.Reused(g.Scope))
		}
	})
	p.zeros = g.Input(1, m.Hidden, func() cgo.Tensor { return g.Scope.Zeros(1, m.Hidden) })
	p.placeholderIDs = g.Input(placeholders, graph.IDs, func() cgo.Tensor { return ids.Tensor.View(-1, 1) })

	widths := slices.Repeat([]int{m.Hidden}, m.Layers*m.parts())
	finals := g.Op(func(b *graph.Batch) cgo.Tensor { return p.give(b, g.Memory.Final) }, widths...)
	finals.Rows = len(g.Problems)
	p.steps = g.Op(p.advance, append(widths, graph.IDs)...)
	p.predictions = g.Op(func(b *graph.Batch) cgo.Tensor { return p.logProbabilities(b.At(0), b.At(1)) })
	p.predictions.Order = graph.ByFirstInput
	first := finals.Call()
	return func(problem int) graph.Step { return p.after(problem, first.Row(problem), nil, nil) }
}

// parts is how many vectors a layer's state has.
func (m *rnn) parts() int {
	if m.cell == cgo.LSTM {
		return 2
	}
	return 1
}

// give makes results of the layers' states, from the top down. It returns the first.
func (p *pass) give(b *graph.Batch, stateOf func(layer int) nn.State) (top cgo.Tensor) {
	for layer := range p.Layers {
		state, result := stateOf(layer), p.resultOf(layer)
		if b.Give(result, state.H); p.cell == cgo.LSTM {
			b.Give(result+1, state.C)
		}
		top = state.H
	}
	return top
}

func (p *pass) resultOf(layer int) int { return (p.Layers - 1 - layer) * p.parts() }

// after notes the step that follows some tokens, given the steps that wrote them and the latest state.
func (p *pass) after(problem int, last graph.Vector, written []int, steps []graph.Vector) graph.Step {
	var states, own []graph.Vector
	var gold []int
	feed, results := p.grammar.Feed(written), p.Layers*p.parts()
	for _, step := range feed.States {
		if step < 0 {
			states = append(states, p.zeros)
		} else {
			states = append(states, steps[step])
		}
	}
	for _, step := range feed.Tokens {
		if step < 0 {
			gold, own = append(gold, p.placeholderID(step)), append(own, p.placeholderIDs.Row(-1-step))
		} else {
			gold, own = append(gold, p.OutputOf(written[step])), append(own, steps[step].Result(results))
		}
	}
	args := append(make([]any, 0, lastStates+results), problem, states, gold, own)
	for result := range results {
		args = append(args, last.Result(result))
	}
	h := p.steps.Call(args...)
	return graph.Step{Scores: p.predictions.Call(h, problem), Take: func(output int, _ []int) graph.Step {
		return p.after(problem, h, append(slices.Clip(written), p.TokenOf(output)), append(slices.Clip(steps), h))
	}}
}

// input is Eq. 2.
func (p *pass) input(b *graph.Batch) cgo.Tensor {
	var parts []cgo.Tensor
	feed, tokens := p.grammar.Feed(nil), fedGold
	if p.ownTokens {
		tokens = fedOwn
	}
	if len(feed.States) > 0 {
		parts = append(parts, b.At(fedStates).View(b.Len(), -1))
	}
	if len(feed.Tokens) > 0 {
		parts = append(parts, p.embedding.Apply(b.At(tokens).View(-1)).View(b.Len(), -1).Dropout(p.EmbeddingDropout))
	}
	if len(parts) == 0 {
		return p.Scope.Zeros(b.Len(), 0)
	}
	return cgo.Cat(1, parts...)
}

// advance is Eq. 3. It returns the top states, [steps, hidden].
func (p *pass) advance(b *graph.Batch) cgo.Tensor {
	x := p.input(b)
	h := p.give(b, func(layer int) nn.State {
		if layer > 0 {
			x = x.Dropout(p.LayerDropout)
		}
		state := nn.State{H: b.At(lastStates + p.resultOf(layer))}
		if p.cell == cgo.LSTM {
			state.C = b.At(lastStates + p.resultOf(layer) + 1)
		}
		state = p.layers[layer].Step(x, state)
		x = state.H
		return state
	})
	if p.ownTokens {
		_, likeliest := p.logProbabilities(h, b.At(ofProblem)).Max()
		b.Give(p.Layers*p.parts(), likeliest)
	}
	return h
}

// logProbabilities is Eq. 5 and then Eq. 4. h: [steps, hidden]; the result: [steps, outputs].
func (p *pass) logProbabilities(h, problems cgo.Tensor) cgo.Tensor {
	words := p.words.Matrix().Rows(problems)
	p.Attended = h.DotScores(p.Memory.States, words).Softmax()
	s := p.Attended.WeightedRows(p.Memory.States, words)
	if p.readsState() {
		s = cgo.Cat(1, s, h)
	}
	return p.output.Apply(p.combine.Apply(s).Tanh()).MaskBeyond(p.needs.Tensor, p.counts.Tensor.Rows(problems)).LogSoftmax()
}
