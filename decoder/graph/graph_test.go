package graph

import (
	"math"
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/encoder"
	"mathtree/internal/testkit"
)

func inScope(t *testing.T, body func(*cgo.Scope, encoder.Memory)) error {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	testkit.Check(t, err)
	return cgo.Run(device, func(s *cgo.Scope) { body(s, encoder.Memory{States: s.Zeros(1, 1)}) })
}

func run(s *cgo.Scope, memory encoder.Memory, g *Graph, wanted ...Vector) []float32 {
	program := g.Plan(wanted)
	s.Upload(program.Indices...)
	return program.Run(memory).Floats()
}

func TestCallsThatAreReadyRunTogether(t *testing.T) {
	testkit.Check(t, inScope(t, func(s *cgo.Scope, memory encoder.Memory) {
		var batches []int
		g := New(nil, nil)
		x := g.Input(3, 1, func() cgo.Tensor { return s.Floats([]float32{1, 10, 100}, 3, 1) })
		add := g.Op(func(b *Batch) cgo.Tensor { batches = append(batches, b.Len()); return b.At(0).Add(b.At(1)) }, 1)
		show := g.Op(func(b *Batch) cgo.Tensor { return b.At(0) })
		low, high := add.Call(x, x.Row(1)), add.Call(x.Row(2), x.Row(2))
		unread := add.Call(low, low)
		got := run(s, memory, g, show.Call(add.Call(low, high)), show.Call(low), show.Call(add.Call(high, x)))
		if !slices.Equal(got, []float32{211, 11, 201}) || !slices.Equal(batches, []int{2, 2}) {
			t.Errorf("batches of %v give %v", batches, got)
		}
		if got := run(s, memory, g, show.Call(unread), show.Call(high)); !slices.Equal(got, []float32{22, 200}) || len(batches) != 3 {
			t.Errorf("after batches of %v, a later plan gives %v", batches, got)
		}
	}))
}

func TestALossWeighsItsProblems(t *testing.T) {
	testkit.Check(t, inScope(t, func(s *cgo.Scope, memory encoder.Memory) {
		targets := []Target{{[]int{0}, 0}, {[]int{1, 0}, 1}, {[]int{1}, 1}}
		scores := func(encoder.Memory) cgo.Tensor { return s.Floats([]float32{-1, -2, -3, -4, -5, -6}, 3, 2) }
		plan := Objective{}.Plan([]decoder.Problem{{Weight: 3}, {Weight: 0.5}}, targets, nil, scores)
		s.Upload(plan.Indices...)
		if got, want := plan.Loss(memory).Floats()[0], (3*1+0.5*3+0.5*6)/3; math.Abs(float64(got)-want) > 1e-6 {
			t.Errorf("the loss is %v, want %v", got, want)
		}
	}))
}
