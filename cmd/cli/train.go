package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/configs"
	"mathtree/dataset"
	"mathtree/internal/hub"
	"mathtree/trainer"
)

const fileOrShipped = ` is a TOML file, or the name of a shipped one; "mathtree config list" gives the names.`

func trainCommand() *cobra.Command {
	var overrides []string
	c := newCommand("train RECIPE", "Train a model, or resume its run",
		"train fast", "train my.toml --out runs/seed2 --set train.seed=2")
	c.Long = c.Short + ".\n\nRECIPE" + fileOrShipped
	out := c.Flags().String("out", "", "the run's `folder` (default: runs/ and the recipe's name)")
	c.setFlag(&overrides)
	return c.does(func(ctx context.Context, args []string) error {
		dir := cmp.Or(*out, filepath.Join("runs", nameOf(args[0])))
		config, err := loadRecipe(args[0], overrides, dir)
		if err != nil {
			return err
		}
		result, err := train(untilSignal(ctx), config, dir)
		if err != nil {
			return err
		}
		score := result.Data + " has no test part"
		if result.Total > 0 {
			score = result.Data + " test: " + describeScore(result.Score) + describeLeaks(result.Leaks, result.Total)
		}
		return c.print(result,
			fmt.Sprintf("%s\nepoch %d of %d is in %s", score, result.BestEpoch, result.Epochs, result.Checkpoint))
	})
}

func nameOf(recipe string) string { return strings.TrimSuffix(filepath.Base(recipe), ".toml") }

// loadRecipe reads a recipe for the run in dir, which is "" if it will not be kept.
func loadRecipe(path string, overrides []string, dir string) (*trainer.Config, error) {
	config, err := trainer.LoadConfig(path, overrides...)
	if err != nil {
		return nil, err
	}
	return config, config.CheckFor(dir)
}

// train downloads a published set and a pretrained model that are absent.
func train(ctx context.Context, config *trainer.Config, dir string) (trainer.Result, error) {
	defer stderr.removeBar()
	options := trainer.Options{Dir: dir, Log: stderr, Progress: stderr.showProgress}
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

func configCommand() *cobra.Command {
	return parentCommand("config", "List the shipped recipes and tables, or copy one to edit",
		configListCommand(), configCopyCommand())
}

func configListCommand() *cobra.Command {
	c := newCommand("list", "List the shipped recipes and tables", "config list")
	return c.does(func(context.Context, []string) error {
		return c.print(map[string][]string{"recipes": configs.Recipes.Names(), "tables": configs.Tables.Names()},
			"recipes, for train and bench:"+summaries(configs.Recipes)+"\ntables, for reproduce:"+summaries(configs.Tables))
	})
}

func summaries(kind configs.Kind) string {
	var lines strings.Builder
	for _, name := range kind.Names() {
		fmt.Fprintf(&lines, "\n  %-24s %s", name, kind.Summary(name))
	}
	return lines.String()
}

func configCopyCommand() *cobra.Command {
	var copied trainer.Destination
	c := newCommand("copy NAME [FILE]", "Copy a shipped recipe or table into a new file (default: NAME.toml)",
		"config copy gts my.toml")
	c.forceFlag(&copied.Force)
	return c.does(func(_ context.Context, args []string) error {
		copied.Path = argumentOr(args, 1, nameOf(args[0])+".toml")
		return c.printWritten(copied.Path, trainer.CopyConfig(args[0], copied))
	})
}
