package experiment

import (
	"cmp"
	"errors"
	"io"

	"github.com/rs/zerolog"

	"mathtree/cgo"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
)

// Workers say how runs share this machine. Each is a process of its own, since a process has one random state.
type Workers struct {
	Program string    // the mathtree executable
	Jobs    int       // how many runs at once; 0 means one a device
	Devices []string  // dealt to the jobs in turn; none means each run's train.device
	Log     io.Writer // gets JSON lines on how the runs get on
}

// A slot is one job's share of the machine.
type slot struct {
	device  string // empty leaves it to the run
	threads int
}

// slots depends on how many runs the table has, not on how many are left: a run resumes bit for bit only with the
// threads that it had.
func (w Workers) slots(runs int) ([]slot, error) {
	for _, device := range w.Devices {
		if err := settings.Override(new(config.Train), []string{"device=" + device}); err != nil {
			return nil, settings.Wrongf("%w", errors.Unwrap(err))
		}
	}
	if w.Jobs > 0 && w.Jobs < len(w.Devices) {
		return nil, settings.Wrongf("%d devices need at least as many jobs, not %d", len(w.Devices), w.Jobs)
	}
	cpu, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	if err != nil {
		return nil, err
	}
	slots := make([]slot, min(cmp.Or(w.Jobs, len(w.Devices), 1), max(runs, 1)))
	for i := range slots {
		if slots[i].threads = max(1, cpu.Threads()/len(slots)); len(w.Devices) > 0 {
			slots[i].device = w.Devices[i%len(w.Devices)]
		}
	}
	return slots, nil
}

// place is a run's config as it trains in the slot.
func (s slot) place(r run) config.Config {
	c := r.Config.Config
	c.Train.Device, c.Train.Threads = cmp.Or(s.device, c.Train.Device), cmp.Or(c.Train.Threads, s.threads)
	return c
}

func (w Workers) logger() zerolog.Logger {
	return zerolog.New(zerolog.SyncWriter(w.Log)).With().Timestamp().Logger()
}
