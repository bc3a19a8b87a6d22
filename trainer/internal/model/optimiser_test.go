package model

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
)

func configOf(t *testing.T, overrides ...string) (config Optimisation) {
	t.Helper()
	testkit.Check(t, settings.Fill(&config, settings.Overrides(overrides)))
	return config
}

// A trial is a weight with the gradient that it gets at each step.
type trial struct {
	Kind      string
	Shape     []int
	First     []float32
	Gradients [][]float32
}

var schedule = []float64{0.5, 1, 1, 0.25}

func drawTrials(t *testing.T) map[string]*trial {
	trials := map[string]*trial{
		"encoder.embedding.weight": {Kind: "embedding", Shape: []int{9, 4}},
		"decoder.output.weight":    {Kind: "rest", Shape: []int{3, 6}},
		"decoder.wide.bias":        {Kind: "rest", Shape: []int{5}},
		"decoder.wide.weight":      {Kind: "matrix", Shape: []int{5, 12}},
		"decoder.tall.weight":      {Kind: "matrix", Shape: []int{23, 3}},
		"decoder.square.weight":    {Kind: "matrix", Shape: []int{16, 16}},
	}
	testkit.Check(t, cgo.Run(cpu(t), func(s *cgo.Scope) {
		for _, trial := range trials {
			s.Seed(uint64(trial.Shape[0]))
			trial.First = s.Normal(trial.Shape...).Floats()
			for _, size := range []float64{1, 0.01, 3, 0.2} { // some are clipped, and some not
				trial.Gradients = append(trial.Gradients, s.Normal(trial.Shape...).Scale(size).Floats())
			}
		}
	}))
	return trials
}

func cpu(t *testing.T) *cgo.Device {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	testkit.Check(t, err)
	return device
}

// descend takes the first steps of the trials, and returns the weights and whether it diverged.
func descend(t *testing.T, config Optimisation, trials map[string]*trial, steps int) (last map[string][]float32, diverged bool) {
	weights, last := nn.Weights{}, map[string][]float32{}
	testkit.Check(t, cgo.Train(cpu(t), func(s *cgo.Scope) {
		declared := map[string]nn.Training{"encoder.embedding.weight": {Role: nn.Lookup, Rate: 1}, "decoder.output.weight": {Role: nn.Output, Rate: 1}}
		for name, trial := range trials {
			weights[name] = s.Floats(trial.First, trial.Shape...)
			weights[name].RequireGradient()
		}
		o := nn.NewOptimiser(s, weights, declared, config.method())
		defer o.Free()
		for step := range steps {
			for name, trial := range trials {
				gradient := s.Floats(trial.Gradients[step], 1, len(trial.First))
				weights[name].View(1, -1).Linear(gradient, cgo.Tensor{}).Backward()
			}
			loss := s.Zeros()
			loss.RequireGradient()
			o.Minimise(loss, step+1, schedule[step]*config.LearningRate)
		}
		for name, weight := range weights {
			last[name] = weight.Floats()
		}
		diverged = o.Diverged(s)
	}))
	return last, diverged
}

func TestStepsMatchPyTorch(t *testing.T) {
	testkit.Slow(t)
	trials := drawTrials(t)
	for name, overrides := range map[string][]string{
		"Adam":           {"clip_norm=5"},
		"Muon":           {"optimiser=muon"},
		"Muon in blocks": {"optimiser=muon", "muon.block_rows=8", "clip_norm=5"},
	} {
		config := configOf(t, append(overrides, "weight_decay=0.3", "learning_rate=0.03", "muon.matrix_rate=0.1")...)
		job, err := json.Marshal(map[string]any{"config": config, "weights": trials, "schedule": schedule})
		testkit.Check(t, err)
		file := filepath.Join(t.TempDir(), "job.json")
		testkit.Check(t, os.WriteFile(file, job, 0o666))
		var want map[string][]float32
		testkit.Check(t, json.Unmarshal(testkit.Python(t, "testdata/optimiser_twin.py", file), &want))

		got, _ := descend(t, config, trials, len(schedule))
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Errorf("%s: -PyTorch +Go:\n%s", name, diff)
		}
	}
}

func TestOneBadGradientStopsEveryUpdate(t *testing.T) {
	for _, clipping := range []string{"clip_norm=0", "clip_norm=1"} {
		config := configOf(t, "optimiser=muon", clipping)
		for name := range drawTrials(t) {
			trials := drawTrials(t)
			trials[name].Gradients[2][1] = float32(math.Inf(1))
			want, early := descend(t, config, trials, 2)
			if got, diverged := descend(t, config, trials, 4); early || !diverged || !cmp.Equal(want, got) {
				t.Errorf("with %s, a bad gradient of %s goes unnoticed or changes weights", clipping, name)
			}
		}
	}
}

func TestSchedules(t *testing.T) {
	const epochs, stepsInEpoch = 80, 10
	for _, c := range []struct {
		overrides []string
		shares    map[int]float64
	}{
		{nil, map[int]float64{1: 1, 200: 1, 201: 0.5, 800: 0.125}},
		{
			[]string{"halve_every=0", "warmup_steps=100", "decay_share=0.5"},
			map[int]float64{1: 0.01, 100: 1, 401: 1, 601: 0.5, 800: 0.0025},
		},
	} {
		config := configOf(t, c.overrides...)
		for step, want := range c.shares {
			if got := config.RateAt(step, epochs, stepsInEpoch) / config.LearningRate; math.Abs(got-want) > 1e-12 {
				t.Errorf("with %v, step %d has %v of the rate, want %v", c.overrides, step, got, want)
			}
		}
	}
}
