package cgo

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sys/cpu"
)

func rnnWeights(s *Scope, cell Cell, in, hidden int) (weights [8]Tensor) {
	rows := cell.Gates() * hidden
	for i := 0; i < len(weights); i += 4 {
		weights[i], weights[i+1] = s.Uniform(0.3, rows, in), s.Uniform(0.3, rows, hidden)
		weights[i+2], weights[i+3] = s.Uniform(0.3, rows), s.Uniform(0.3, rows)
	}
	return weights
}

// compareRoutes checks the fused kernels against libtorch's own operations, in value and in every gradient.
func compareRoutes(t *testing.T, inputs func(*Scope) []Tensor, compute func([]Tensor) Tensor) {
	t.Helper()
	var results [3][][]float32
	for i, config := range []DeviceConfig{{Portable: true}, {}, {Threads: 6}} { // many threads share out the sequences
		config.Name = "cpu"
		device, err := OpenDevice(config)
		must(t, err)
		must(t, Train(device, func(s *Scope) {
			s.Seed(7)
			leaves := inputs(s)
			for _, leaf := range leaves {
				leaf.RequireGradient()
			}
			output := compute(leaves)
			output.View(1, -1).Linear(s.Normal(1, elements(output.Shape())), Tensor{}).View(-1).Sum(0).Backward()
			results[i] = append(results[i], output.Floats())
			for _, leaf := range leaves {
				results[i] = append(results[i], leaf.Gradient().Floats())
			}
		}))
	}
	for _, fused := range results[1:] {
		if diff := cmp.Diff(results[0], fused, cmpopts.EquateApprox(1e-4, 3e-5)); diff != "" {
			t.Errorf("-libtorch +fused:\n%s", diff)
		}
	}
}

func TestFusedRNNMatchesLibtorch(t *testing.T) {
	for _, c := range []struct {
		batchSizes []int
		hidden     int
		scale      float64
	}{
		{[]int{1}, 1, 1},
		{[]int{3}, 16, 1},
		{[]int{1, 1, 1, 1}, 7, 1},
		{[]int{5, 5, 4, 2, 2, 1}, 37, 1},
		{[]int{15, 13, 7, 1}, 90, 0.3}, // several tiles of the packed product each way
		{[]int{2, 2, 1}, 19, 1e4},      // saturates every gate
	} {
		tokens := 0
		for _, size := range c.batchSizes {
			tokens += size
		}
		for _, cell := range []Cell{GRU, LSTM} {
			t.Run(fmt.Sprint(cell, c), func(t *testing.T) {
				compareRoutes(t, func(s *Scope) []Tensor {
					weights := rnnWeights(s, cell, 6, c.hidden)
					return append(weights[:], s.Normal(tokens, 6).Scale(c.scale))
				}, func(x []Tensor) Tensor {
					states, cells := x[8].BiRNN(cell, c.batchSizes, [8]Tensor(x[:8]))
					return Cat(0, states.View(-1), cells.View(-1))
				})
			})
		}
	}
}

// With no input and no input bias, only the recurrence's own products can round.
func TestTheRecurrenceRoundsToBFloat16(t *testing.T) {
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
	if rounded := !cmp.Equal(states[0], states[1]); rounded != cpu.X86.HasAVX512BF16 {
		t.Errorf("rounded is %v on this CPU", rounded)
	}
}

func TestFusedAttentionMatchesLibtorch(t *testing.T) {
	for _, width := range []int{1, 32, 77} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			compareRoutes(t, func(s *Scope) []Tensor {
				return []Tensor{s.Normal(3, width), s.Normal(5, width), s.Uniform(0.3, width), s.Normal(5, width)}
			}, func(x []Tensor) Tensor {
				index := Index{Values: []int{0, 1, 4, 3, Padding, Padding, 4, 1, Padding}}
				x[0].Scope().Upload(&index)
				rows := index.Tensor.View(3, 3)
				additive, dot := x[0].AdditiveScores(x[1], x[2], rows), x[0].Scale(0.2).DotScores(x[1], rows)
				return Cat(0, additive.Softmax().WeightedRows(x[3], rows), dot.Softmax().WeightedRows(x[1], rows))
			})
		})
	}
}

