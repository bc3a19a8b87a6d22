package cgo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The kernels of packed.h, in its order.
var kernelNames = []string{"portable", "AVX2", "AVX-512", "AVX-512 bfloat16"}

const bfloat16Kernel = 3

// force makes one kernel do all of the CPU's products until the test ends.
func force(t *testing.T, kernel int) {
	t.Helper()
	usual := cpuRoute
	if kernel > int(usual.kernel) {
		t.Skipf("skipped: this CPU cannot run the %s kernel", kernelNames[kernel])
	}
	t.Cleanup(func() { cpuRoute = usual })
	for cpuRoute.packs_all = true; int(cpuRoute.kernel) > kernel; {
		cpuRoute.kernel--
	}
}

// withEachKernel runs a test with each float32 kernel, and as on a CPU that leaves most products to libtorch.
func withEachKernel(t *testing.T, test func(*testing.T)) {
	for kernel, name := range kernelNames[:bfloat16Kernel] {
		t.Run(name, func(t *testing.T) {
			force(t, kernel)
			test(t)
		})
	}
	t.Run("beside BLAS", func(t *testing.T) {
		force(t, 0)
		cpuRoute.packs_all = false
		test(t)
	})
}

// Small whole numbers are exact in bfloat16, and so are their sums in float32. So every kernel must be exact on them.
// A map's result and its two gradients take the factors both as they lie and transposed.
func TestEveryKernelMultipliesExactly(t *testing.T) {
	for kernel, name := range kernelNames {
		t.Run(name, func(t *testing.T) {
			force(t, kernel)
			random := rand.New(rand.NewPCG(1, 2))
			shapes := [][3]int{{768, 520, 770}, {1, 1, 1}, {6, 256, 64}, {801, 35, 130}, {50, 1100, 17}} // one thread passes every kind of block
			for range 40 {
				shapes = append(shapes, [3]int{1 + random.IntN(60), 1 + random.IntN(70), 1 + random.IntN(140)})
			}
			for i, shape := range shapes {
				want := affineOfWholeNumbers(t, DeviceConfig{Portable: true}, shape, false)
				config := DeviceConfig{Threads: 1 + i%5, BFloat16: kernel == bfloat16Kernel}
				for _, reused := range []bool{false, true} {
					if !slices.Equal(want, affineOfWholeNumbers(t, config, shape, reused)) {
						t.Errorf("rows, inputs and outputs %v, reused %v: libtorch has another result", shape, reused)
					}
				}
			}
		})
	}
}

func affineOfWholeNumbers(t *testing.T, config DeviceConfig, shape [3]int, reused bool) (results []float32) {
	config.Name = "cpu"
	device, err := OpenDevice(config)
	must(t, err)
	must(t, Train(device, func(s *Scope) {
		random := rand.New(rand.NewPCG(3, 4))
		draw := func(shape ...int) Tensor {
			values := make([]float32, elements(shape))
			for i := range values {
				values[i] = float32(random.IntN(15) - 7)
			}
			leaf := s.Floats(values, shape...)
			leaf.RequireGradient()
			return leaf
		}
		x, weight, bias := draw(shape[0], shape[1]), draw(shape[2], shape[1]), draw(shape[2])
		w, b := weight, bias
		if reused {
			w, b = s.Reused(w, b)
		}
		y := x.Linear(w, b)
		if shape[0]%2 == 0 {
			y.Mul(draw(shape[0], shape[2])).View(-1).Sum(0).Backward()
		} else {
			y.Sum(0).Mul(draw(shape[2])).Sum(0).Backward() // whose gradient is one row, with a stride of 0
		}
		for _, result := range []Tensor{y, x.Gradient(), weight.Gradient(), bias.Gradient()} {
			results = append(results, result.Floats()...)
		}
	}))
	return results
}

