package graph

import (
	"slices"

	"mathtree/cgo"
)

// A block is one result of a batch.
type block struct {
	op          *Op
	rows, width int
	tensor      cgo.Tensor // until its pool has the rows
	pooled      bool
	start       int // its first row there
}

func (b *block) set(t cgo.Tensor) {
	if shape, want := t.Shape(), []int{b.rows, max(b.width, 1)}; !slices.Equal(shape, want) {
		b.op.fail("gave the shape %v, but its calls and width make %v", shape, want)
	}
	b.tensor = t
}

func (b *Batch) block(result int) *block {
	if result < 0 || result >= len(b.results) {
		b.op.fail("has no width for its result %d; give one to Op", result)
	}
	return b.results[result]
}

func (v Vector) block() *block { return v.batch.block(v.result) }

// A pool holds the blocks of one width that some argument reads together.
type pool struct {
	cgo.Pool
	blocks []*block
	rows   int
	copied int // how many of the blocks the table has
}

// gather plans the cheapest way to a matrix of some vectors. It is nothing if there are none.
func (p *Program) gather(reader *Op, vectors []Vector) func() cgo.Tensor {
	var blocks []*block
	rows, whole, next := &cgo.Index{Values: make([]int, len(vectors))}, true, 0
	for i, v := range vectors {
		if b := v.block(); i == 0 || b != vectors[i-1].block() {
			whole, next = whole && (i == 0 || next == vectors[i-1].block().rows), 0
			if !slices.Contains(blocks, b) {
				blocks = append(blocks, b)
			} else {
				whole = false
			}
		}
		if first, own := blocks[0].width, v.block().width; own != first {
			reader.fail("has vectors of the widths %d and %d in one argument", first, own)
		}
		rows.Values[i] = v.Place()
		whole, next = whole && rows.Values[i] == next, next+1
	}
	switch apart := !slices.ContainsFunc(blocks, func(b *block) bool { return b.pooled }); {
	case blocks == nil:
		return func() (none cgo.Tensor) { return none }
	case apart && whole && next == blocks[len(blocks)-1].rows: // whole blocks, end to end
		return func() cgo.Tensor { return joined(blocks) }
	case apart && len(blocks) == 1:
		p.upload(rows)
		return func() cgo.Tensor { return joined(blocks).Rows(rows.Tensor) }
	}

	shared := p.graph.poolOf(blocks)
	for i, v := range vectors {
		rows.Values[i] += v.block().start
	}
	p.upload(rows)
	needed := len(shared.blocks)
	return func() cgo.Tensor {
		if fresh := shared.blocks[min(shared.copied, needed):needed]; len(fresh) > 0 {
			shared.Append(joined(fresh))
			shared.copied = needed
		}
		return shared.Rows(rows.Tensor)
	}
}

// poolOf gives the blocks their rows in the pool of their width.
func (g *Graph) poolOf(blocks []*block) *pool {
	width := blocks[0].width
	if g.pools[width] == nil {
		g.pools[width] = &pool{}
	}
	shared := g.pools[width]
	for _, b := range blocks {
		if !b.pooled {
			b.pooled, b.start = true, shared.rows
			shared.blocks, shared.rows = append(shared.blocks, b), shared.rows+b.rows
		}
	}
	return shared
}

func joined(blocks []*block) cgo.Tensor {
	tensors := make([]cgo.Tensor, len(blocks))
	for i, b := range blocks {
		if tensors[i] = b.tensor; b.tensor == (cgo.Tensor{}) {
			b.op.fail("has a result that is read, but that it did not Give")
		}
	}
	return cgo.Cat(0, tensors...)
}

// held is the tensors that a later plan may read.
func (g *Graph) held() (tensors []cgo.Tensor) {
	for _, shared := range g.pools {
		tensors = append(tensors, shared.Table())
		for _, b := range shared.blocks[:shared.copied] {
			b.tensor = cgo.Tensor{}
		}
	}
	for _, b := range g.blocks {
		if b.tensor != (cgo.Tensor{}) {
			tensors = append(tensors, b.tensor)
		}
	}
	return tensors
}
