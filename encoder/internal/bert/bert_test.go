package bert

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

var realModels = flag.String("models", "", "names of models in Hugging Face's cache, with spaces between, in place of the tiny ones")

// A reference is what testdata/reference.py says of a model.
type reference struct {
	Folder, Gradients string
	Texts             [][]int
	States, Probe     []float32
}

func references(t *testing.T) (byName map[string]reference) {
	testkit.Slow(t)
	const build = "../../../cgo/build/"
	if _, err := os.Stat(build + "readers/beside-torch/transformers"); err != nil {
		t.Skip("skipped: needs Python's transformers, which `make test` sets up")
	}
	var complaints bytes.Buffer
	command := exec.Command(build+"python", append([]string{"testdata/reference.py", t.TempDir()}, strings.Fields(*realModels)...)...)
	command.Env = append(os.Environ(), "HF_HUB_OFFLINE=1",
		"PYTHONPATH="+must(filepath.Abs(build+"readers/beside-torch"))+":"+os.Getenv("PYTHONPATH"))
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("reference.py: %v\n%s", err, &complaints)
	}
	check(t, json.Unmarshal(output, &byName))
	return byName
}

func TestStatesAndGradientsMatchTransformers(t *testing.T) {
	for name, want := range references(t) {
		t.Run(name, func(t *testing.T) { compare(t, want) })
	}
}

func compare(t *testing.T, want reference) {
	var a Architecture
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(want.Folder, "config.json"))), &a))
	used := cgo.Index{Values: slices.Compact(slices.Sorted(slices.Values(slices.Concat(want.Texts...))))}
	m, weights := declare(t, a, Tuning{Layers: allLayers, Pieces: used.Values})
	check(t, a.Load(filepath.Join(want.Folder, "model.safetensors"), cpu, weights, ""))
	_, gradients := declare(t, a, m.Tuning)
	check(t, a.Load(want.Gradients, cpu, gradients, ""))

	gaps, worst := map[string]float64{}, "shifts.weight"
	check(t, cgo.Train(cpu, func(s *cgo.Scope) {
		states := m.read(s, want.Texts)
		gaps["the states"] = gap(states.Floats(), want.States)
		states.Mul(s.Floats(want.Probe, states.Shape()...)).View(-1).Sum(0).Backward()

		s.Upload(&used)
		gradients["shifts.weight"].Assign(cgo.Cat(0, s.Zeros(1, a.Width), gradients["pieces.weight"].In(s).Rows(used.Tensor)))
		for name, weight := range weights {
			if name == "pieces.weight" {
				continue
			}
			gaps[name] = gap(weight.In(s).Gradient().Floats(), gradients[name].In(s).Floats())
			if gaps[name] > gaps[worst] {
				worst = name
			}
		}
	}))
	for name, gap := range gaps {
		if !(gap <= 1e-4) {
			t.Errorf("%s: off by %.1e", name, gap)
		}
	}
	t.Logf("relative error: states %.1e, and the worst of %d gradients %.1e, at %s", gaps["the states"], len(gaps)-1, gaps[worst], worst)
}
