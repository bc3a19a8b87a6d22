package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/model"
)

type inputs = []cgo.Tensor

// operations are those that a model may use and no shipped one does. testdata/operations.py has their formulas.
var operations = map[string]struct {
	shapes  [][]int
	rounds  bool // in bfloat16
	compute func(inputs) cgo.Tensor
}{
	"Sub": {[][]int{{3, 4}, {4}}, false, func(x inputs) cgo.Tensor { return x[0].Sub(x[1]) }},
	"Mul": {[][]int{{3, 4}, {3, 1}}, false, func(x inputs) cgo.Tensor { return x[0].Mul(x[1]) }},
	"Div": {[][]int{{3, 4}, {4}}, false, func(x inputs) cgo.Tensor {
		return x[0].Div(x[1].Mul(x[1]).Add(x[0].Scope().Floats([]float32{1})))
	}},
	"Sigmoid": {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Sigmoid() }},
	"ReLU":    {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].ReLU() }},
	"GELU":    {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].GELU() }},
	"Mean":    {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Mean() }},
	"MatMul":  {[][]int{{3, 4}, {5, 4}}, false, func(x inputs) cgo.Tensor { return x[0].MatMul(x[1].Transpose(0, 1)) }},
	"Reshape": {[][]int{{2, 3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Transpose(0, 1).Reshape(3, -1).Softmax() }},

	"Exp":       {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Exp() }},
	"Log":       {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Mul(x[0]).AddNumber(0.5).Log() }},
	"Sqrt":      {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Mul(x[0]).AddNumber(2).Sqrt() }},
	"Detach":    {[][]int{{3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Detach().Mul(x[0]) }},
	"LogSumExp": {[][]int{{2, 3, 4}}, false, func(x inputs) cgo.Tensor { return x[0].Scale(100).LogSumExp() }},
	"Floats": {[][]int{{4, 3}}, false, func(x inputs) cgo.Tensor {
		odd, rows, even := cgo.Floats([]float64{0.5, -2, 3}), &cgo.Index{Values: []int{3, 0}}, cgo.Floats([]float64{7, 0.1})
		x[0].Scope().Upload(odd, cgo.Floats(nil), rows, even)
		return x[0].Rows(rows.Tensor).Mul(odd.Tensor).Add(even.Tensor.View(2, 1))
	}},

	"ragged Softmax":    {[][]int{{5}}, false, func(x inputs) cgo.Tensor { return ragged(x[0]).Softmax() }},
	"ragged LogSoftmax": {[][]int{{5, 1}}, false, func(x inputs) cgo.Tensor { return ragged(x[0]).LogSoftmax().Exp() }},
	"ragged LogSumExp":  {[][]int{{5}}, false, func(x inputs) cgo.Tensor { return ragged(x[0]).LogSumExp() }},
	"LogSumExp of padding alone": {[][]int{{5}}, false, func(x inputs) cgo.Tensor {
		return ragged(x[0]).Add(x[0].Narrow(0, 0, 3)).View(3, 3, 1).LogSumExp().Exp()
	}},

	"LayerNorm": {[][]int{{2, 3, 5}, {5}, {5}}, false, func(x inputs) cgo.Tensor { return x[0].LayerNorm(x[1], x[2], 0.1) }},
	"nn.LayerNorm": {[][]int{{3, 5}}, false, func(x inputs) cgo.Tensor {
		weights := nn.Weights{}
		defer weights.Free()
		return nn.NewLayerNorm(nn.NewBuilder(x[0].Scope(), weights), 5, 1e-5).Apply(x[0])
	}},
	"BatchMatMul":    {[][]int{{2, 3, 4, 5}, {3, 5, 6}}, true, func(x inputs) cgo.Tensor { return x[0].BatchMatMul(x[1]) }},
	"Conv1D":         {[][]int{{2, 5, 4}, {6, 4, 3}, {6}}, true, func(x inputs) cgo.Tensor { return x[0].Conv1D(x[1], x[2], 1, 1) }},
	"Conv1D, causal": {[][]int{{2, 5, 4}, {6, 4, 3}}, true, func(x inputs) cgo.Tensor { return x[0].Conv1D(x[1], cgo.Tensor{}, 2, 0) }},

	"attention":                      {[][]int{{2, 3, 8}, {2, 5, 8}, {2, 5, 6}}, true, attention(false, false)},
	"attention, of odd widths":       {[][]int{{2, 3, 4, 12}, {2, 3, 5, 12}, {2, 3, 5, 5}}, true, attention(true, false)},
	"attention, masked":              {heads(4), true, attention(true, false)},
	"attention, causal":              {heads(5), true, attention(false, true)},
	"attention, causal and masked":   {heads(5), true, attention(true, true)},
	"attention, of the last queries": {heads(2), true, attention(false, true)},
}

func ragged(scores cgo.Tensor) cgo.Tensor {
	places := cgo.Padded([][]int{{4, 0, 2}, {1}, {2, 3}})
	scores.Scope().Upload(&places.Index)
	return scores.Pick(places.Matrix())
}

// heads is the shapes for two texts, three heads and five keys.
func heads(queries int) [][]int { return [][]int{{2, 3, queries, 8}, {2, 3, 5, 8}, {2, 3, 5, 8}} }