func TestTheBFloat16KernelRoundsToNearest(t *testing.T) {
	force(t, bfloat16Kernel)
	device, err := OpenDevice(DeviceConfig{Name: "cpu", BFloat16IfFaster: true})
	must(t, err)
	must(t, Train(device, func(s *Scope) {
		x := s.Floats([]float32{1 + 0x1p-8, 1 + 0x3p-8, 1 + 0x3p-9, float32(math.NaN())}, 4, 1)
		got := Cat(0, x.Linear(s.Floats([]float32{1}, 1, 1), Tensor{}).View(-1), s.Floats([]float32{1}, 1, 1).Linear(x, Tensor{}).View(-1))
		want := []float32{1, 1 + 0x1p-6, 1 + 0x1p-7, float32(math.NaN())}
		if diff := cmp.Diff(append(want, want...), got.Floats(), cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}))
}

func TestBFloat16IsNotChosenWhereLibtorchWouldMultiplyIt(t *testing.T) {
	force(t, 0)
	cpuRoute.packs_all = false
	device, err := OpenDevice(DeviceConfig{Name: "cpu", BFloat16IfFaster: true})
	must(t, err)
	if device.Precision() != "float32" {
		t.Errorf("chose %s", device.Precision())
	}
}

// With no input and no input bias, only the recurrence's own products can round.
func TestTheRecurrenceRoundsToBFloat16(t *testing.T) {
	force(t, bfloat16Kernel)
	var states [2][]float32
	for i := range states {
		device, err := OpenDevice(DeviceConfig{Name: "cpu", BFloat16: i == 1})
		must(t, err)
		must(t, Train(device, func(s *Scope) {
			s.Seed(7)
			weights := rnnWeights(s, GRU, 1, 131) // odd, and several tiles each way
			weights[2], weights[6] = weights[2].Scale(0), weights[6].Scale(0)
			output, _ := s.Normal(22, 1).Scale(0).BiRNN(GRU, []int{8, 7, 7}, weights)
			states[i] = output.Floats()
		}))
	}
	if diff := cmp.Diff(states[0], states[1], cmpopts.EquateApprox(0, 3e-3)); diff != "" {
		t.Errorf("-float32 +bfloat16:\n%s", diff)
	}
	if cmp.Equal(states[0], states[1]) {
		t.Error("nothing was rounded")
	}
}

func TestAPackedWeightGivesTheSameProducts(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		device, err := OpenDevice(DeviceConfig{Name: "cpu", Threads: 3})
		must(t, err)
		must(t, Run(device, func(s *Scope) {
			for _, out := range []int{1, 64, 203} {
				x, weight, bias := s.Normal(27, 300), s.Uniform(0.1, out, 300), s.Normal(out)
				packed, _ := s.Reused(weight, bias)
				got := Cat(1, x.Linear(packed, bias), x.Linear(packed, Tensor{}), x.Linear(packed.Narrow(0, out-1, 1), Tensor{}))
				plain := x.MatMul(weight.Transpose(0, 1))
				want := Cat(1, plain.Add(bias), plain, plain.Narrow(1, out-1, 1))
				if diff := cmp.Diff(want.Floats(), got.Floats(), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
					t.Errorf("%d columns, -libtorch +packed:\n%s", out, diff)
				}
			}
		}))
	})
}

func TestReusedWeightsGetTheSameGradients(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		compareRoutes(t, func(s *Scope) []Tensor {
			return []Tensor{s.Uniform(0.3, 200, 131), s.Uniform(0.1, 131, 131), s.Normal(131)}
		}, func(x []Tensor) Tensor {
			s, weight, bias := x[0].Scope(), x[1], x[2]
			if s.device.fused {
				weight, bias = s.Reused(weight, bias)
			}
			x[0].Linear(weight, bias) // a use that the result does not depend on
			first := x[0].Linear(weight, bias).Tanh()
			return Cat(0, first, first.Narrow(0, 1, 2).Linear(weight, bias), first.Linear(weight, Tensor{}), weight.Tanh())
		})
	})
}

// stepOf is a Muon step on wide and tall blocks, after a pass through each operation that multiplies.
func stepOf(t *testing.T, config DeviceConfig) (changes []float32) {
	config.Name = "cpu"
	device, err := OpenDevice(config)
	must(t, err)
	must(t, Train(device, func(s *Scope) {
		s.Seed(7)
		rnn, mix := rnnWeights(s, GRU, 9, 35), s.Uniform(0.3, 23, 70)
		update := MuonUpdate{Weights: []Tensor{rnn[0], rnn[1], mix}, BlockRows: 30, LearningRate: 1, NonFinite: s.Zeros()}
		var before []Tensor
		for _, weight := range update.Weights {
			before, update.Momenta = append(before, weight.Scale(-1)), append(update.Momenta, s.Normal(weight.Shape()...))
			weight.RequireGradient()
		}
		states, _ := s.Normal(60, 9).BiRNN(GRU, []int{25, 20, 15}, rnn)
		states.Linear(s.Reused(mix, Tensor{})).Mul(s.Normal(60, 23)).View(-1).Sum(0).Backward()
		update.Apply()
		for i, weight := range update.Weights {
			changes = append(changes, weight.Add(before[i]).Floats()...)
		}
	}))
	return changes
}

func TestAStepIsTheSameWithEachKernel(t *testing.T) {
	want := stepOf(t, DeviceConfig{Portable: true})
	compare := func(t *testing.T, config DeviceConfig, margin float64) {
		if diff := cmp.Diff(want, stepOf(t, config), cmpopts.EquateApprox(0, margin)); diff != "" {
			t.Errorf("-libtorch +fused:\n%s", diff)
		}
	}
	withEachKernel(t, func(t *testing.T) { compare(t, DeviceConfig{}, 1e-4) })
	t.Run("bfloat16", func(t *testing.T) {
		force(t, bfloat16Kernel)
		compare(t, DeviceConfig{BFloat16: true}, 0.06)
		cpuRoute.packs_all = false
		compare(t, DeviceConfig{BFloat16: true}, 0.06)
	})
}
