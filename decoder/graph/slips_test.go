package graph_test

import (
	"testing"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/decoder/graph"
	"mathtree/encoder"
	"mathtree/internal/testkit"
)

// A kit is what a slip is made with: an input of two rows, and an operation to score with.
type kit struct {
	*graph.Graph
	x     graph.Vector
	score *graph.Op
}

func first(b *graph.Batch) cgo.Tensor { return b.At(0) }

// slips give the scores of a problem's first step, by what the error must say.
var slips = map[string]func(k kit, problem int) graph.Vector{
	"has the arguments [graph.Vector float64]": func(k kit, _ int) graph.Vector { return k.score.Call(k.x, 0.5) },
	"arguments [graph.Vector], and with [int]": func(k kit, problem int) graph.Vector {
		return k.score.Call([]any{k.x, 1}[problem])
	},
	"arguments [graph.Vector], and with [graph.Vector int]": func(k kit, problem int) graph.Vector {
		return k.score.Call([]any{k.x, 1}[:1+problem]...)
	},
	"has no width for its result 0": func(k kit, _ int) graph.Vector { return k.score.Call(k.Op(first).Call(k.x)) },
	"has no width for its result 1": func(k kit, _ int) graph.Vector { return k.score.Call(k.x.Result(1)) },
	"the shape [1 6], but its calls and width make [1 3]": func(k kit, _ int) graph.Vector {
		return k.score.Call(k.Op(first, 3).Call(k.x))
	},
	"the shape [1 6], but its calls and width make [1 1]": func(k kit, _ int) graph.Vector {
		return k.score.Call(k.Op(first, graph.IDs).Call(k.x))
	},
	"has vectors of the widths 6 and 3": func(k kit, _ int) graph.Vector {
		return k.score.Call([]graph.Vector{k.x, k.Op(first, 3).Call(k.x)})
	},
	"has 0 arguments, counted from 0, so there is no At(0)": func(k kit, _ int) graph.Vector { return k.score.Call() },
	"did not Give":                 func(k kit, _ int) graph.Vector { return k.score.Call(k.Op(first, 6, 6).Call(k.x).Result(1)) },
	"all steps need one operation": func(k kit, _ int) graph.Vector { return k.Op(first).Call(k.x) },
	"and one Kind": func(k kit, problem int) graph.Vector {
		scores := k.score.Call(k.x)
		scores.Kind = problem
		return scores
	},
	"must be its first result":       func(k kit, _ int) graph.Vector { return k.score.Call(k.x).Result(1) },
	"a Vector that no call returned": func(k kit, _ int) graph.Vector { return k.score.Call(graph.Vector{}) },
	"there is no row 2":              func(k kit, _ int) graph.Vector { return k.score.Call(k.x.Row(2)) },
	"Scores need a row for each of its 2 calls": func(k kit, _ int) graph.Vector {
		return k.score.Call([]graph.Vector{k.x, k.x})
	},
}

// refuse wants both the loss and the search of two problems to fail, with the cause and a line of this file.
func refuse(t *testing.T, cause string, target [][]int, begin func(kit) func(problem int) graph.Step) {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	testkit.Check(t, err)
	d := graph.Decoder{Begin: func(g *graph.Graph) func(int) graph.Step {
		x := g.Input(2, 6, func() cgo.Tensor { return g.Scope.Zeros(2, 6) })
		return begin(kit{g, x, g.Op(func(b *graph.Batch) cgo.Tensor { return b.At(0).LogSoftmax() })})
	}}
	problems := []decoder.Problem{{Target: target, Weight: 1}, {Target: target, Weight: 1}}
	for _, use := range []func(encoder.Memory){
		func(memory encoder.Memory) {
			plan := d.Plan(nil, problems)
			memory.States.Scope().Upload(plan.Indices...)
			plan.Loss(memory)
		},
		func(memory encoder.Memory) { d.Solve(memory, problems, decoder.Search{Beam: 2, MaxNodes: 3}) },
	} {
		err := cgo.Run(device, func(s *cgo.Scope) { use(encoder.Memory{States: s.Zeros(1, 1)}) })
		testkit.WantError(t, err, cause)
		testkit.WantError(t, err, "slips_test.go:")
	}
}

func TestASlipInACallIsNamed(t *testing.T) {
	for cause, scores := range slips {
		refuse(t, cause, [][]int{{5}}, func(k kit) func(int) graph.Step {
			return func(problem int) graph.Step { return graph.Step{Scores: scores(k, problem)} }
		})
	}
}

func TestScoresServeOneStepAlone(t *testing.T) {
	for cause, next := range map[string]func(kit, graph.Vector) graph.Vector{
		"the Scores of two steps":    func(_ kit, scores graph.Vector) graph.Vector { return scores },
		"reads the Scores of a step": func(k kit, scores graph.Vector) graph.Vector { return k.score.Call(scores) },
	} {
		refuse(t, cause, [][]int{{0}, {5}, {5}}, func(k kit) func(int) graph.Step {
			var step func(graph.Vector) graph.Step
			step = func(scores graph.Vector) graph.Step {
				return graph.Step{Scores: scores, Take: func(int, []int) graph.Step { return step(next(k, scores)) }}
			}
			return func(int) graph.Step { return step(k.score.Call(k.x)) }
		})
	}
}