func TestPreparedAttentionIsTheSameOnBothRoutes(t *testing.T) {
	compareRoutes(t, func(s *Scope) []Tensor {
		return []Tensor{s.Normal(4, 6), s.Normal(5, 6), s.Uniform(0.3, 6), s.Normal(5, 9)}
	}, func(x []Tensor) Tensor {
		rows, lists := Padded([][]int{{0, 1, 4}, {3}, {4, 1}}), Index{Values: []int{2, 0, 2, 1}}
		x[0].Scope().Upload(&rows.Index, &lists)
		attend := x[3].Attention(x[1], x[2], rows.Matrix())
		first, _ := attend(x[0], lists.Tensor)
		second, _ := attend(first.Narrow(1, 0, 6), lists.Tensor)
		return Cat(0, first, second)
	})
}

func TestAPoolHasTheValuesAndGradientsOfCat(t *testing.T) {
	compareRoutes(t, func(s *Scope) []Tensor {
		return []Tensor{s.Normal(3, 4), s.Normal(4, 4)}
	}, func(x []Tensor) Tensor {
		s, table := x[0].Scope(), x[0].Narrow(0, 0, 2) // the row after these must not be overwritten
		pool := NewPool(table)
		for size := 2; size < 30; size += 3 { // it outgrows its storage several times
			index := Index{Values: []int{size - 1, 0, size - 1}}
			s.Upload(&index)
			if s.device.fused {
				pool.Append(pool.Rows(index.Tensor).Linear(x[1], Tensor{}).Tanh())
				table = pool.Table()
			} else {
				table = Cat(0, table, table.Rows(index.Tensor).Linear(x[1], Tensor{}).Tanh())
			}
		}
		return Cat(0, table, x[0])
	})
}

func TestAPackedWeightGivesTheSameProducts(t *testing.T) {
	device, err := OpenDevice(DeviceConfig{Name: "cpu", Threads: 3})
	must(t, err)
	must(t, Run(device, func(s *Scope) {
		for _, out := range []int{1, 64, 203} {
			x, weight, bias := s.Normal(7, 300), s.Uniform(0.1, out, 300), s.Normal(out)
			packed, _ := s.Reused(weight, bias)
			got := Cat(1, x.Linear(packed, bias), x.Linear(packed, Tensor{}), x.Linear(packed.Narrow(0, out-1, 1), Tensor{}))
			want := Cat(1, x.Linear(weight, bias), x.Linear(weight, Tensor{}), x.Linear(weight.Narrow(0, out-1, 1), Tensor{}))
			if diff := cmp.Diff(want.Floats(), got.Floats(), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
				t.Errorf("%d columns, -plain +packed:\n%s", out, diff)
			}
		}
	}))
}

func TestReusedWeightsGetTheSameGradients(t *testing.T) {
	compareRoutes(t, func(s *Scope) []Tensor {
		return []Tensor{s.Uniform(0.3, 200, 131), s.Uniform(0.1, 131, 131), s.Normal(131)} // several blocks and bands, where products are packed
	}, func(x []Tensor) Tensor {
		s, weight, bias := x[0].Scope(), x[1], x[2]
		if s.device.fused {
			weight, bias = s.Reused(weight, bias)
		}
		x[0].Linear(weight, bias) // a use that the result does not depend on
		first := x[0].Linear(weight, bias).Tanh()
		return Cat(0, first, first.Narrow(0, 1, 2).Linear(weight, bias), first.Linear(weight, Tensor{}), weight.Tanh())
	})
}

func TestFusedRNNPassesNaNOn(t *testing.T) {
	for _, cell := range []Cell{GRU, LSTM} {
		must(t, Run(openCPU(t), func(s *Scope) {
			states, _ := s.Floats([]float32{float32(math.NaN())}, 1, 1).BiRNN(cell, []int{1}, rnnWeights(s, cell, 1, 20))
			for _, value := range states.Floats() {
				if !math.IsNaN(float64(value)) {
					t.Fatalf("%s: NaN became %v, which would hide a divergence", cell, value)
				}
			}
		}))
	}
}

// On some CPUs a product this large takes a route of its own.
func TestALargeLinearMatchesLibtorch(t *testing.T) {
	compareRoutes(t, func(s *Scope) []Tensor {
		return []Tensor{s.Uniform(0.1, 301, 479), s.Uniform(0.1, 479, 479), s.Uniform(0.1, 479)}
	}, func(in []Tensor) Tensor { return in[0].Linear(in[1], in[2]).Linear(in[1], Tensor{}).Scale(0.1) })
}
