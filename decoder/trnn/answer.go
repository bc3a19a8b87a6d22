package trnn

import (
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/decoder/graph"
	"mathtree/encoder"
)

// Answer is the [decoder.t-rnn.answer] table.
type Answer struct {
	Width            int     `toml:"width" default:"100" min:"1" max:"8192"` // of a word and of a node
	Hidden           int     `toml:"hidden" default:"160" min:"1" max:"8192"`
	Layers           int     `toml:"layers" default:"2" min:"1" max:"16"`
	EmbeddingDropout float64 `toml:"embedding_dropout" default:"0.2" min:"0" below:"1"`
	LayerDropout     float64 `toml:"layer_dropout" default:"0.5" min:"0" below:"1"`
}

// An answerNetwork reads the text for itself, and then the template from its leaves up.
type answerNetwork struct {
	Answer
	constantCount int

	reader             encoder.Scripted
	constants          nn.Embedding
	leaf, node, output nn.Linear
}

func (c Answer) declare(b nn.Builder, sizes decoder.Sizes) *answerNetwork {
	reader := encoder.Config{
		Cell: cgo.LSTM, Embedding: c.Width, Hidden: c.Hidden, Layers: c.Layers, Directions: "joined",
		EmbeddingDropout: c.EmbeddingDropout, LayerDropout: c.LayerDropout,
	}.New(b.Under("reader"), encoder.Sizes{Words: sizes.Words}).(encoder.Scripted)
	return &answerNetwork{
		Answer: c, constantCount: sizes.Constants, reader: reader,
		constants: nn.NewEmbedding(b.Under("constants"), sizes.Constants, c.Width),
		leaf:      nn.NewLinear(b.Under("leaf"), 2*reader.Width(), c.Width),
		node:      nn.NewLinear(b.Under("node"), 2*c.Width, c.Width),
		output:    nn.NewLinear(b.Under("output").As(nn.Output), c.Width, expr.OperatorCount),
	}
}

// A batch is templates to fill in, any number for each problem.
type batch struct {
	reading encoder.Plan
	leaves  *graph.Leaves
	words   cgo.Table // for each number, the rows of its text
	forest  graph.Forest
	blanks  cgo.Index // template after template, in prefix order
}

func (n *answerNetwork) newBatch(problems []decoder.Problem) *batch {
	texts := make([]encoder.Text, len(problems))
	for i, problem := range problems {
		texts[i].Words = problem.Words
	}
	b := &batch{reading: n.reader.Plan(texts)}
	var words [][]int
	for i, problem := range problems {
		words = append(words, slices.Repeat(b.reading.Rows[i:i+1], len(problem.Numbers))...)
	}
	b.leaves, b.words = graph.NewLeaves(n.constantCount, b.reading.Rows, problems), cgo.Padded(words)
	b.forest.Leaves = b.leaves.Count()
	return b
}

// add plans the subtree at the start of a template. It returns that subtree's root, and the rest of the template.
func (b *batch) add(problem int, template []int) (root int, rest []int) {
	if !decoder.IsOperator(template[0]) {
		return b.leaves.Row(problem, template[0]), template[1:]
	}
	place := b.blanks.Len()
	b.blanks.Add(0)
	left, rest := b.add(problem, template[1:])
	right, rest := b.add(problem, rest)
	b.blanks.Values[place] = b.forest.Join(blank, left, right)
	return b.blanks.Values[place], rest
}

// settle ends the planning, and returns what to upload.
func (b *batch) settle() []*cgo.Index {
	return slices.Concat(b.reading.Indices, b.forest.Settle(&b.blanks), []*cgo.Index{&b.leaves.Numbers, &b.words.Index, &b.blanks})
}

// logProbabilities is [blanks, operators]. A parent never sees which operators its children get.
func (n *answerNetwork) logProbabilities(s *cgo.Scope, b *batch) cgo.Tensor {
	leaves, node := n.constants.Table(s), n.node.Reused(s)
	if b.leaves.Numbers.Len() > 0 {
		// A number's leaf is tanh(W[a; hₚ] + b), where a = softmax(H hₚ)ᵀ H.
		states, words := b.reading.Run(s).States, b.words.Matrix()
		own := states.Rows(b.leaves.Numbers.Tensor)
		attended := own.DotScores(states, words).Softmax().WeightedRows(states, words)
		leaves = cgo.Cat(0, leaves, n.leaf.Apply(cgo.Cat(1, attended, own)).Tanh())
	}
	nodes := b.forest.Grow(leaves, func(_ int, children cgo.Tensor) cgo.Tensor { return node.Apply(children).ReLU() })
	return n.output.Apply(nodes.Rows(b.blanks.Tensor)).LogSoftmax()
}
