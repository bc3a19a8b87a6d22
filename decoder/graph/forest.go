// Package graph computes a vector for each node of a batch's trees, from the leaves up, a height at a time.
package graph

import (
	"cmp"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset/expr"
	"mathtree/decoder"
)

// Leaves lays out a table of the constants, and then of each problem's numbers.
type Leaves struct {
	Numbers cgo.Index // the row of each among the encoder's states

	constants int
	before    []int // the numbers of the problems before each
}

// NewLeaves takes the Rows of a memory.
func NewLeaves(constants int, rows [][]int, problems []decoder.Problem) *Leaves {
	l := &Leaves{constants: constants}
	for i, problem := range problems {
		l.before = append(l.before, l.Numbers.Len())
		for _, position := range problem.Numbers {
			l.Numbers.Add(rows[i][position])
		}
	}
	return l
}

// Count is the table's rows.
func (l *Leaves) Count() int { return l.constants + l.Numbers.Len() }

// Row is that of an output token that is no operator.
func (l *Leaves) Row(problem, token int) int {
	row := token - expr.OperatorCount
	if row >= l.constants {
		row += l.before[problem]
	}
	return row
}

// A Forest plans the nodes above a table of leaves. A leaf's id is its row.
type Forest struct {
	Leaves int

	nodes  []node
	merges []*merge
}

type node struct{ id, height, kind, left, right int }

// A merge makes the nodes of one height and kind.
type merge struct {
	kind     int
	children cgo.Index // left and right of each
}

// Join adds a node, and returns its id. Nodes of one kind share their weights.
func (f *Forest) Join(kind, left, right int) int {
	n := node{id: f.Leaves + len(f.nodes), kind: kind, left: left, right: right}
	for _, child := range []int{left, right} {
		if child >= f.Leaves {
			n.height = max(n.height, 1+f.nodes[child-f.Leaves].height)
		}
	}
	f.nodes = append(f.nodes, n)
	return n.id
}

// Settle ends the planning. It turns the ids in the lists into rows of what Grow gives, and returns what to upload for it.
func (f *Forest) Settle(lists ...*cgo.Index) (indices []*cgo.Index) {
	order := func(a, b node) int { return cmp.Or(a.height-b.height, a.kind-b.kind) }
	slices.SortStableFunc(f.nodes, order)
	rows := make([]int, len(f.nodes))
	for i, n := range f.nodes {
		if rows[n.id-f.Leaves] = f.Leaves + i; i == 0 || order(f.nodes[i-1], n) != 0 {
			f.merges = append(f.merges, &merge{kind: n.kind})
			indices = append(indices, &f.merges[len(f.merges)-1].children)
		}
		indices[len(indices)-1].Add(n.left, n.right)
	}
	for _, list := range slices.Concat(indices, lists) {
		for i, id := range list.Values {
			if id >= f.Leaves {
				list.Values[i] = rows[id-f.Leaves]
			}
		}
	}
	return indices
}

// Grow gives the leaves and the nodes. join maps pairs of children, [nodes, 2 × width], to [nodes, width].
func (f *Forest) Grow(leaves cgo.Tensor, join func(kind int, children cgo.Tensor) cgo.Tensor) *cgo.Pool {
	pool := cgo.NewPool(leaves)
	for _, m := range f.merges {
		pool.Append(join(m.kind, pool.Rows(m.children.Tensor).View(m.children.Len()/2, -1)))
	}
	return pool
}

// ConstantLabels is the [decoder.Labelled] rows of an embedding of the constants.
func ConstantLabels(sizes decoder.Sizes) (labels []string) {
	for constant := range sizes.Constants {
		labels = append(labels, sizes.Label(expr.OperatorCount+constant))
	}
	return labels
}
