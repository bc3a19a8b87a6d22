package model

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/internal/testkit"
)

// here is the caller's file and line.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d: ", file, line)
}

func TestAFailureNamesTheLineOfTheModel(t *testing.T) {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	testkit.Check(t, err)
	var none []int
	var unmade map[int]int
	frozen := func(s *cgo.Scope) nn.Builder { return nn.NewBuilder(s, nn.Weights{}).Frozen() }
	full := func(int, bool) error { return errors.New("too large") }
	for _, c := range []struct {
		want string
		body func(*cgo.Scope)
	}{
		{here() + "assignment to entry in nil map", func(*cgo.Scope) { unmade[0] = 1 }}, //nolint:staticcheck // the fault under test
		{here() + "runtime error: index out of range", func(*cgo.Scope) { none[0]++ }},
		{here() + "slices.Max: empty list", func(*cgo.Scope) { none = append(none, slices.Max(none)) }},
		{here() + "my own words", func(*cgo.Scope) { panic("my own words") }},
		{here() + "my own error", func(*cgo.Scope) { panic(errors.New("my own error")) }},
		{here() + "libtorch: The size of tensor a (2)", func(s *cgo.Scope) { s.Zeros(2).Mul(s.Zeros(3)) }},
		{here() + "libtorch: mat1 and mat2", func(s *cgo.Scope) { nn.NewLinear(frozen(s), 2, 2).Apply(s.Zeros(1, 3)) }},
		{here() + "a tensor was used before it was made", func(s *cgo.Scope) { nn.Linear{}.Apply(s.Zeros(1, 3)) }},
		{"libtorch: ", func(s *cgo.Scope) { s.Zeros(1<<30, 1<<28) }},
		{"too large", func(s *cgo.Scope) { nn.NewBuilder(s, nil).Admitting(full).Normal("x", 1) }},
	} {
		if err := cgo.Train(device, c.body); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("the error is %v, want one that starts with %s", err, c.want)
		}
	}
}

// careless runs a fault as it plans.
type careless struct {
	decoder.Trainable
	fault func()
}

func (c careless) Plan(rows [][]int, problems []decoder.Problem) decoder.Plan {
	c.fault()
	return c.Trainable.Plan(rows, problems)
}

func TestAFailureInPlanningNamesItsLine(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:4], vocabulary)
	learner := newLearner(t, configWithoutDropout(t, small), vocabulary, batch, false)
	line, fault := here(), func() { batch[len(batch)].Words = nil }
	learner.decoder = careless{learner.decoder.(decoder.Trainable), fault}
	err := learner.Learn(learner.Plan(batch, Step{Number: 7}))
	if want := "step 7, on a batch of 4: " + line + "runtime error: index out of range"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("the error is %v, want %s", err, want)
	}
}
