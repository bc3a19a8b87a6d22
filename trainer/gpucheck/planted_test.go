package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

// plantMistake is part of each training step of runningSum. None of these is a mistake on the CPU.
func plantMistake(s *cgo.Scope) {
	if !s.Training() || os.Getenv("MISTAKE") == "" {
		return
	}
	cpu := must(cgo.OpenDevice(cgo.DeviceConfig{Name: cpuName, TF32: true})) // or its scope would turn that off for bfloat16
	check(cgo.Run(cpu, func(host *cgo.Scope) {
		switch os.Getenv("MISTAKE") {
		case "CPU tensor":
			s.Zeros(2).Add(host.Zeros(2))
		case "host read":
			s.Zeros(2, 2).In(host).GatedTanh() // by the CPU's own kernel
		case "wait":
			s.Zeros(2).Floats()
		}
	}))
}

func TestPlantedMistakesFailTheTests(t *testing.T) {
	testkit.Slow(t)
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t)
		for _, planted := range []struct{ mistake, test, want string }{
			{"none", "TestAStepNeverWaits", "PASS"},
			{"CPU tensor", "TestEveryModelAgreesWithTheCPU", "at least two devices"},
			{"host read", "TestEveryModelAgreesWithTheCPU", "SIGSEGV"},
			{"wait", "TestAStepNeverWaits", "waits for the device: SYNC download"},
		} {
			t.Setenv("MISTAKE", planted.mistake)
			output, err := exec.Command(os.Args[0], "-test.run="+planted.test+"/^running-sum$").CombinedOutput()
			if (err == nil) != (planted.mistake == "none") || !strings.Contains(string(output), planted.want) {
				t.Errorf("with the mistake %q, %s gives %v, and should say %q:\n%s", planted.mistake, planted.test, err, planted.want, output)
			}
		}
	})
}
