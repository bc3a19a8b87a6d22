package model

import (
	"maps"
	"math"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
)

// NoDropout is the overrides that turn off every dropout, which no two implementations draw alike.
func NoDropout() (overrides []string) {
	for _, key := range settings.Keys(Config{}) {
		if strings.HasSuffix(key, "dropout") {
			overrides = append(overrides, key+"=0")
		}
	}
	return overrides
}

// Gradients is the loss of a batch and its gradient for each weight, for comparing one implementation with another.
// The gradients stay in the weights, so the model must not be trained afterwards.
func (m *Model) Gradients(batch []dataset.Example) (loss float32, gradients map[string][]float32, err error) {
	gradients = map[string][]float32{}
	err = cgo.Train(m.Device, func(s *cgo.Scope) {
		value := m.Loss(s, batch)
		value.Backward()
		loss = value.Floats()[0]
		for name, weight := range m.Weights {
			gradients[name] = weight.In(s).Gradient().Floats()
		}
	})
	return loss, gradients, err
}

// Joined is all the values, in order of name.
func Joined(byName map[string][]float32) (all []float32) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, byName[name]...)
	}
	return all
}

// RelativeError is ‖got − want‖ / ‖want‖, and 0 if they are equal.
func RelativeError(got, want []float32) float64 {
	var gap, size float64
	for i := range want {
		gap += math.Pow(float64(got[i])-float64(want[i]), 2)
		size += math.Pow(float64(want[i]), 2)
	}
	if gap == 0 {
		return 0
	}
	return math.Sqrt(gap / size)
}
