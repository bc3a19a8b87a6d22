package cgo

import (
	"math"
	"slices"
	"testing"
)

func TestFusedGatedTanhMatchesLibtorch(t *testing.T) {
	compareRoutes(t, func(s *Scope) []Tensor { return []Tensor{s.Normal(300, 38).Scale(3)} },
		func(x []Tensor) Tensor { return x[0].GatedTanh() })
}

func TestFusedDropout(t *testing.T) {
	const size, probability = 200_000, 0.3
	masks := func(threads int) (first, second, gradient []float32) {
		device, err := OpenDevice(DeviceConfig{Name: "cpu", Threads: threads})
		must(t, err)
		must(t, Train(device, func(s *Scope) {
			s.Seed(1)
			ones := s.Floats(slices.Repeat([]float32{1}, size), size)
			ones.RequireGradient()
			dropped := ones.Dropout(probability)
			dropped.Sum(0).Backward()
			first, second, gradient = dropped.Floats(), ones.Dropout(probability).Floats(), ones.Gradient().Floats()
		}))
		return first, second, gradient
	}
	first, second, gradient := masks(1)
	if again, _, _ := masks(3); !slices.Equal(first, again) || !slices.Equal(first, gradient) {
		t.Error("the mask depends on the threads, or the backward pass has another")
	}
	if kept := slices.Max(first); math.Abs(float64(kept)*(1-probability)-1) > 1e-6 {
		t.Errorf("kept values become %v", kept)
	}
	for name, c := range map[string]struct {
		other []float32
		want  float64
	}{
		"alone":              {first, probability},
		"with its neighbour": {first[1:], probability * probability},
		"with the row below": {first[512:], probability * probability},
		"in the next mask":   {second, probability * probability},
	} {
		both := 0.0
		for i, value := range c.other {
			if value == 0 && first[i] == 0 {
				both++
			}
		}
		if share := both / float64(len(c.other)); math.Abs(share-c.want) > 0.004 { // 4 standard deviations
			t.Errorf("a value is dropped %s %.4f of the time, want %.4f", name, share, c.want)
		}
	}
}

func TestCountSeesWorkButNoViews(t *testing.T) {
	must(t, Train(openCPU(t), func(s *Scope) {
		x := s.Normal(2, 4)
		x.RequireGradient()
		got := s.Count(func() {
			y := x.Tanh().View(-1).Add(s.Floats(make([]float32, 8), 8)).Sum(0)
			y.Backward() // makes a one, and passes it through tanh
			y.Floats()
		})
		if want := (Cost{Uploads: 1, Downloads: 1, Operations: 5}); got != want {
			t.Errorf("the cost is %+v, want %+v", got, want)
		}
	}))
}

func TestProductsCountTheirMultiplyAddsWithoutPadding(t *testing.T) {
	must(t, Train(openCPU(t), func(s *Scope) {
		x, items, vector := s.Normal(2, 4), s.Normal(5, 4), s.Normal(4)
		x.RequireGradient()
		table, lists := Padded([][]int{{0, 1, 4}, {3}}), Index{Values: []int{1, 1}}
		s.Upload(&table.Index, &lists)
		rows, weights := table.Matrix(), rnnWeights(s, LSTM, 4, 3)
		attention := func(pairs int) {
			s.Normal(2, 3, 4).ScaledAttention(s.Normal(2, 5, 4), s.Normal(2, 5, 6), AttentionOptions{Pairs: pairs})
		}
		for name, c := range map[string]struct {
			work func()
			want int
		}{
			"Linear, forward only": {func() { x.Linear(items, Tensor{}).Mean().Backward() }, 2 * 4 * 5},
			"frozen":               {func() { s.AsInSolving(func() { x.Linear(items, Tensor{}) }) }, 0},
			"MatMul":               {func() { x.MatMul(s.Normal(4, 7)) }, 2 * 4 * 7},
			"BatchMatMul":          {func() { x.BatchMatMul(s.Normal(3, 4, 7)) }, 3 * 2 * 4 * 7},
			"Conv1D":               {func() { s.Normal(2, 5, 4).Conv1D(s.Normal(6, 4, 3), Tensor{}, 1, 1) }, 2 * 5 * 6 * 4 * 3},
			"BiRNN":                {func() { items.BiRNN(LSTM, []int{3, 2}, weights) }, 2 * 5 * 12 * (4 + 3)},
			"AdditiveScores":       {func() { x.AdditiveScores(items, vector, rows) }, 4 * 4},
			"DotScores and sums":   {func() { x.DotScores(items, rows).Softmax().WeightedRows(s.Normal(5, 9), rows) }, 4 * (4 + 9)},
			"Attention":            {func() { s.Normal(5, 9).Attention(items, vector, rows)(x, lists.Tensor) }, 2 * (4 + 9)},
			"ScaledAttention":      {func() { attention(0) }, 2 * 3 * 5 * (4 + 6)},
			"with padding":         {func() { attention(17) }, 17 * (4 + 6)},
		} {
			if got := s.Count(c.work).MultiplyAdds; got != c.want {
				t.Errorf("%s counts %d, want %d", name, got, c.want)
			}
		}
	}))
}
