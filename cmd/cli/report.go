package cli

import (
	"os"

	"github.com/spf13/cobra"

	"mathtree/trainer/experiment"
)

func reportCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "report DIR",
		Short:   "Write a table, or a single run, as Markdown, LaTeX, CSV, figures and a web page, from the runs that are finished",
		Example: "  mathtree report runs/tables/gts-table2\n  mathtree report runs/gts",
		Args:    cobra.ExactArgs(1),
		RunE: action(func(command *cobra.Command, args []string) error {
			work, dir := experiment.Locate(args[0])
			if err := os.Chdir(work); err != nil {
				return err
			}
			plan, err := experiment.Open(dir)
			if err == nil {
				plan.Force = force
				_, err = printReport(command, plan)
			}
			return err
		}),
	}
	addForceFlag(command, &force)
	return command
}

func printReport(command *cobra.Command, plan *experiment.Plan) (missing int, _ error) {
	output, missing, err := plan.Report()
	if err != nil {
		return 0, err
	}
	return missing, printResult(command, output.Data, output.Text)
}
