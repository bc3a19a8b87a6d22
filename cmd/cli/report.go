package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"mathtree/trainer/experiment"
)

func reportCommand() *cobra.Command {
	var force bool
	c := newCommand("report DIR", "Write the report of a table or a run, from what is finished",
		"report runs/tables/gts-table2", "report runs/gts")
	c.forceFlag(&force)
	return c.does(func(_ context.Context, args []string) error {
		work, dir := experiment.Locate(args[0])
		if err := os.Chdir(work); err != nil {
			return err
		}
		plan, err := experiment.Open(dir)
		if err == nil {
			plan.Force = force
			_, err = c.printReport(plan)
		}
		return err
	})
}

func (c command) printReport(plan *experiment.Plan) (missing int, _ error) {
	output, missing, err := plan.Report()
	return missing, c.printOutput(output, err)
}

func runsCommand() *cobra.Command {
	c := newCommand("runs [DIR]", "List runs, with their state, their scores and the keys in which they differ",
		"runs", "runs runs/store")
	return c.does(func(_ context.Context, args []string) error {
		return c.printOutput(experiment.Runs(argumentOr(args, 0, "runs")))
	})
}
