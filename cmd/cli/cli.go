// Package cli is mathtree's command line, for a program that has registered models of its own.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer"
)

// Main runs the command in [os.Args], and exits with its code.
func Main() {
	runtime.LockOSThread() // libtorch starts a pool of workers for each thread that it meets
	exitCode := 1
	if err := cgo.Try(func() { exitCode = run() }); err != nil {
		fmt.Fprintln(textWriter{os.Stderr}, "mathtree: a bug in the program:", err)
	}
	os.Exit(exitCode)
}

func run() (exitCode int) {
	root := &cobra.Command{
		Use:           "mathtree",
		Short:         "Train and run neural solvers of math word problems",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(textWriter{os.Stdout})
	root.PersistentFlags().Bool("json", false, "print the result as JSON")
	root.AddCommand(trainCommand(), evalCommand(), solveCommand(), ensembleCommand(), exportCommand(), benchCommand(), doctorCommand())
	root.AddCommand(dataCommand())
	root.AddCommand(reproduceCommand(), reportCommand(), scoreCommand(), compareCommand(), probeCommand(), runsCommand())

	root.AddCommand(configCommand())
	addCompletion(root)
	addHelp(root)
	command, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	if stop, ok := errors.AsType[signalError](err); ok {
		return stop.exitCode()
	}
	fmt.Fprintln(textWriter{os.Stderr}, "mathtree:", err)
	if _, ok := errors.AsType[actionError](err); !ok {
		fmt.Fprintf(os.Stderr, "usage: %s\nSee \"%s --help\".\n", command.UseLine(), command.CommandPath())
		return 2
	}
	if errors.Is(err, trainer.ErrConfig) || errors.Is(err, dataset.ErrNoField) {
		return 2
	}
	return 1
}

// An actionError comes from a command's work, as opposed to cobra's complaints about the call.
type actionError struct{ error }

func (e actionError) Unwrap() error { return e.error }

func action(work func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := refuseEmptyValues(command, args); err != nil {
			return err
		}
		if err := work(command, args); err != nil {
			return actionError{err}
		}
		return nil
	}
}

// refuseEmptyValues catches a shell variable that was never set, which would otherwise pick a default in silence.
func refuseEmptyValues(command *cobra.Command, args []string) (err error) {
	if len(args) > 0 && args[0] == "" {
		return errors.New("the first argument is empty")
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" && flag.NoOptDefVal == "" {
			err = fmt.Errorf("--%s is empty", flag.Name)
		}
	})
	return err
}

// printResult writes value as one line of JSON under --json, and text otherwise.
func printResult(command *cobra.Command, value any, text string) error {
	if asJSON, _ := command.Flags().GetBool("json"); asJSON {
		return writeJSON(command.OutOrStdout(), value)
	}
	_, err := fmt.Fprintln(command.OutOrStdout(), text)
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func addSetFlag(command *cobra.Command, overrides *[]string) {
	command.Flags().StringArrayVar(overrides, "set", nil, "override one config `key=value`; may be repeated")
}

func addPreferRoundFlag(command *cobra.Command, options *trainer.SolverOptions) {
	command.Flags().Float64Var(&options.PreferRound, "prefer-round", 0,
		"favour round answers by this `factor`; 1 is off (default: the checkpoint's)")
}

func addSolverFlags(command *cobra.Command, options *trainer.SolverOptions) {
	command.Flags().StringVar(&options.Device, "device", "auto", "auto, cpu, cuda or cuda:N")
	command.Flags().IntVar(&options.Beam, "beam", 0, "beam width (default: the checkpoint's)")
	addPreferRoundFlag(command, options)
	addPlainFlag(command, options)
	command.MarkFlagsMutuallyExclusive("plain", "prefer-round")
}

func addPlainFlag(command *cobra.Command, options *trainer.SolverOptions) {
	command.Flags().BoolFunc("plain", "search with no preference for round answers and no ranker", func(value string) error {
		plain, err := strconv.ParseBool(value)
		if plain {
			options.PreferRound = 1
		}
		return err
	})
}

func openSolver(path string, options trainer.SolverOptions) (*trainer.Solver, error) {
	solver, err := trainer.Open(path, options)
	if err == nil && options.Device == "auto" {
		newConsole().log.Info().Str("device", solver.Device()).AnErr("no_gpu", cgo.WhyAutoTakesCPU()).Msg("device chosen")
	}
	return solver, err
}

func describeScore(score trainer.Score) string {
	text := fmt.Sprintf("accuracy %.1f%% (%d of %d)", 100*score.Accuracy, score.Correct, score.Total)
	if score.CopiesUnchecked {
		text += ", not checked for copies of training problems"
	}
	if score.ExactMatch != nil {
		text += fmt.Sprintf(", exact match %.1f%%", 100**score.ExactMatch)
	}
	if score.InvalidTemplates > 0 {
		text += fmt.Sprintf(", invalid templates %.1f%%", 100*score.InvalidTemplates)
	}
	if numbers := score.Significance; numbers.Numbers > 0 {
		text += fmt.Sprintf("\nsignificant numbers: accuracy %.1f%% on %d, against %.1f%% for keeping them all",
			100*numbers.Accuracy, numbers.Numbers, 100*numbers.AlwaysSignificant)
	}
	return text
}

// describeLeaks is a line to follow a score's, or nothing if the leaks cannot be told.
func describeLeaks(leaks *trainer.Leaks, total int) string {
	switch {
	case leaks == nil:
		return ""
	case leaks.UnleakedAccuracy == nil:
		return fmt.Sprintf("\nleak-free: none, as all have the same wording as a training problem (copies: %d)", leaks.LeakedWhole)
	case leaks.Leaked == 0:
		return fmt.Sprintf("\nleak-free: %.1f%% too, as none has the same wording as a training problem", 100**leaks.UnleakedAccuracy)
	}
	return fmt.Sprintf("\nleak-free: %.1f%% on %d, without %d with the same wording as a training problem (copies: %d)",
		100**leaks.UnleakedAccuracy, total-leaks.Leaked, leaks.Leaked, leaks.LeakedWhole)
}
