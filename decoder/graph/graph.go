// Package graph lets a decoder be written for one problem at a time, and run for a whole batch at once.
//
// The decoder declares its operations, and notes calls of them, which touches no tensor. [Graph.Plan] then makes one
// [Batch] of the calls that can run together. A [Decoder] builds a loss, a beam search and attention on that.
package graph

import (
	"fmt"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/encoder"
)

// A Graph is the work on one batch of problems.
type Graph struct {
	Problems []decoder.Problem
	Rows     [][]int // Rows[problem][position] is that word's row of the memory's states

	// These exist only once the graph runs, so only the functions given to Once, Input and Op may read them.
	Memory encoder.Memory
	Scope  *cgo.Scope
	// Attended is for an operation to set: the weight of each word at the steps that it ran, [steps, words].
	Attended cgo.Tensor

	uploads []*cgo.Index // for the next plan
	once    []func()     // likewise
	ops     int
	calls   int
	pools   map[int]*pool // by width
	blocks  []*block
}

// New starts a graph. A [Decoder] does that itself.
func New(rows [][]int, problems []decoder.Problem) *Graph {
	return &Graph{Problems: problems, Rows: rows, pools: map[int]*pool{}}
}

// Upload adds lists to those that go to the device before anything runs.
func (g *Graph) Upload(indices ...*cgo.Index) { g.uploads = append(g.uploads, indices...) }

// Once has prepare run before any operation. It is the place for what they all share, such as projected keys.
func (g *Graph) Once(prepare func()) { g.once = append(g.once, prepare) }

// Words has each problem's rows of the memory's states, for attention.
func (g *Graph) Words() *cgo.Table {
	words := cgo.Padded(g.Rows)
	g.Upload(&words.Index)
	return &words
}

// An Op is arithmetic that is the same for each of its calls.
//
// Operations run in rounds, and within a round in the order of their declaration. So declare them in the order in
// which one feeds the next: a call that reads a later one's result waits a round.
type Op struct {
	// Rows is how many rows of each result belong to one call. It starts as 1.
	Rows int
	// Order sorts the calls of a batch, if it is set. Any order is right, but it decides each row's dropout mask.
	Order func(a, b *Call) int
	// Lay, if it is set, plans further lists from a batch's calls. [Batch.At] gives them after the arguments.
	Lay func([]*Call) []*cgo.Index

	graph  *Graph
	number int
	place  string // of its declaration
	widths []int
	run    func(*Batch) cgo.Tensor
}

// IDs is the width of a result that holds one integer a row.
const IDs = 0

// Op declares an operation. run returns its first result, and may [Batch.Give] more. Give the width of each result
// that other calls read.
func (g *Graph) Op(run func(*Batch) cgo.Tensor, widths ...int) *Op {
	g.ops++
	return &Op{Rows: 1, graph: g, number: g.ops, place: cgo.Place(), widths: widths, run: run}
}

func (op *Op) fail(format string, args ...any) {
	cgo.Fail(fmt.Errorf("%s: this operation %s", op.place, fmt.Sprintf(format, args...)))
}

// Input brings in a matrix that is made as a whole, and returns its first row.
func (g *Graph) Input(rows, width int, matrix func() cgo.Tensor) Vector {
	op := g.Op(func(*Batch) cgo.Tensor { return matrix() }, width)
	op.Rows = rows
	return op.Call()
}

// Summaries brings in the memory's Summary, and returns the first problem's row.
func (g *Graph) Summaries(width int) Vector {
	return g.Input(len(g.Problems), width, func() cgo.Tensor { return g.Memory.Summary() })
}

// A Call is one noted use of an operation. It runs only if something that is wanted reads it.
type Call struct {
	Args []any
	Kind int // calls of different kinds are never in one batch

	op            *Op
	number        int
	round, height int    // when it runs; the height counts the calls of its own operation that lead to it
	batch         *Batch // set by Plan
	place         int    // in the batch

	needed, wanted bool // by another call, and by Plan
}

// Call notes a call, and returns the first row of its first result. An argument is a Vector, a []Vector, an int or an
// []int, and has the same type in every call; see [Batch.At].
func (op *Op) Call(args ...any) Vector {
	op.graph.calls++
	return Vector{Call: &Call{Args: args, op: op, number: op.graph.calls}}
}

// A Vector stands for a row of a call's result.
type Vector struct {
	*Call
	result, row int
}

// Row is a later row of the same result.
func (v Vector) Row(i int) Vector {
	if v.row += i; v.row < 0 || v.row >= v.op.Rows {
		panic(fmt.Errorf("there is no row %d in a result that has %d for each call", v.row, v.op.Rows))
	}
	return v
}

// Result is the same row of another of the call's results.
func (v Vector) Result(i int) Vector { return Vector{v.Call, i, v.row} }

// ByFirstInput is the [Op.Order] that follows each call's first argument, a Vector. That often saves a copy.
func ByFirstInput(a, b *Call) int {
	x, y := a.Args[0].(Vector).Call, b.Args[0].(Vector).Call
	if x.batch != y.batch {
		return x.batch.number - y.batch.number
	}
	return x.place - y.place
}

// Tokens has a vector for each token that a problem is offered: first learned ones, and then its numbers' states.
type Tokens struct {
	Table cgo.Tensor // of them all, once the graph runs

	first   Vector
	offered cgo.Table
}

// Tokens takes the embeddings of the learned ones, which have count rows in all.
func (g *Graph) Tokens(count, width int, learned ...nn.Embedding) *Tokens {
	t, numbers, offered := &Tokens{}, &cgo.Index{}, make([][]int, len(g.Problems))
	for i, problem := range g.Problems {
		offered[i] = make([]int, count, count+len(problem.Numbers))
		for row := range count {
			offered[i][row] = row
		}
		for _, position := range problem.Numbers {
			offered[i] = append(offered[i], count+numbers.Len())
			numbers.Add(g.Rows[i][position])
		}
	}
	t.offered = cgo.Padded(offered)
	g.Upload(numbers, &t.offered.Index)
	g.Once(func() {
		var parts []cgo.Tensor
		for _, embedding := range learned {
			parts = append(parts, embedding.Table(g.Scope))
		}
		if numbers.Len() > 0 {
			parts = append(parts, g.Memory.States.Rows(numbers.Tensor))
		}
		t.Table = cgo.Cat(0, parts...)
	})
	t.first = g.Input(count+numbers.Len(), width, func() cgo.Tensor { return t.Table })
	return t
}

// Row is the row of the Table that holds a problem's i-th token.
func (t *Tokens) Row(problem, i int) int { return t.offered.Row(problem)[i] }

// Vector is that row.
func (t *Tokens) Vector(problem, i int) Vector { return t.first.Row(t.Row(problem, i)) }

// Offered has all such rows for each of some problems, padded: [problems, most tokens].
func (t *Tokens) Offered(problems cgo.Tensor) cgo.Tensor { return t.offered.Matrix().Rows(problems) }
