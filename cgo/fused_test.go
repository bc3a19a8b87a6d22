package cgo

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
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

func TestFusedRNNMatchesLibtorch(t *testing.T) { withEachKernel(t, compareRNNs) }

func compareRNNs(t *testing.T) {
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

func TestSelfAttentionMatchesLibtorch(t *testing.T) {
	const heads = 3
	lengths := []int{5, 1, 70, 17}
	withEachKernel(t, func(t *testing.T) {
		for _, options := range []AttentionOptions{{}, {Causal: true}} {
			compareRoutes(t, func(s *Scope) []Tensor {
				return []Tensor{s.Normal(93, heads*7), s.Normal(93, heads*7), s.Normal(93, heads*20)}
			}, func(x []Tensor) Tensor {
				if attended, ok := x[0].SelfAttention(x[1], x[2], lengths, heads, options); ok {
					return attended
				}
				var parts []Tensor
				first := 0
				for _, length := range lengths {
					own := func(t Tensor) Tensor { return t.Narrow(0, first, length).View(length, heads, -1).Transpose(0, 1) }
					parts = append(parts, own(x[0]).ScaledAttention(own(x[1]), own(x[2]), options).Transpose(0, 1).Reshape(length, -1))
					first += length
				}
				return Cat(0, parts...)
			})
		}
	})
}

// With equal scores and one-hot values, the result shows each weight after dropout.
func TestSelfAttentionDropsTheSameWeightsBothWays(t *testing.T) {
	const length, heads = 40, 2
	must(t, Train(openCPU(t), func(s *Scope) {
		s.Seed(7)
		oneHot := make([]float32, length*heads*length)
		for i := range length * heads {
			oneHot[i*length+i/heads] = 1
		}
		values, zeros := s.Floats(oneHot, length, heads*length), s.Zeros(length, heads)
		values.RequireGradient()
		weights, _ := zeros.SelfAttention(zeros, values, []int{length}, heads, AttentionOptions{Dropout: 0.25})
		weights.View(-1).Sum(0).Backward()

		if mean := weights.View(-1).Sum(0).Floats()[0] / (length * heads); mean < 0.95 || mean > 1.05 {
			t.Errorf("a query's weights add up to %v on average", mean)
		}
		if cmp.Equal(weights.Narrow(1, 0, length).Floats(), weights.Narrow(1, length, length).Floats()) {
			t.Error("both heads have the same mask")
		}
		perKey := values.Gradient().View(length, heads, length).Narrow(2, 0, 1).Transpose(0, 1)
		if diff := cmp.Diff(weights.Sum(0).Floats(), perKey.Floats(), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Errorf("-forward +backward:\n%s", diff)
		}
	}))
}
