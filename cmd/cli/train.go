package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/internal/hub"
	"mathtree/trainer"
)

func trainCommand() *cobra.Command {
	var out string
	var overrides []string
	command := &cobra.Command{
		Use:     "train CONFIG",
		Short:   "Train a model, or resume its run",
		Example: "  mathtree train gts --out runs/seed2 --set train.seed=2",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().StringVar(&out, "out", "", "the run `folder` (default: runs/ and the config's name)")
	addSetFlag(command, &overrides)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		config, err := trainer.LoadConfig(args[0], overrides...)
		if err != nil {
			return err
		}
		if out == "" {
			out = filepath.Join("runs", strings.TrimSuffix(filepath.Base(args[0]), ".toml"))
		}
		if err := config.CheckFor(out); err != nil {
			return err
		}
		result, err := train(untilSignal(command.Context()), config, out)
		if err != nil {
			return err
		}
		score := result.Data + " has no test part"
		if result.Total > 0 {
			score = result.Data + " test: " + describeScore(result.Score) + describeLeaks(result.Leaks, result.Total)
		}
		return printResult(command, result,
			fmt.Sprintf("%s\nepoch %d of %d is in %s", score, result.BestEpoch, result.Epochs, result.Checkpoint))
	})
	return command
}

// train downloads a published set and a pretrained model that are absent.
func train(ctx context.Context, config *trainer.Config, dir string) (trainer.Result, error) {
	console := newConsole()
	defer console.removeBar()
	options := trainer.Options{Dir: dir, Log: console, Progress: console.showProgress}
	result, err := trainer.Train(ctx, config, options)
	sets, pretrainedModel := config.Downloads()
	if errors.Is(err, dataset.ErrAbsent) {
		for _, name := range sets {
			if err := fetch(ctx, name); err != nil {
				return result, err
			}
		}
		result, err = trainer.Train(ctx, config, options)
	}
	if errors.Is(err, hub.ErrAbsent) {
		if _, err := downloadModel(ctx, pretrainedModel); err != nil {
			return result, err
		}
		result, err = trainer.Train(ctx, config, options)
	}
	return result, err
}
