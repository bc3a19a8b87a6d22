package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mathtree/trainer"
)

func exportCommand() *cobra.Command {
	options := trainer.SolverOptions{Device: "cpu"}
	var output trainer.Destination
	c := newCommand("export CHECKPOINT -o PATH", "Write a model as a folder for Python, as TorchScript or as safetensors",
		"export runs/gts -o gts/", "export runs/gts -o gts.pt", "export runs/gts -o gts.safetensors")
	c.outputFlags(&output, "the `path` to write: a folder, with its /, or a .pt or .safetensors file")
	c.searchFlags(&options)
	return c.does(func(_ context.Context, args []string) error {
		solver, err := trainer.Open(args[0], options)
		if err != nil {
			return err
		}
		defer solver.Close()
		return c.printWritten(output.Path, solver.ExportTo(output))
	})
}

func ensembleCommand() *cobra.Command {
	var options trainer.EnsembleOptions
	var output trainer.Destination
	c := newCommand("ensemble CHECKPOINT CHECKPOINT... -o FILE", "Join checkpoints into one that eval, solve and export take",
		"ensemble runs/seed1 runs/seed2 runs/seed3 -o seeds.pt",
		"ensemble runs/dns runs/retrieval-jaccard --rule likeliest -o hybrid.pt")
	c.outputFlags(&output, "the `file` to write, ending in .pt")
	c.Flags().StringVar(&options.Rule, "rule", "sum",
		"sum, of the probabilities of each value, or likeliest, of the members' choices")
	threshold := c.Flags().Float64("threshold", 0,
		"the `similarity` above which a retrieval member answers (default: the best on validation)")
	c.deviceFlag(&options.Device)
	return c.does(func(ctx context.Context, args []string) error {
		if c.Flags().Changed("threshold") {
			options.Threshold = threshold
		}
		solver, err := trainer.Join(ctx, args, options)
		if err != nil {
			return err
		}
		defer solver.Close()
		if err := solver.SaveTo(output); err != nil {
			return err
		}
		result, text := map[string]any{"file": output.Path, "rule": options.Rule}, "wrote "+output.Path
		if chosen, exists := solver.Threshold(); exists {
			result["threshold"] = chosen
			text += fmt.Sprintf(", in which retrieval answers above a similarity of %.4g", chosen)
		}
		return c.print(result, text)
	})
}
