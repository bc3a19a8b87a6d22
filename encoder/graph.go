package encoder

import (
	"fmt"
	"math"
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/script"
)

// Graph is the [encoder.graph] table: the graph transformer of Graph2Tree (Zhang et al., 2020). It is there if any graph is.
type Graph struct {
	Cells       bool    `toml:"cells" default:"false"`
	Comparisons bool    `toml:"comparisons" default:"false"`
	Complete    bool    `toml:"complete" default:"false"` // the paper's control, which links all tokens
	Dropout     float64 `toml:"dropout" default:"0.3" min:"0" below:"1"`
}

// A graph says whether the token at p reads another one, at r. Every token also reads itself.
type graph struct {
	name  string // of its method in the script
	links func(t Text, p, r int) bool
}

func (g Graph) graphs() (chosen []graph) {
	on := []bool{g.Cells, g.Comparisons, g.Complete}
	for i, graph := range []graph{{"cells", shareCell}, {"comparisons", isNoSmaller}, {"complete", func(Text, int, int) bool { return true }}} {
		if on[i] {
			chosen = append(chosen, graph)
		}
	}
	return chosen
}

// Enabled says whether the model has the layer.
func (g Graph) Enabled() bool { return g.graphs() != nil }

// inCell stands in for the paper's parser: it takes each number with its two neighbours, and the three tokens before the
// last, which are where the question names what it asks for.
func inCell(t Text, p int) bool {
	fromEnd := len(t.Tokens) - 1 - p
	return 1 <= fromEnd && fromEnd <= 3 || slices.ContainsFunc(t.Numbers, func(n int) bool { return max(n-p, p-n) <= 1 })
}

// shareCell is the quantity cell graph. Among the tokens in cells, it links a number to the words within three tokens of
// it, a word to its repeats, and the numbers to each other.
func shareCell(t Text, p, r int) bool {
	if !inCell(t, p) || !inCell(t, r) {
		return false
	}
	first, second := slices.Contains(t.Numbers, p), slices.Contains(t.Numbers, r)
	if first != second {
		return max(p-r, r-p) <= 3
	}
	return first || script.Lower(t.Tokens[p]) == script.Lower(t.Tokens[r])
}

// rounding lets two spellings of one value be equal, however each was turned into a float.
const rounding = 1e-9

// isNoSmaller is the quantity comparison graph: a number reads those that are no larger.
func isNoSmaller(t Text, p, r int) bool {
	i, j := slices.Index(t.Numbers, p), slices.Index(t.Numbers, r)
	return i >= 0 && j >= 0 && t.Values[j] <= t.Values[i]+rounding*math.Abs(t.Values[i])
}

const graphHeads, graphEpsilon = 4, 1e-6

func headName(k int) string { return fmt.Sprint("head", k+1) }

// A GraphLayer is the layer with its weights. Its heads are shared out among the graphs, in order.
type GraphLayer struct {
	Graph
	first, second    [graphHeads]nn.Linear
	norm             nn.LayerNorm
	expand, contract nn.Linear
}

// New declares the weights, for states of a width.
func (g Graph) New(b nn.Builder, width int) *GraphLayer {
	l := &GraphLayer{Graph: g}
	for k := range graphHeads {
		head := b.Under(headName(k))
		l.first[k] = nn.NewLinear(head.Under("first"), width, width)
		l.second[k] = nn.NewLinear(head.Under("second"), width, (width+k)/graphHeads) // these add up to the width
	}
	l.norm = nn.NewLayerNorm(b.Under("norm"), width, graphEpsilon)
	l.expand, l.contract = nn.NewLinear(b.Under("expand"), width, width), nn.NewLinear(b.Under("contract"), width, width)
	return l
}

// An adjacency is a graph's matrix A over a batch, as the rows that each row reads. It has no padding.
type adjacency struct{ read, starts cgo.Index }

func (g graph) adjacency(texts []Text, rows [][]int, count int) *adjacency {
	reads := make([][]int, count)
	for i, text := range texts {
		for p, row := range rows[i] {
			for r, other := range rows[i] {
				if p == r || g.links(text, p, r) {
					reads[row] = append(reads[row], other)
				}
			}
		}
	}
	a := &adjacency{}
	for _, read := range reads {
		a.starts.Add(a.read.Len())
		a.read.Add(read...)
	}
	return a
}

// times is A x.
func (a *adjacency) times(x cgo.Tensor) cgo.Tensor { return x.BagSums(a.read.Tensor, a.starts.Tensor) }

// Over puts the layer on the plan of the texts. The summary stays what it was below, as in the paper's code.
func (l *GraphLayer) Over(below Plan, texts []Text) Plan {
	var matrices []*adjacency
	indices := slices.Clone(below.Indices)
	count := 1 + slices.Max(slices.Concat(below.Rows...))
	for _, graph := range l.graphs() {
		a := graph.adjacency(texts, below.Rows, count)
		matrices, indices = append(matrices, a), append(indices, &a.read, &a.starts)
	}
	return Plan{below.Rows, indices, func(s *cgo.Scope) Memory {
		memory := below.Run(s)
		memory.summary, memory.States = settled(memory.Summary()), l.apply(memory.States.Narrow(0, 0, count), matrices)
		return memory
	}}
}

// apply is gₖ = A ReLU(A H W₁) W₂ for each head, Z = H + norm([g₁ … g₄]), and then Z + FFN(Z). h: [tokens, width].
func (l *GraphLayer) apply(h cgo.Tensor, matrices []*adjacency) cgo.Tensor {
	var sums, heads []cgo.Tensor
	for _, a := range matrices {
		sums = append(sums, a.times(h))
	}
	for k := range graphHeads {
		own := k * len(matrices) / graphHeads
		heads = append(heads, l.second[k].Apply(matrices[own].times(l.first[k].Apply(sums[own]).ReLU().Dropout(l.Dropout))))
	}
	z := h.Add(l.norm.Apply(cgo.Cat(1, heads...)))
	return z.Add(l.contract.Apply(l.expand.Apply(z).ReLU().Dropout(l.Dropout)))
}
