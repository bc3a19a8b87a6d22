package cli

import (
	"context"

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
