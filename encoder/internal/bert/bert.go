// Package bert reads and runs BERT (Devlin et al., 2019) and RoBERTa (Liu et al., 2019), with their tokenizers. The
// networks differ only in how they count positions.
package bert

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
)

// Tuning says what training may change.
type Tuning struct {
	Layers  int // from the top; -1 takes all, and the embeddings too
	Dropout float64
	// Pieces are those of the training texts. No other's vector could get a gradient, so only these have a shift to learn.
	Pieces     []int
	CacheBytes int // for the results of the frozen layers
}

const allLayers = -1

// A Model holds device memory, beside its weights, until Free.
type Model struct {
	Architecture
	Tuning

	pieces, shifts, positions, segments nn.Embedding
	shiftRows                           map[int]int // by piece; row 0 is for all others, and stays zero
	norm                                nn.LayerNorm
	frozen, tuned                       []*layers.Transformer
	cache                               cache
}

// New declares the weights, which [Architecture.Load] fills.
func New(b nn.Builder, a Architecture, t Tuning) *Model {
	m, d := &Model{Architecture: a, Tuning: t, shiftRows: map[int]int{}}, a.Width
	for i, piece := range t.Pieces {
		m.shiftRows[piece] = 1 + i
	}
	bottom := b.Frozen()
	if t.Layers == allLayers {
		bottom = b
	}
	m.pieces = nn.NewEmbedding(b.Frozen().Under("pieces"), a.Pieces, d)
	m.shifts = nn.NewEmbedding(bottom.Under("shifts"), 1+len(t.Pieces), d)
	m.positions = nn.NewEmbedding(bottom.Under("positions"), a.Positions, d)
	m.segments = nn.NewEmbedding(bottom.Under("segments"), a.Segments, d)
	m.norm = nn.NewLayerNorm(bottom.Under("norm"), d, a.Epsilon)
	shape := layers.Shape{Width: d, Inner: a.Inner, Heads: a.Heads, Keys: d, Values: d, Epsilon: a.Epsilon, Dropout: t.Dropout, BERT: true}
	for i := range a.Layers {
		if t.Layers != allLayers && i < a.Layers-t.Layers {
			m.frozen = append(m.frozen, layers.NewTransformer(bottom.Under(layers.Name(i)), shape))
		} else {
			m.tuned = append(m.tuned, layers.NewTransformer(b.Under(layers.Name(i)), shape))
		}
	}
	return m
}

// A Batch lays texts of pieces end to end.
type Batch struct {
	texts                     [][]int
	pieces, shifts, positions cgo.Index // each piece's rows in the three tables
	grid                      *layers.Grid
}

// Plan lays out texts. It touches no tensor.
func (m *Model) Plan(texts [][]int) *Batch {
	b := &Batch{texts: texts, grid: layers.NewGrid(layers.EndToEnd(texts))}
	for _, text := range texts {
		for position, piece := range text {
			b.pieces.Add(piece)
			b.shifts.Add(m.shiftRows[piece])
			b.positions.Add(m.firstPosition() + position)
		}
	}
	return b
}

// Indices are what must be uploaded.
func (b *Batch) Indices() []*cgo.Index {
	return append(b.grid.Indices(), &b.pieces, &b.shifts, &b.positions)
}

// States reads an uploaded batch: [pieces, width].
func (m *Model) States(s *cgo.Scope, b *Batch) cgo.Tensor {
	if m.Tuning.Layers == allLayers {
		return through(m.tuned, m.embed(b), b)
	}
	return through(m.tuned, m.frozenStates(s, b), b)
}

// embed is the sum of a piece's vector, its position's and the first segment's, normalised: [pieces, width].
func (m *Model) embed(b *Batch) cgo.Tensor {
	x := m.pieces.Apply(b.pieces.Tensor).Add(m.shifts.Apply(b.shifts.Tensor)).Add(m.positions.Apply(b.positions.Tensor))
	return m.norm.Apply(x.Add(m.segments.Table(x.Scope()).Narrow(0, 0, 1))).Dropout(m.Dropout)
}

func through(stack []*layers.Transformer, x cgo.Tensor, b *Batch) cgo.Tensor {
	sweep := x.Scope().Sweeper()
	for _, layer := range stack {
		x = layer.Apply(x, b.grid)
		sweep(x)
	}
	return x
}
