package trnn

import (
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
	*graph.Graph
	reading        encoder.Plan
	leaves         graph.Vector // the constants, and then each problem's numbers
	constants      int
	before         []int // the numbers of the problems before each
	nodes, outputs *graph.Op
	blanks         []graph.Vector // each one's log-probabilities: template after template, in prefix order
}

func (n *answerNetwork) newBatch(problems []decoder.Problem) *batch {
	texts := make([]encoder.Text, len(problems))
	for i, problem := range problems {
		texts[i].Words = problem.Words
	}
	b := &batch{reading: n.reader.Plan(texts), constants: n.constantCount}
	b.Graph = graph.New(b.reading.Rows, problems)
	var numbers cgo.Index
	var lists [][]int // for each number, the rows of its text
	for i, problem := range problems {
		b.before = append(b.before, numbers.Len())
		for _, position := range problem.Numbers {
			numbers.Add(b.Rows[i][position])
			lists = append(lists, b.Rows[i])
		}
	}
	words, node := cgo.Padded(lists), n.node
	b.Upload(append(b.reading.Indices, &numbers, &words.Index)...)
	b.Once(func() { node = node.Reused(b.Scope) })
	b.leaves = b.Input(n.constantCount+numbers.Len(), n.Width, func() cgo.Tensor {
		if numbers.Len() == 0 {
			return n.constants.Table(b.Scope)
		}
		// A number's leaf is tanh(W[a; hₚ] + b), where a = softmax(H hₚ)ᵀ H.
		states := b.reading.Run(b.Scope).States
		own := states.Rows(numbers.Tensor)
		attended := own.DotScores(states, words.Matrix()).Softmax().WeightedRows(states, words.Matrix())
		return cgo.Cat(0, n.constants.Table(b.Scope), n.leaf.Apply(cgo.Cat(1, attended, own)).Tanh())
	})
	// A parent never sees which operators its children get.
	b.nodes = b.Op(func(in *graph.Batch) cgo.Tensor { return node.Apply(in.At(0).View(in.Len(), -1)).ReLU() }, n.Width)
	b.outputs = b.Op(func(in *graph.Batch) cgo.Tensor { return n.output.Apply(in.At(0)).LogSoftmax() })
	return b
}

// add notes the subtree at the start of a template. It returns that subtree's root, and the rest of the template.
func (b *batch) add(problem int, template []int) (root graph.Vector, rest []int) {
	if row := template[0] - expr.OperatorCount; row >= b.constants {
		return b.leaves.Row(b.before[problem] + row), template[1:]
	} else if row >= 0 {
		return b.leaves.Row(row), template[1:]
	}
	output := b.outputs.Call(nil) // noted before its children's, to keep the prefix order
	b.blanks = append(b.blanks, output)
	left, rest := b.add(problem, template[1:])
	right, rest := b.add(problem, rest)
	root = b.nodes.Call([]graph.Vector{left, right})
	output.Args[0] = root
	return root, rest
}
