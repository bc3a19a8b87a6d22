package graph

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"mathtree/cgo"
	"mathtree/encoder"
)

// A Program is batches in the order of their running.
type Program struct {
	Indices []*cgo.Index // to upload before Run

	graph   *Graph
	once    []func()
	batches []*Batch
}

// A Batch is calls that run as one.
type Batch struct {
	Kind int // of its calls

	op      *Op
	calls   []*Call
	number  int
	args    []func() cgo.Tensor
	results []*block
}

// At is an argument of all the calls, in their order. A Vector gives [calls, width], and a []Vector the rows of all the
// lists, end to end. An int gives [calls], and an []int gives [calls, longest], filled with [cgo.Padding].
func (b *Batch) At(argument int) cgo.Tensor {
	if argument < 0 || argument >= len(b.args) {
		b.op.fail("has %d arguments, counted from 0, so there is no At(%d)", len(b.args), argument)
	}
	return b.args[argument]()
}

// Len is the number of calls.
func (b *Batch) Len() int { return len(b.calls) }

// Give sets a result after the first.
func (b *Batch) Give(result int, rows cgo.Tensor) { b.block(result).set(rows) }

// A slot says when a call runs, and with which others.
type slot struct{ round, op, height, kind int }

// Plan lays out the wanted calls, and all that they need and that no earlier plan has. The wanted ones are the scores of
// steps. They run last, as one batch; [Vector.Place] then says where each is.
func (g *Graph) Plan(wanted []Vector) *Program {
	p := &Program{Indices: g.uploads, graph: g, once: g.once}
	g.uploads, g.once = nil, nil
	for _, v := range wanted {
		v.want(wanted[0])
	}
	slots := map[slot][]*Call{}
	for _, v := range wanted {
		v.needInputs(slots)
		last := slot{round: math.MaxInt}
		slots[last] = append(slots[last], v.Call)
	}
	for _, s := range slices.SortedFunc(maps.Keys(slots), func(a, b slot) int {
		return cmp.Or(a.round-b.round, a.op-b.op, a.height-b.height, a.kind-b.kind)
	}) {
		p.add(slots[s])
	}
	return p
}

// want refuses scores that could not each have a row of their own in the first one's batch.
func (v Vector) want(first Vector) {
	switch {
	case v.Call == nil:
		cgo.Fail(errors.New("a step of the decoder has no Scores"))
	case v.op != first.op || v.Kind != first.Kind:
		v.op.fail("scores a step, as does that at %s; all steps need one operation and one Kind", first.op.place)
	case v.result != 0 || v.op.Rows != 1:
		v.op.fail("gives Scores, which must be its first result, with one row for each call")
	case v.wanted:
		v.op.fail("has a call that is the Scores of two steps; make a call for each")
	}
	v.wanted = true
}

// Place is the row of a planned call's result that the vector stands for.
func (v Vector) Place() int { return v.place*v.op.Rows + v.row }

// needInputs gives a slot to each call that c reads, and puts c's own time after theirs.
func (c *Call) needInputs(slots map[slot][]*Call) {
	for _, arg := range c.Args {
		switch arg := arg.(type) {
		case Vector:
			c.need(arg.Call, slots)
		case []Vector:
			for _, v := range arg {
				c.need(v.Call, slots)
			}
		}
	}
}

func (c *Call) need(input *Call, slots map[slot][]*Call) {
	switch {
	case input == nil:
		c.op.fail("was given a Vector that no call returned")
	case input.wanted:
		c.op.fail("reads the Scores of a step, which run last; give it a call of another operation")
	case input.batch != nil:
		return // an earlier plan has it
	case !input.needed:
		input.needed = true
		input.needInputs(slots)
		s := slot{input.round, input.op.number, input.height, input.Kind}
		slots[s] = append(slots[s], input)
	}
	c.round = max(c.round, input.round)
	if input.op.number > c.op.number {
		c.round = max(c.round, input.round+1)
	} else if input.op == c.op {
		c.height = max(c.height, input.height+1)
	}
}

func (p *Program) add(calls []*Call) {
	g, op := p.graph, calls[0].op
	slices.SortFunc(calls, func(a, b *Call) int { return a.number - b.number })
	for _, c := range calls {
		if !slices.EqualFunc(c.Args, calls[0].Args, func(a, b any) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }) {
			op.fail("has calls with the arguments %s, and with %s", calls[0].types(), c.types())
		}
	}
	if op.Order != nil {
		slices.SortStableFunc(calls, op.Order)
	}
	b := &Batch{Kind: calls[0].Kind, op: op, calls: calls, number: len(g.blocks)}
	for argument := range calls[0].Args {
		b.args = append(b.args, p.argument(calls, argument))
	}
	if op.Lay != nil {
		for _, index := range op.Lay(calls) {
			b.args = append(b.args, p.upload(index))
		}
	}
	for place, c := range calls {
		c.batch, c.place = b, place
	}
	for _, width := range op.widths {
		b.results = append(b.results, &block{op: op, rows: len(calls) * op.Rows, width: width})
	}
	p.batches, g.blocks = append(p.batches, b), append(g.blocks, b.results...)
}

func (c *Call) types() (types []string) {
	for _, arg := range c.Args {
		types = append(types, fmt.Sprintf("%T", arg))
	}
	return types
}

func (p *Program) upload(index *cgo.Index) func() cgo.Tensor {
	p.Indices = append(p.Indices, index)
	return func() cgo.Tensor { return index.Tensor }
}

// argument plans [Batch.At].
func (p *Program) argument(calls []*Call, i int) func() cgo.Tensor {
	op := calls[0].op
	switch calls[0].Args[i].(type) {
	case int:
		return p.upload(&cgo.Index{Values: each[int](calls, i)})
	case []int:
		table := cgo.Padded(each[[]int](calls, i))
		p.upload(&table.Index)
		return table.Matrix
	case Vector:
		return p.gather(op, each[Vector](calls, i))
	case []Vector:
		return p.gather(op, slices.Concat(each[[]Vector](calls, i)...))
	}
	op.fail("has the arguments %s; each must be a Vector, a []Vector, an int or an []int", calls[0].types())
	return nil
}

func each[T any](calls []*Call, argument int) []T {
	values := make([]T, len(calls))
	for i, c := range calls {
		values[i] = c.Args[argument].(T)
	}
	return values
}

// Run returns the result of the wanted calls.
func (p *Program) Run(memory encoder.Memory) cgo.Tensor {
	p.prepare(memory)
	return p.run()
}

func (p *Program) prepare(memory encoder.Memory) {
	p.graph.Memory, p.graph.Scope = memory, memory.States.Scope()
	for _, prepare := range p.once {
		prepare()
	}
}

func (p *Program) run() (result cgo.Tensor) {
	for _, b := range p.batches {
		if result = b.op.run(b); b.results != nil {
			b.Give(0, result)
		}
	}
	if last, shape := p.batches[len(p.batches)-1], result.Shape(); len(shape) != 2 || shape[0] != last.Len() {
		last.op.fail("gave the shape %v, but Scores need a row for each of its %d calls", shape, last.Len())
	}
	return result
}
