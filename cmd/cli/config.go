package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/configs"
	"mathtree/internal/settings"
	"mathtree/trainer"
)

func configCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "config COMMAND",
		Short: "List the shipped configs, or copy one out to edit",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("name a command: list or copy") },
	}
	command.AddCommand(configListCommand(), configCopyCommand())
	return command
}

func configListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the shipped recipes and tables",
		Example: "  mathtree config list",
		Args:    cobra.NoArgs,
		RunE: action(func(command *cobra.Command, _ []string) error {
			recipes, tables := configs.Recipes.Names(), configs.Tables.Names()
			text := "recipes, for train and bench:\n  " + strings.Join(recipes, "\n  ")
			if len(tables) > 0 {
				text += "\ntables, for reproduce:\n  " + strings.Join(tables, "\n  ")
			}
			return printResult(command, map[string][]string{"recipes": recipes, "tables": tables}, text)
		}),
	}
}

func configCopyCommand() *cobra.Command {
	var copied trainer.Destination
	command := &cobra.Command{
		Use:     "copy NAME [FILE]",
		Short:   "Copy a shipped recipe or table into a new file (default: NAME.toml)",
		Example: "  mathtree config copy gts my.toml",
		Args:    cobra.RangeArgs(1, 2),
		RunE: action(func(command *cobra.Command, args []string) error {
			copied.Path = strings.TrimSuffix(filepath.Base(args[0]), ".toml") + ".toml"
			if len(args) > 1 {
				if copied.Path = args[1]; copied.Path == "" {
					return settings.Wrongf("FILE is empty")
				}
			}
			if err := trainer.CopyConfig(args[0], copied); err != nil {
				return err
			}
			return printResult(command, map[string]string{"file": copied.Path}, "wrote "+copied.Path)
		}),
	}
	addForceFlag(command, &copied.Force)
	return command
}
