package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/experiment"
)

type reproduceFlags struct {
	experiment.Options
	workers            experiment.Workers
	list, slurm, force bool
	index              int
	redo, trust        []string
}

func reproduceCommand() *cobra.Command {
	var f reproduceFlags
	c := newCommand("reproduce TABLE", "Train the runs that a table lacks, and print it beside the published figures",
		"reproduce gts-table2 --small", "reproduce allarith --jobs 8 --devices cuda:0,cuda:1")
	c.Long = c.Short + ".\n\nTABLE" + fileOrShipped
	flags := c.Flags()
	flags.StringVar(&f.Dir, "out", "", "the `folder` of the plan and the report (default: runs/tables/NAME)")
	flags.StringVar(&f.Store, "store", "", "the `folder` of the runs (default: runs/store, or runs under --out)")
	c.setFlag(&f.Overrides)
	flags.BoolVar(&f.Small, "small", false, "take the table's small budget")
	flags.BoolVar(&f.list, "list", false, "only show the runs, their state and the time left")
	flags.IntVar(&f.workers.Jobs, "jobs", 0, "how many runs to train at once (default: one a device)")
	flags.StringSliceVar(&f.workers.Devices, "devices", nil, "the `devices` to deal to the jobs, such as cuda:0,cuda:1")
	flags.BoolVar(&f.slurm, "slurm", false, "submit the runs to Slurm as a job array")
	flags.IntVar(&f.index, "index", 0, "train only the run that --list gives this number")
	flags.StringArrayVar(&f.redo, "redo", nil, "set aside the runs of this `row`, and train it again; may be repeated")
	flags.StringArrayVar(&f.trust, "trust", nil, "accept this `row`'s runs from another build of your own model; may be repeated")
	c.forceFlag(&f.force)
	c.MarkFlagsMutuallyExclusive("list", "slurm", "index")
	c.MarkFlagsMutuallyExclusive("jobs", "slurm", "index")
	c.MarkFlagsMutuallyExclusive("devices", "slurm")
	c.MarkFlagsMutuallyExclusive("list", "index", "redo")
	c.MarkFlagsMutuallyExclusive("list", "trust")
	return c.does(func(ctx context.Context, args []string) error { return reproduce(ctx, c, args[0], f) })
}

func reproduce(ctx context.Context, c command, table string, f reproduceFlags) error {
	given := c.Flags().Changed
	if given("jobs") && f.workers.Jobs < 1 {
		return settings.Wrongf("--jobs must be at least 1, not %d", f.workers.Jobs)
	}
	if given("devices") && (len(f.workers.Devices) == 0 || slices.Contains(f.workers.Devices, "")) {
		return settings.Wrongf("--devices has an empty name")
	}
	work, table := experiment.Locate(table)
	if err := os.Chdir(work); err != nil {
		return err
	}
	plan, err := experiment.Load(table, f.Options)
	if err != nil {
		return err
	}
	if err = plan.Check(); err == nil && !f.list {
		err = plan.Admit(f.redo, f.trust)
	}
	if err != nil {
		return err
	}
	if f.workers.Program, err = os.Executable(); err != nil {
		return err
	}
	ctx = untilSignal(ctx) // until here there was nothing to save, and a signal ended the program
	f.workers.Log, plan.Force = stderr, f.force

	for _, name := range plan.TestSets() {
		if !f.list && !given("index") && !dataset.IsPresent(name) {
			if err := fetch(ctx, name); err != nil {
				return err
			}
		}
	}

	switch {
	case f.list:
		return c.printOutput(plan.List(ctx, f.workers))
	case f.slurm:
		return c.printOutput(plan.Submit(ctx, f.workers.Program, fetch, downloadModel))
	case given("index"):
		return c.printOutput(plan.RunOne(ctx, f.workers, f.index))
	}
	if err := plan.Run(ctx, f.workers); err != nil {
		return err
	}
	missing, err := c.printReport(plan)
	if err == nil && missing > 0 {
		err = fmt.Errorf("the table lacks %d of its runs; its notes say why; repeat the command to try again", missing)
	}
	return err
}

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
