package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/trainer"
)

const benchFormat = `device       %s, %d threads of %s, libtorch %s
training     %.1f problems/s on %s (%d steps of %d%s)
efficiency   %s
operations   %.0f a step, as CUDA would run it
decoding     %.1f problems/s (beam %d, barely trained model)
saving       %s
epoch        %.2f s, estimated: %.2f s of steps, %.2f s of validation, and the wait for a save
peak memory  %.0f MB%s, before saving`

func benchCommand() *cobra.Command {
	var overrides []string
	c := newCommand("bench [RECIPE]", "Time training, decoding and saving", "bench gts --set encoder.hidden=256")
	duration := c.Flags().Duration("time", 0, "how long to time training steps (default 20s)")
	c.setFlag(&overrides)
	return c.does(func(ctx context.Context, args []string) error {
		config, err := loadRecipe(argumentOr(args, 0, ""), overrides, "")
		if err != nil {
			return err
		}
		b, err := trainer.Bench(untilSignal(ctx), config, *duration) // a signal must not leave its folder behind
		if err != nil {
			return err
		}
		return c.print(b, describeBenchmark(b))
	})
}

func describeBenchmark(b trainer.Benchmark) string {
	epoch := b.Epoch
	saving := fmt.Sprintf("%.2f s of pause, then %.2f s of writing in the background", epoch.PauseSeconds, epoch.WriteSeconds)
	if epoch.SaveFailure != "" {
		saving = "not timed: " + epoch.SaveFailure
	}
	device, deviceMemory := b.Device, ""
	if b.GPU != "" {
		device += " (" + b.GPU + ")"
		deviceMemory = fmt.Sprintf(" on the host and %.0f MB on the device", b.PeakDeviceMegabytes)
	}
	work, efficiency := "", "not measured: the model takes no steps"
	if b.GFLOPPerProblem > 0 {
		work = fmt.Sprintf(", %.3g GFLOP a problem", b.GFLOPPerProblem)
		efficiency = fmt.Sprintf("%.2f (%.0f useful GFLOP/s of %.0f in %s)", b.Efficiency, b.UsefulGFLOPS, b.MatmulGFLOPS, b.Precision)
	}
	return fmt.Sprintf(benchFormat, device, b.Threads, b.CPU, b.Libtorch,
		b.TrainPerSecond, b.Data, b.Steps, b.BatchSize, work, efficiency,
		b.OperationsPerStep, b.DecodePerSecond, b.Beam,
		saving, epoch.WallSeconds, epoch.TrainSeconds, epoch.ValidSeconds, b.PeakMegabytes, deviceMemory)
}

func doctorCommand() *cobra.Command {
	c := newCommand("doctor", "Say what was found on this machine, and how to mend what was not", "doctor")
	return c.does(func(context.Context, []string) error {
		findings, err := trainer.Diagnose()
		var lines []string
		for _, finding := range findings {
			lines = append(lines, fmt.Sprintf("%-9s %s", finding.Name, finding.Found))
			if finding.Mend != "" {
				lines = append(lines, fmt.Sprintf("%-9s → %s", "", finding.Mend))
			}
		}
		return errors.Join(err, c.print(map[string]any{"findings": findings}, strings.Join(lines, "\n")))
	})
}
