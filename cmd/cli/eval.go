package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mathtree/trainer"
	"mathtree/trainer/experiment"
)

// A modelTest scores a checkpoint, and returns the outcomes for --predictions.
type modelTest func(context.Context, *trainer.Solver, testProblems) ([]trainer.Outcome, error)

// tests makes a command of a test, with flags that choose its problems and the search.
func (c command) tests(test modelTest) *cobra.Command {
	var f problemFlags
	var options trainer.SolverOptions
	var predictions trainer.Destination
	c.dataFlags(&f)
	c.Flags().StringVar(&f.part, "split", "test", "the `part` of the checkpoint's own data: train, valid or test")
	c.MarkFlagsMutuallyExclusive("data", "split")
	c.solverFlags(&options)
	c.predictionsFlags(&predictions)
	return c.does(func(ctx context.Context, args []string) error {
		write, err := predictions.ForPredictions(args[0], f.data)
		if err := cmp.Or(err, f.check()); err != nil {
			return err
		}
		options.Encoding = f.reading.Encoding
		solver, err := openSolver(args[0], options)
		if err != nil {
			return err
		}
		defer solver.Close()
		problems, err := f.of(ctx, solver)
		if err != nil {
			return err
		}
		outcomes, err := test(ctx, solver, problems)
		if err != nil && outcomes == nil {
			return err
		}
		return errors.Join(err, write(outcomes))
	})
}

func evalCommand() *cobra.Command {
	c := newCommand("eval CHECKPOINT", "Score a checkpoint on a part of its data, or on a named set or a file",
		"eval runs/gts --split valid --beam 1", "eval runs/fast-english --by type --by grade")
	by := c.byFlag()
	return c.tests(func(ctx context.Context, solver *trainer.Solver, t testProblems) ([]trainer.Outcome, error) {
		evaluation, err := solver.Evaluate(ctx, t.problems)
		if err != nil {
			return nil, err
		}
		result := evalResult{Evaluation: evaluation, Source: t.source, LeftOut: t.leftOut, Search: solver.Search()}
		return result.Outcomes, c.printEvaluation(result, t, *by)
	})
}

func probeCommand() *cobra.Command {
	c := newCommand("probe CHECKPOINT", "Score a checkpoint on perturbed problems",
		"probe runs/gts --data svamp --predictions probes.jsonl")
	seed := c.Flags().Int("seed", 1, "the seed of what the probes draw")
	return c.tests(func(ctx context.Context, solver *trainer.Solver, t testProblems) ([]trainer.Outcome, error) {
		output, outcomes, err := experiment.Probe(ctx, solver, t.problems, t.leftOut, *seed)
		if err != nil {
			return nil, err
		}
		return outcomes, c.print(output.Data, output.Text)
	})
}
