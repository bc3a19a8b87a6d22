package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

// mistakes goes into every training step. None of them is a mistake on the CPU.
const mistakes = `
cpu, _ := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu", TF32: true}) // or its scope would turn that off for bfloat16
if err := cgo.Run(cpu, func(host *cgo.Scope) {
	switch plantedos.Getenv("MISTAKE") {
	case "CPU tensor":
		s.Zeros(2).Add(host.Zeros(2))
	case "host read":
		s.Zeros(2, 2).In(host).GatedTanh() // by the CPU's own kernel
	case "wait":
		s.Zeros(2).Floats()
	}
}); err != nil {
	panic(err)
}
`

func TestPlantedMistakesFailTheTests(t *testing.T) {
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		tests := testsWithMistakes(t)
		for _, planted := range []struct{ mistake, test, want string }{
			{"none", "TestAStepNeverWaits", "PASS"},
			{"CPU tensor", "TestEveryModelAgreesWithTheCPU", "at least two devices"},
			{"host read", "TestEveryModelAgreesWithTheCPU", "SIGSEGV"},
			{"wait", "TestAStepNeverWaits", "waits for the device: SYNC download"},
		} {
			t.Setenv("MISTAKE", planted.mistake)
			output, err := exec.Command(tests, "-test.run="+planted.test+"/^gts$").CombinedOutput()
			if (err == nil) != (planted.mistake == "none") || !strings.Contains(string(output), planted.want) {
				t.Errorf("with the mistake %q, %s gives %v, and should say %q:\n%s", planted.mistake, planted.test, err, planted.want, output)
			}
		}
	})
}

// testsWithMistakes builds this package's tests through an overlay, which leaves the checkout as it is.
func testsWithMistakes(t *testing.T) string {
	t.Helper()
	const startOfStep = "s.Seed(step.Seed)\n"
	original := testkit.InRepository("trainer/internal/model/learner.go")
	source, err := os.ReadFile(original)
	testkit.Check(t, err)
	if !strings.Contains(string(source), startOfStep) {
		t.Fatalf("%s no longer has the line %q, after which the mistakes go", original, startOfStep)
	}
	planted := strings.NewReplacer("import (\n", "import (\nplantedos \"os\"\n", startOfStep, startOfStep+mistakes).Replace(string(source))

	file, overlay := filepath.Join(t.TempDir(), "learner.go"), filepath.Join(t.TempDir(), "overlay.json")
	encoded, err := json.Marshal(map[string]any{"Replace": map[string]string{original: file}})
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(file, []byte(planted), 0o666))
	testkit.Check(t, os.WriteFile(overlay, encoded, 0o666))
	return build(t, "test", "-c", "-vet=off", "-overlay", overlay)
}

// build runs a go command that makes a program, and returns its path.
func build(t *testing.T, verb string, args ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	command := exec.Command("go", append([]string{verb, "-ldflags=-s", "-o", program}, args...)...)
	command.Env = append(os.Environ(), "LD_PRELOAD=") // or each compiler would load libtorch
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}
