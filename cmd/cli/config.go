package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/configs"
	"mathtree/trainer"
)

func configCommand() *cobra.Command {
	return parentCommand("config", "List the shipped recipes and tables, or copy one to edit",
		configListCommand(), configCopyCommand())
}

func configListCommand() *cobra.Command {
	c := newCommand("list", "List the shipped recipes and tables", "config list")
	return c.does(func(context.Context, []string) error {
		recipes, tables := configs.Recipes.Names(), configs.Tables.Names()
		return c.print(map[string][]string{"recipes": recipes, "tables": tables},
			"recipes, for train and bench:\n  "+strings.Join(recipes, "\n  ")+
				"\ntables, for reproduce:\n  "+strings.Join(tables, "\n  "))
	})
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
