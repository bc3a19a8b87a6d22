package main

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
)

// The stand-in's first operation treats the handlers as NVRTC does.
func TestASignalArrivesAfterAKernelWasCompiled(t *testing.T) {
	testkit.OnGPU(t, func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
		defer signal.Stop(signals)
		device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cuda"})
		testkit.Check(t, err)
		testkit.Check(t, cgo.Run(device, func(s *cgo.Scope) { s.Zeros(2).Tanh() }))

		defer cgo.StayOnThread()()
		for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
			// Sent to this very thread, it is sure to meet a goroutine's stack.
			testkit.Check(t, syscall.Tgkill(os.Getpid(), syscall.Gettid(), sent))
			if got := <-signals; got != sent {
				t.Errorf("got %v, want %v", got, sent)
			}
		}
	})
}

func TestThePeakOfMemoryIsThatOfOneDevice(t *testing.T) {
	testkit.OnGPU(t, func() {
		testkit.NeedsStandIn(t) // a real allocator rounds up
		peakAfter := func(name string, megabytes int) float64 {
			device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: name})
			testkit.Check(t, err)
			testkit.Check(t, cgo.Run(device, func(s *cgo.Scope) { s.Zeros(megabytes, 1e6/4) }))
			peak, err := device.PeakMegabytes()
			testkit.Check(t, err)
			return peak
		}
		got := [...]float64{peakAfter("cuda:1", 5), peakAfter("cuda:1", 2), peakAfter("cuda:0", 3), peakAfter(cpuName, 3)}
		if want := [...]float64{5, 5, 3, 0}; got != want {
			t.Errorf("the peaks are %v, want %v", got, want)
		}
	})
}
