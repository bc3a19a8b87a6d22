package model

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"mathtree/cgo"
)

// withAdvice says what to do about exhausted memory, and leaves any other error as it is.
func withAdvice(err error, format string, values ...any) error {
	if !cgo.OutOfMemory(err) {
		return err
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, values...), err)
}

const smallerModel = "the model does not fit in memory; lower encoder.hidden, encoder.layers or another size, " +
	"or for a pretrained encoder, encoder.pretrained.tuned_layers"

// hostMemory is the most bytes that this process may have: the machine's, its container's or job's, or its ulimit.
func hostMemory() uint64 {
	var machine syscall.Sysinfo_t
	var addresses syscall.Rlimit
	_, _ = syscall.Sysinfo(&machine), syscall.Getrlimit(syscall.RLIMIT_AS, &addresses) // neither can fail
	most := min((machine.Totalram+machine.Totalswap)*uint64(machine.Unit), addresses.Cur)
	if job, err := memlimit.FromCgroup(); err == nil {
		return min(most, job)
	}
	return most
}

// limit returns a check that stops a model before it outgrows its file or the host. Linux would grant the memory, and
// then kill the process without a word.
func (d Draw) limit(device *cgo.Device) func(values int, frozen bool) error {
	const float32Bytes = 4
	copies := 1
	if d.Training {
		copies = 2 // to save: the weights, and at least one moment
		if device.String() == "cpu" {
			copies += 3 // to train: those, and the gradients
		}
	}
	needed, most, unread := uint64(0), hostMemory(), d.FileBytes
	return func(values int, frozen bool) error {
		if unread -= int64(values); d.FileBytes > 0 && (values < 0 || unread < 0) {
			return errors.New("it is damaged: it describes more weights than it holds")
		}
		each := copies
		if frozen {
			each = min(copies, 2) // itself, and its copy while it is saved
		}
		if needed += uint64(each * values * float32Bytes); needed > most {
			return fmt.Errorf("%s: it needs over %.1f GB, and this process may have %.1f",
				smallerModel, float64(needed)/1e9, float64(most)/1e9)
		}
		return nil
	}
}
