package nn

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
)

func train(t *testing.T, body func(*cgo.Scope, Builder, Weights)) error {
	t.Helper()
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	weights := Weights{}
	defer weights.Free()
	return cgo.Train(device, func(s *cgo.Scope) { body(s, NewBuilder(s, weights), weights) })
}

var methods = map[string]Method{
	"Adam": {WeightDecay: 0.1},
	"Muon": {WeightDecay: 0.1, BaseRate: 0.1, Muon: &Muon{MatrixRate: 0.3, LookupRate: 0.2, BlockRows: 8}},
}

func TestARateGroupScalesTheStepOfEveryRole(t *testing.T) {
	for title, method := range methods {
		for _, role := range []Role{Hidden, Lookup, Output} {
			if err := train(t, func(s *cgo.Scope, b Builder, weights Weights) {
				full, slow := b.As(role).Normal("full", 2, 3), b.AtRate(0.5).As(role).AtRate(0.5).Normal("slow", 2, 3)
				start := s.Normal(2, 3)
				full.Assign(start)
				slow.Assign(start)
				o := NewOptimiser(s, weights, b.Declared(), method)
				defer o.Free()
				o.Minimise(full.In(s).Add(slow).Tanh().Mean(), 1, 0.1)
				for i, share := range start.Sub(slow).Div(start.Sub(full)).Floats() {
					if !(math.Abs(float64(share)-0.25) < 1e-3) {
						t.Errorf("%s, role %d: value %d took %v of the full step, want 0.25", title, role, i, share)
					}
				}
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestFrozenLayersPassGradientsOnAndTakeNone(t *testing.T) {
	for title, method := range methods {
		if err := train(t, func(s *cgo.Scope, b Builder, weights Weights) {
			x, frozen := b.Normal("x", 3, 2).In(s), b.Frozen().AtRate(2)
			rnn, linear := NewBiRNN(frozen.Under("rnn"), cgo.GRU, 2, 2), NewLinear(frozen.Under("linear"), 4, 1).Reused(s)
			o := NewOptimiser(s, weights, b.Declared(), method)
			defer o.Free()
			before := map[string][]float32{}
			for name, weight := range weights {
				before[name] = weight.In(s).Floats()
			}
			states, _ := rnn.Apply(x, []int{2, 1})
			o.Minimise(linear.Apply(states).Mean(), 1, 0.1)

			for name, weight := range weights {
				if moved := !slices.Equal(before[name], weight.In(s).Floats()); moved != (name == "x") {
					t.Errorf("%s: %s moved: %v", title, name, moved)
				}
				if gradient := weight.In(s).Gradient().Floats(); slices.Max(gradient) != 0 || slices.Min(gradient) != 0 {
					t.Errorf("%s: %s holds the gradient %v", title, name, gradient)
				}
			}
			for name, moment := range o.State() {
				if !strings.HasSuffix(name, ".x") || slices.Contains(moment.In(s).Floats(), 0) {
					t.Errorf("%s: the optimiser holds %s, as %v", title, name, moment.In(s).Floats())
				}
			}
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOneBadGradientStopsEveryRateGroup(t *testing.T) {
	if err := train(t, func(s *cgo.Scope, b Builder, weights Weights) {
		first, second := b.Normal("a", 1).In(s), b.AtRate(2).Normal("b", 1).In(s)
		o, before := NewOptimiser(s, weights, b.Declared(), Method{}), first.Floats()
		defer o.Free()
		o.Minimise(first.Add(second.Scale(1e-30).Scale(1e-30).Scale(1e30).Scale(1e30)).Mean(), 1, 0.1)
		if after := first.Floats(); !o.Diverged(s) || after[0] != before[0] {
			t.Errorf("a weight went from %v to %v, diverged %v", before, after, o.Diverged(s))
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestABadRateIsRefused(t *testing.T) {
	for _, factor := range []float64{-1, math.NaN()} {
		err := train(t, func(_ *cgo.Scope, b Builder, _ Weights) { b.AtRate(factor) })
		if err == nil || !strings.Contains(err.Error(), "give a factor of 0 or more") {
			t.Errorf("a rate of %v gives error %v", factor, err)
		}
	}
}

func TestAdamKeepsTheNamesOfItsMoments(t *testing.T) {
	if err := train(t, func(s *cgo.Scope, b Builder, weights Weights) {
		b.Normal("x", 2, 2)
		adam := NewOptimiser(s, weights, nil, Method{})
		defer adam.Free()
		if got := slices.Sorted(maps.Keys(adam.State())); !slices.Equal(got, []string{"adam.mean.x", "adam.square.x"}) {
			t.Errorf("the moments are %v", got)
		}
	}); err != nil {
		t.Fatal(err)
	}
}

// AdamW's first step is as long as its rate, and its decay takes a share of the weight.
func TestPretrainedWeightsTakeAdamWAtTheirOwnRate(t *testing.T) {
	for title, method := range methods {
		method.BaseRate = 0.1
		if err := train(t, func(s *cgo.Scope, b Builder, weights Weights) {
			weight := b.Pretrained(0.02).Normal("weight", 1, 2)
			weight.Assign(s.Floats([]float32{1, 1}, 1, 2))
			o := NewOptimiser(s, weights, b.Declared(), method)
			defer o.Free()
			o.Minimise(weight.In(s).Narrow(1, 0, 1).Mean(), 1, 0.05) // half the base rate
			if got := weight.In(s).Floats(); math.Abs(float64(got[0])-0.989)+math.Abs(float64(got[1])-0.999) > 1e-6 {
				t.Errorf("%s: the weights are %v, want 0.989 and 0.999", title, got)
			}
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestALargeModelsGradientsAreClippedAndChecked(t *testing.T) {
	if err := train(t, func(s *cgo.Scope, b Builder, _ Weights) {
		large, small, flag := b.Filled("large", 0, 1<<24).In(s), b.Filled("small", 0, 1).In(s), s.Zeros()
		clip := func(slope float64) {
			large.Narrow(0, 0, 1).Scale(3).Add(small.Scale(slope)).Mean().Backward()
			cgo.ClipGradients([]cgo.Tensor{large, small}, 1, flag)
		}
		clip(4)
		if got := cgo.Cat(0, large.Gradient().Narrow(0, 0, 1), small.Gradient(), flag.View(1)).Floats(); !slices.Equal(got, []float32{0.6, 0.8, 0}) {
			t.Errorf("the gradients and the flag are %v", got)
		}
		if clip(math.Inf(1)); flag.Floats()[0] != 1 {
			t.Error("an infinite gradient goes unnoticed")
		}
	}); err != nil {
		t.Fatal(err)
	}
}
