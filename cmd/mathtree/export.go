package main

import (
	"github.com/spf13/cobra"

	"mathtree/trainer"
)

func exportCommand() *cobra.Command {
	options := trainer.SolverOptions{Device: "cpu"}
	var output string
	command := &cobra.Command{
		Use:     "export CHECKPOINT -o FILE",
		Short:   "Write a model for inference, as TorchScript or safetensors",
		Example: "  mathtree export runs/gts -o gts.pt\n  mathtree export runs/gts -o gts.safetensors",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `file` to write: .pt or .safetensors")
	command.Flags().IntVar(&options.Beam, "beam", 0, "the file's default beam width (default: the checkpoint's)")
	addPreferRoundFlag(command, &options)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		if output == "" {
			return usageError("name the file to write with -o")
		}
		if sameFile(output, args[0]) {
			return usageError("-o would overwrite %s; name another file", output)
		}
		solver, err := trainer.Open(args[0], options)
		if err != nil {
			return err
		}
		defer solver.Close()
		if err := solver.Export(output); err != nil {
			return err
		}
		return printResult(command, map[string]string{"file": output}, "wrote "+output)
	})
	return command
}
