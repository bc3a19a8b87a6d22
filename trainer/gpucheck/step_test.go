package main

import (
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/model"
)

func TestTheGradientCheckTellsRoundingAtAReLUFromAFault(t *testing.T) {
	// The first input lies at the corner, and all of them are off by the shift.
	gradientOn := func(device *cgo.Device, shift float32) (values []float32) {
		testkit.Check(t, cgo.Train(device, func(s *cgo.Scope) {
			x := s.Floats([]float32{-1e-7 + shift, -1 + shift, 1 + shift}, 3)
			x.RequireGradient()
			x.ReLU().Sum(0).Backward()
			values = x.Gradient().Floats()
		}))
		return values
	}
	reference, exact, _ := comparedDevices(cpuName)
	for shift, passes := range map[float32]bool{1e-6: true, 1e-3: false} {
		gap := model.RelativeError(gradientOn(exact, shift), gradientOn(reference, 0))
		if (gap <= gradient.limit) != passes {
			t.Errorf("inputs that are off by %g give a gap of %g, against a limit of %g", shift, gap, gradient.limit)
		}
	}
}
