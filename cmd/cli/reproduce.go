package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/internal/hub"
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
	command := &cobra.Command{
		Use:   "reproduce TABLE",
		Short: "Train the runs that a table lacks, and print it beside the published figures",
		Example: "  mathtree reproduce gts-table2 --small\n" +
			"  mathtree reproduce allarith --jobs 8 --devices cuda:0,cuda:1",
		Args: cobra.ExactArgs(1),
	}
	flags := command.Flags()
	flags.StringVar(&f.Dir, "out", "", "the `folder` of the plan and the report (default: runs/tables/NAME)")
	flags.StringVar(&f.Store, "store", "", "the `folder` of the runs (default: runs/store, or runs under --out)")
	addSetFlag(command, &f.Overrides)
	flags.BoolVar(&f.Small, "small", false, "take the table's small budget")
	flags.BoolVar(&f.list, "list", false, "only show the runs, their state and the time left")
	flags.IntVar(&f.workers.Jobs, "jobs", 0, "how many runs to train at once (default: one a device)")
	flags.StringSliceVar(&f.workers.Devices, "devices", nil, "the `devices` to deal to the jobs, such as cuda:0,cuda:1")
	flags.BoolVar(&f.slurm, "slurm", false, "submit the runs to Slurm as a job array")
	flags.IntVar(&f.index, "index", 0, "train only the run that --list gives this number")
	flags.StringArrayVar(&f.redo, "redo", nil, "set aside the runs of this `row`, and train it again; may be repeated")
	flags.StringArrayVar(&f.trust, "trust", nil, "accept this `row`'s runs from another build of your own model; may be repeated")
	addForceFlag(command, &f.force)
	command.MarkFlagsMutuallyExclusive("list", "slurm", "index")
	command.MarkFlagsMutuallyExclusive("jobs", "slurm", "index")
	command.MarkFlagsMutuallyExclusive("devices", "slurm")
	command.MarkFlagsMutuallyExclusive("list", "index", "redo")
	command.MarkFlagsMutuallyExclusive("list", "trust")
	command.RunE = action(func(command *cobra.Command, args []string) error { return reproduce(command, args[0], f) })
	return command
}

func reproduce(command *cobra.Command, table string, f reproduceFlags) error {
	given := command.Flags().Changed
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
	ctx := untilSignal(command.Context()) // until here there was nothing to save, and a signal ended the program
	f.workers.Log, plan.Force = newConsole(), f.force

	for _, name := range plan.TestSets() {
		if !f.list && !given("index") && !dataset.IsPresent(name) {
			if err := fetch(ctx, name); err != nil {
				return err
			}
		}
	}

	var output experiment.Output
	switch {
	case f.list:
		output, err = plan.List(ctx, f.workers)
	case f.slurm:
		plan.FetchModel = func(name string) (hub.Model, error) { return downloadModel(ctx, name) }
		output, err = plan.Submit(ctx, f.workers.Program, func(name string) error { return fetch(ctx, name) })
	case given("index"):
		output, err = plan.RunOne(ctx, f.workers, f.index)
	default:
		return runTable(ctx, command, plan, f.workers)
	}
	if err != nil {
		return err
	}
	return printResult(command, output.Data, output.Text)
}

func runTable(ctx context.Context, command *cobra.Command, plan *experiment.Plan, workers experiment.Workers) error {
	if err := plan.Run(ctx, workers); err != nil {
		return err
	}
	missing, err := printReport(command, plan)
	if err == nil && missing > 0 {
		err = fmt.Errorf("the table lacks %d of its runs; its notes say why; repeat the command to try again", missing)
	}
	return err
}

// fetch shows a set's credit and terms if it had to download any of it.
func fetch(ctx context.Context, name string) error {
	receipt, err := download(ctx, name)
	if slices.ContainsFunc(receipt.Files, func(file dataset.FileReceipt) bool { return file.Downloaded }) {
		fmt.Fprintln(os.Stderr, receipt)
	}
	return err
}
