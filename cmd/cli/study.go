package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"mathtree/trainer/experiment"
)

func compareCommand() *cobra.Command {
	var f problemFlags
	var options experiment.CompareOptions
	command := &cobra.Command{
		Use:     "compare FILE FILE",
		Short:   "Test two runs, checkpoints or files of predictions against each other",
		Example: "  mathtree compare runs/gts runs/seq2tree\n  mathtree compare runs/gts llm.jsonl --data svamp",
		Args:    cobra.ExactArgs(2),
	}
	f.add(command, &options.Solver.Encoding)
	command.Flags().StringVar(&options.Solver.Device, "device", "auto", "auto, cpu, cuda or cuda:N")
	addPlainFlag(command, &options.Solver)
	addDecimalMarkFlag(command, &options.DecimalMark)
	addPairingFlags(command, &options.File)
	command.Flags().IntVar(&options.Cases, "cases", 5, "show `N` problems that only the one solves, and N that only the other does")
	command.RunE = action(func(command *cobra.Command, args []string) (err error) {
		if err = f.check(); err == nil && f.data != "" {
			options.Data, options.File.Encoding = f.data, options.Solver.Encoding
			options.Problems, _, err = f.read(command.Context(), readerOf(options.Solver.Encoding, options.DecimalMark))
		}
		if err != nil {
			return err
		}
		output, err := experiment.Compare(command.Context(), args[0], args[1], options)
		if err != nil {
			return err
		}
		return printResult(command, output.Data, output.Text)
	})
	return command
}

func probeCommand() *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:     "probe CHECKPOINT",
		Short:   "Score a checkpoint on perturbed problems",
		Example: "  mathtree probe runs/gts --data svamp --predictions probes.jsonl",
		Args:    cobra.ExactArgs(1),
	}
	f.addWithSplit(command, &f.Encoding)
	addPredictionsFlag(command, &f.predictions)
	addSolverFlags(command, &f.SolverOptions)
	seed := command.Flags().Int("seed", 1, "the seed of what the probes draw")
	command.RunE = action(func(command *cobra.Command, args []string) error {
		write, err := f.predictions.ForPredictions(args[0], f.data)
		if err := cmp.Or(err, f.check()); err != nil {
			return err
		}
		solver, err := openSolver(args[0], f.SolverOptions)
		if err != nil {
			return err
		}
		defer solver.Close()
		chosen, err := f.of(command.Context(), solver)
		if err != nil {
			return err
		}
		output, outcomes, err := experiment.Probe(command.Context(), solver, chosen.problems, chosen.leftOut, *seed)
		if err != nil {
			return err
		}
		return errors.Join(printResult(command, output.Data, output.Text), write(outcomes))
	})
	return command
}

func runsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "runs [DIR]",
		Short:   "List the runs in a folder, with their state, their scores and the keys in which they differ",
		Example: "  mathtree runs\n  mathtree runs runs/store",
		Args:    cobra.MaximumNArgs(1),
		RunE: action(func(command *cobra.Command, args []string) error {
			output, err := experiment.Runs(append(args, "runs")[0])
			if err != nil {
				return err
			}
			return printResult(command, output.Data, output.Text)
		}),
	}
}
