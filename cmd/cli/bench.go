package cli

import (
	"fmt"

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
	var options trainer.BenchOptions
	var overrides []string
	command := &cobra.Command{
		Use:     "bench [CONFIG]",
		Short:   "Time training, decoding and saving",
		Example: "  mathtree bench gts --set encoder.hidden=256",
		Args:    cobra.MaximumNArgs(1),
	}
	command.Flags().DurationVar(&options.Duration, "time", 0, "how long to time training steps (default 20s)")
	addSetFlag(command, &overrides)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		path := ""
		if len(args) > 0 {
			path = args[0]
		}
		config, err := trainer.LoadConfig(path, overrides...)
		if err == nil {
			err = config.CheckFor("")
		}
		if err != nil {
			return err
		}
		b, err := trainer.Bench(untilSignal(command.Context()), config, options) // a signal must not leave its folder behind
		if err != nil {
			return err
		}
		return printResult(command, b, describeBenchmark(b))
	})
	return command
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