func attention(masked, causal bool) func(inputs) cgo.Tensor {
	return func(x inputs) cgo.Tensor {
		options := cgo.AttentionOptions{Causal: causal}
		if s := x[0].Scope(); masked {
			needs, lengths := cgo.Index{Values: []int{1, 2, 3, 4, 5}}, cgo.Index{Values: []int{5, 2}}
			s.Upload(&needs, &lengths)
			options.Mask = s.Zeros(2, 5).MaskBeyond(needs.Tensor, lengths.Tensor).View(2, 1, 1, 5)
		}
		return x[0].ScaledAttention(x[1], x[2], options)
	}
}

// A trial is an operation at random inputs. The gradients are those of its result's product with the probe.
type trial struct {
	Shapes [][]int
	Inputs [][]float32
	Probe  []float32
	Shape  []int       // of the result
	Values [][]float32 // the result, then the gradient of each input
}

func runOperations(t *testing.T, config cgo.DeviceConfig) map[string]trial {
	device, err := cgo.OpenDevice(config)
	testkit.Check(t, err)
	trials := map[string]trial{}
	for name, operation := range operations {
		testkit.Check(t, cgo.Train(device, func(s *cgo.Scope) {
			s.Seed(1)
			var x inputs
			found := trial{Shapes: operation.shapes}
			for i, shape := range operation.shapes {
				x = append(x, s.Normal(shape...))
				x[i].RequireGradient()
				found.Inputs = append(found.Inputs, x[i].Floats())
			}
			result := operation.compute(x)
			found.Shape, found.Values = result.Shape(), [][]float32{result.Floats()}
			probe := s.Normal(len(found.Values[0]))
			result.Reshape(-1).Mul(probe).Sum(0).Backward()
			for _, input := range x {
				found.Values = append(found.Values, input.Gradient().Floats())
			}
			found.Probe = probe.Floats()
			trials[name] = found
		}))
	}
	return trials
}

// compareOperations tries both precisions on a device.
func compareOperations(t *testing.T, device string, want map[string]trial) {
	for _, bfloat16 := range []bool{false, true} {
		for name, got := range runOperations(t, cgo.DeviceConfig{Name: device, BFloat16: bfloat16}) {
			if !slices.Equal(got.Shape, want[name].Shape) {
				t.Fatalf("%s has shape %v, want %v", name, got.Shape, want[name].Shape)
			}
			least, most := 0.0, 1e-5
			if bfloat16 && operations[name].rounds {
				least, most = 1e-4, 0.03
			}
			for i, values := range got.Values {
				if gap := model.RelativeError(values, want[name].Values[i]); !(least <= gap && gap < most) {
					t.Errorf("%s, with bfloat16 %v: tensor %d differs by %g, want %g to %g", name, bfloat16, i, gap, least, most)
				}
			}
		}
	}
}

func TestOperationsMatchTheirFormulas(t *testing.T) {
	testkit.Slow(t)
	job, err := json.Marshal(runOperations(t, cgo.DeviceConfig{Name: cpuName}))
	testkit.Check(t, err)
	file := filepath.Join(t.TempDir(), "job.json")
	testkit.Check(t, os.WriteFile(file, job, 0o666))
	var want map[string]trial
	testkit.Check(t, json.Unmarshal(testkit.Python(t, "testdata/operations.py", file), &want))
	compareOperations(t, cpuName, want)
}

func TestOperationsAgreeWithTheCPU(t *testing.T) {
	testkit.OnGPU(t, func() { compareOperations(t, lastGPU(t), runOperations(t, cgo.DeviceConfig{Name: cpuName})) })
}

func TestAttentionDropsWeightsOnlyInTraining(t *testing.T) {
	const queries = 4000
	testkit.OnGPU(t, func() {
		for _, name := range []string{cpuName, lastGPU(t)} {
			device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: name})
			testkit.Check(t, err)
			// With one key, whose value is 1, each result is its weight.
			weights := func(scope func(*cgo.Device, func(*cgo.Scope)) error, seed uint64) (all []float32) {
				testkit.Check(t, scope(device, func(s *cgo.Scope) {
					s.Seed(seed)
					one := s.Floats([]float32{1}, 1, 1, 1, 1)
					all = s.Zeros(1, 1, queries, 1).ScaledAttention(one, one, cgo.AttentionOptions{Dropout: 0.75}).Floats()
				}))
				return all
			}
			if all := weights(cgo.Run, 1); slices.Min(all) != 1 || slices.Max(all) != 1 {
				t.Errorf("on %s, Run drops weights", name)
			}
			all := weights(cgo.Train, 1)
			if !slices.Equal(all, weights(cgo.Train, 1)) || slices.Equal(all, weights(cgo.Train, 2)) {
				t.Errorf("on %s, the mask does not follow the seed", name)
			}
			kept := slices.DeleteFunc(all, func(weight float32) bool { return weight == 0 })
			if math.Abs(float64(len(kept))/queries-0.25) > 0.03 || slices.Min(kept) != 4 {
				t.Errorf("on %s, %d of %d weights are kept, want a quarter, each of 4", name, len(kept), queries)
			}
		}
	})
}
