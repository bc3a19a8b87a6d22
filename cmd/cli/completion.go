package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mathtree/configs"
	"mathtree/dataset"
)

// completions are by the word for an argument in a command's usage, or for a value in a flag's help.
// So a new command needs nothing here.
var completions = map[string]cobra.CompletionFunc{
	"RECIPE":     namesOrFiles(configs.Recipes.Names(), "toml"),
	"TABLE":      namesOrFiles(configs.Tables.Names(), "toml"),
	"NAME":       words(slices.Concat(configs.Recipes.Names(), configs.Tables.Names())...),
	"SET":        words(dataset.Published()...),
	"DATA":       namesOrFiles(append(dataset.Published(), "synthetic")),
	"CHECKPOINT": filesEnding("pt"),
	"FILE":       filesEnding(),
	"DIR":        anyFolder,
	"file":       filesEnding(),
	"path":       filesEnding(),
	"folder":     anyFolder,
	"device":     words("auto", "cpu", "cuda"),
	"part":       words("train", "valid", "test"),
}

var anyFolder = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

func completionOf(word string) cobra.CompletionFunc {
	if complete, known := completions[strings.Trim(word, "[].")]; known {
		return complete
	}
	return cobra.NoFileCompletions
}

func (c command) addCompletion() {
	c.ValidArgsFunction = func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completionOf(c.argument(len(args)))(c.Command, args, typed)
	}
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		word, _ := pflag.UnquoteUsage(flag)
		_ = c.RegisterFlagCompletionFunc(flag.Name, completionOf(word)) // fails only if the flag has its own
	})
}

func words(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func filesEnding(extensions ...string) cobra.CompletionFunc {
	if len(extensions) == 0 {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// namesOrFiles lists this folder's files itself while a name matches, as a shell offers either words or files.
func namesOrFiles(names []string, extensions ...string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		other := func(name string) bool { return !strings.HasPrefix(name, typed) }
		if !slices.ContainsFunc(names, func(name string) bool { return !other(name) }) {
			return filesEnding(extensions...)(command, args, typed)
		}
		choices := slices.Clone(names)
		files, _ := filepath.Glob("*.*")
		for _, file := range files {
			if len(extensions) == 0 || slices.Contains(extensions, filepath.Ext(file)[1:]) {
				choices = append(choices, file)
			}
		}
		return slices.DeleteFunc(choices, other), cobra.ShellCompDirectiveNoFileComp
	}
}
