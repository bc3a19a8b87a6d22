// Package cli is mathtree's command line, for a program that has registered models of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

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
	called, err := rootCommand().ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	if stop, ok := errors.AsType[signalError](err); ok {
		return stop.exitCode()
	}
	fmt.Fprintln(textWriter{os.Stderr}, "mathtree:", err)
	if _, ok := errors.AsType[workError](err); !ok {
		fmt.Fprintf(os.Stderr, "usage: %s\nSee \"%s --help\".\n", called.UseLine(), called.CommandPath())
		return 2
	}
	if errors.Is(err, trainer.ErrConfig) || errors.Is(err, dataset.ErrNoField) {
		return 2
	}
	return 1
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "mathtree",
		Short:         "Train and run neural solvers of math word problems",
		Example:       examples("train demo", solveExample),
		Version:       trainer.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(textWriter{os.Stdout})
	root.SetVersionTemplate("mathtree {{.Version}}\n")
	root.PersistentFlags().Bool("json", false, "print the result as JSON")

	task := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, c := range commands {
			c.GroupID = title
		}
		root.AddCommand(commands...)
	}
	task("Train a model and use it:", trainCommand(), solveCommand(), exportCommand(), ensembleCommand())
	task("Score models:", evalCommand(), scoreCommand(), compareCommand(), probeCommand())
	task("Run experiments:", reproduceCommand(), reportCommand(), runsCommand())
	task("Get data and recipes:", dataCommand(), configCommand())
	task("Check this machine:", benchCommand(), doctorCommand())
	return root
}
