package testkit

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

// A Scalar is a point of a curve in TensorBoard. Time is in Unix seconds.
type Scalar struct {
	Step        int
	Value, Time float64
}

// Scalars is what TensorBoard's own reader finds in each folder, by tag.
func Scalars(t testing.TB, dirs ...string) (curves []map[string][]Scalar) {
	t.Helper()
	script := InRepository("internal/testkit/read_events.py")
	Check(t, json.Unmarshal(output(t, inReaders(t, "bin/python"), append([]string{script}, dirs...)), &curves))
	return curves
}

// Safetensors has the safetensors package read a file, holds its tensors to a TorchScript file's, and gives its metadata.
func Safetensors(t testing.TB, path, script string) (metadata map[string]string) {
	t.Helper()
	BesideTorch(t)
	Check(t, json.Unmarshal(Python(t, InRepository("internal/testkit/read_safetensors.py"), path, script), &metadata))
	return metadata
}

// BesideTorch lets [Python] import safetensors and transformers.
func BesideTorch(t testing.TB) {
	t.Helper()
	t.Setenv("PYTHONPATH", inReaders(t, "beside-torch")+":"+os.Getenv("PYTHONPATH"))
}

// Ruff fails the test if Python files break ruff's default rules, or the project's.
func Ruff(t testing.TB, files ...string) {
	t.Helper()
	for _, rules := range []string{"--isolated", "--config=" + InRepository(".ruff.toml")} {
		if said, err := exec.Command(inReaders(t, "bin/ruff"), append([]string{"check", "--no-cache", rules}, files...)...).CombinedOutput(); err != nil {
			t.Errorf("ruff %s: %v\n%s", rules, err, said)
		}
	}
}

func inReaders(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	path := InRepository("cgo/build/readers/" + name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("skipped: needs TensorBoard, safetensors and transformers, which `make test` sets up")
	}
	return path
}
