package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/cgo"
	"mathtree/internal/textfile"
	"mathtree/trainer"
)

const solveExample = `solve runs/demo "Mia has 17 apples. She buys 8 more apples. How many apples does she have?"`

func solveCommand() *cobra.Command {
	var options trainer.SolverOptions
	c := newCommand("solve CHECKPOINT [TEXT]...", "Solve each text, or each line of standard input", solveExample)
	c.solverFlags(&options)
	c.Flags().IntVar(&options.Top, "top", 1, "give up to `N` expressions for each text, with their probabilities")
	c.Flags().BoolVar(&options.Explain, "explain", false, "draw the tree, and the words that each node attended to")
	return c.does(func(_ context.Context, args []string) error {
		solver, err := openSolver(args[0], options)
		if err != nil {
			return err
		}
		defer solver.Close()

		total, unsolved := 0, 0
		solve := func(texts []string) error {
			solutions, err := solver.Solve(texts...)
			for _, solution := range solutions {
				total++
				if solution.Answer == nil {
					unsolved++
				}
				if solution.Warning != "" {
					stderr.log.Warn().Int("text", total).Msg(solution.Warning)
				}
				result := struct {
					trainer.Solution
					Search string `json:"search"`
				}{solution, solver.Search()}
				err = errors.Join(err, c.print(result, drawSolution(solution, options.Top > 1)))
			}
			return err
		}
		if len(args) > 1 {
			err = solve(args[1:])
		} else {
			err = forEachBatch(c.InOrStdin(), solve)
		}
		if err == nil && unsolved > 0 {
			err = fmt.Errorf("%d of %d texts got no answer", unsolved, total)
		}
		return err
	})
}

func openSolver(path string, options trainer.SolverOptions) (*trainer.Solver, error) {
	solver, err := trainer.Open(path, options)
	if err == nil && options.Device == "auto" {
		stderr.log.Info().Str("device", solver.Device()).AnErr("no_gpu", cgo.WhyAutoTakesCPU()).Msg("device chosen")
	}
	return solver, err
}

const (
	maxLineBytes  = 1 << 20 // well above the longest text, which gets a message of its own
	maxBatchLines = 1024
)

// forEachBatch passes on the lines that are not blank, as many at a time as have arrived.
func forEachBatch(input io.Reader, use func([]string) error) error {
	lines, number := textfile.NewLines(input, maxLineBytes), 1
	var batch []string
	for ; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			batch = append(batch, line)
		}
		if !lines.Pending() || len(batch) == maxBatchLines {
			if err := use(batch); err != nil {
				return err
			}
			batch = nil
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d of standard input is longer than the limit of %d MiB; give one problem on each line",
			number, maxLineBytes>>20)
	case err != nil:
		return fmt.Errorf("cannot read standard input: %w", err)
	}
	return nil
}
