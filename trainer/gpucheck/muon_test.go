package main

import (
	"fmt"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

// Only a GPU fills up blocks of unequal height, to orthogonalise them together.
func TestMuonAgreesWithTheCPU(t *testing.T) {
	testkit.OnGPU(t, func() {
		changes := func(name string) map[string][]float32 {
			device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: name})
			testkit.Check(t, err)
			byShape := map[string][]float32{}
			testkit.Check(t, cgo.Train(device, func(s *cgo.Scope) {
				s.Seed(1)
				update := cgo.MuonUpdate{BlockRows: 8, LearningRate: 1, NonFinite: s.Zeros()}
				for _, shape := range [][]int{{19, 12}, {3, 12}, {16, 12}, {15, 5}, {4, 5}} {
					weight := s.Zeros(shape...)
					weight.RequireGradient()
					weight.Add(s.Normal(shape...)).Tanh().View(-1).Sum(0).Backward()
					update.Weights, update.Momenta = append(update.Weights, weight), append(update.Momenta, s.Normal(shape...))
				}
				update.Apply()
				for _, weight := range update.Weights {
					byShape[fmt.Sprint(weight.Shape())] = weight.Floats()
				}
			}))
			return byShape
		}
		if gap := worstError(changes(lastGPU(t)), changes(cpuName)); !(gap < 1e-4) {
			t.Errorf("a step differs by %g", gap)
		}
	})
}
