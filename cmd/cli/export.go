package cli

import (
	"github.com/spf13/cobra"

	"mathtree/internal/settings"
	"mathtree/trainer"
)

func exportCommand() *cobra.Command {
	options := trainer.SolverOptions{Device: "cpu"}
	var output trainer.Destination
	command := &cobra.Command{
		Use:     "export CHECKPOINT -o PATH",
		Short:   "Write a model for inference: a folder for Python, TorchScript or safetensors",
		Example: "  mathtree export runs/gts -o gts/\n  mathtree export runs/gts -o gts.pt\n  mathtree export runs/gts -o gts.safetensors",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().StringVarP(&output.Path, "output", "o", "", "the `path` to write: a folder, with its /, or a .pt or .safetensors file")
	command.Flags().IntVar(&options.Beam, "beam", 0, "the file's default beam width (default: the checkpoint's)")
	addPreferRoundFlag(command, &options)
	addForceFlag(command, &output.Force)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		if output.Path == "" {
			return settings.Wrongf("name the folder or file to write with -o")
		}
		solver, err := trainer.Open(args[0], options)
		if err != nil {
			return err
		}
		defer solver.Close()
		if err := solver.ExportTo(output); err != nil {
			return err
		}
		return printResult(command, map[string]string{"file": output.Path}, "wrote "+output.Path)
	})
	return command
}

func addForceFlag(command *cobra.Command, force *bool) {
	command.Flags().BoolVar(force, "force", false, "replace a file that this command did not write, unless it is an input or a run's")
}
