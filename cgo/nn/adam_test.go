package nn

import (
	"math"
	"testing"

	"mathtree/cgo"
)

func TestAdamStopsBeforeANonFiniteUpdate(t *testing.T) {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	for name, spoil := range map[string]func(cgo.Tensor) cgo.Tensor{
		"gradient": func(loss cgo.Tensor) cgo.Tensor { return loss.Scale(1e-30).Scale(1e30).Scale(1e30) },
		"loss": func(loss cgo.Tensor) cgo.Tensor {
			return loss.Add(loss.Scope().Floats([]float32{float32(math.Inf(1))}))
		},
	} {
		err := cgo.Train(device, func(s *cgo.Scope) {
			weights := Weights{}
			defer weights.Free()
			x := NewBuilder(s, weights).Normal("x", 1).In(s)
			adam := NewOptimiser(s, weights, nil, Method{})
			defer adam.Free()

			start := x.Floats()[0]
			adam.Minimise(x.Sum(0), 1, 0.25)
			moved := x.Floats()[0]
			if math.Abs(float64(start-moved)-0.25) > 1e-5 || adam.Diverged(s) {
				t.Errorf("%s: a first step went from %v to %v, want down by the learning rate", name, start, moved)
			}
			adam.Minimise(spoil(x.Sum(0)), 2, 0.25)
			adam.Minimise(x.Sum(0), 3, 0.25)
			if got := x.Floats()[0]; got != moved || !adam.Diverged(s) {
				t.Errorf("%s: the weight went from %v to %v, diverged %v", name, moved, got, adam.Diverged(s))
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
