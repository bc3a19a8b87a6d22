package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"mathtree/internal/settings"
	"mathtree/trainer"
)

func ensembleCommand() *cobra.Command {
	var options trainer.EnsembleOptions
	var output trainer.Destination
	command := &cobra.Command{
		Use:   "ensemble CHECKPOINT... -o FILE",
		Short: "Join checkpoints into one that eval, solve and export take",
		Example: "  mathtree ensemble runs/seed1 runs/seed2 runs/seed3 -o seeds.pt\n" +
			"  mathtree ensemble runs/dns runs/retrieval-jaccard -o hybrid.pt",
		Args: cobra.MinimumNArgs(2),
	}
	command.Flags().StringVarP(&output.Path, "output", "o", "", "the `file` to write, ending in .pt")
	command.Flags().StringVar(&options.Rule, "rule", "sum", "sum, of the probabilities of each value, or likeliest, of the members' choices")
	threshold := command.Flags().Float64("threshold", 0, "the `similarity` above which a retrieval member answers (default: the best on validation)")
	command.Flags().StringVar(&options.Device, "device", "auto", "auto, cpu, cuda or cuda:N")
	addForceFlag(command, &output.Force)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		if output.Path == "" {
			return settings.Wrongf("name the file to write with -o")
		}
		if command.Flags().Changed("threshold") {
			options.Threshold = threshold
		}
		solver, err := trainer.Join(command.Context(), args, options)
		if err != nil {
			return err
		}
		defer solver.Close()
		if err := solver.SaveTo(output); err != nil {
			return err
		}
		result, text := map[string]any{"file": output.Path, "rule": options.Rule}, "wrote "+output.Path
		if chosen, exists := solver.Threshold(); exists {
			result["threshold"], text = chosen, fmt.Sprintf("%s, in which retrieval answers above a similarity of %.4g", text, chosen)
		}
		return printResult(command, result, text)
	})
	return command
}
