package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/dataset/audit"
)

func dataCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "data COMMAND",
		Short: "Download, audit and print data sets, and download pretrained models",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("name a command: get, check or show") },
	}
	command.AddCommand(dataGetCommand(), dataCheckCommand(), dataShowCommand())
	return command
}

func dataGetCommand() *cobra.Command {
	names := strings.Join(dataset.Published(), ", ")
	var model string
	command := &cobra.Command{
		Use:   "get {NAME | --model NAME}",
		Short: "Download and verify a pretrained model, or a published set: " + names,
		Example: "  mathtree data get math23k\n" +
			"  mathtree data get --model FacebookAI/roberta-base",
		ValidArgs: dataset.Published(),
		Args: func(_ *cobra.Command, args []string) error {
			oneSet := len(args) == 1 && slices.Contains(dataset.Published(), args[0])
			if model == "" && !oneSet || model != "" && len(args) > 0 {
				return fmt.Errorf("name one set to download: %s; or else a pretrained model, after --model", names)
			}
			return nil
		},
	}
	command.Flags().StringVar(&model, "model", "", "the Hugging Face `name` of a pretrained model, in place of a set")
	command.RunE = action(func(command *cobra.Command, args []string) error {
		ctx := untilSignal(command.Context())
		if model != "" {
			found, err := downloadModel(ctx, model)
			if err != nil {
				return err
			}
			return printResult(command, map[string]string{"name": model, "folder": found.Folder, "revision": found.Revision},
				fmt.Sprintf("%s is in %s", model, found.Folder))
		}
		receipt, err := download(ctx, args[0])
		if err != nil {
			return err
		}
		return printResult(command, receipt, receipt.String())
	})
	return command
}

func dataCheckCommand() *cobra.Command {
	config := dataset.Config{Split: "standard"}
	command := &cobra.Command{
		Use:   "check FILE-OR-NAME [FILE]...",
		Short: "Audit a data set or a file, and any further files against it",
		Example: "  mathtree data check math23k\n" +
			"  mathtree data check math23k my-test.json\n" +
			"  mathtree data check train.csv test.csv --text-field story",
		Args: cobra.MinimumNArgs(1),
	}
	addFieldFlags(command, &config.Fields)
	addEncodingFlag(command, &config.Encoding)
	addDecimalMarkFlag(command, &config.DecimalMark)
	flags := command.Flags()
	flags.IntVar(&config.MinConstantCount, "min-constant-count", 5, "how many problems make a number a constant")
	command.RunE = action(func(command *cobra.Command, args []string) error {
		report, err := auditOf(config, args)
		if err != nil {
			return err
		}
		var sources []dataset.Source
		for _, part := range report.Parts {
			sources = append(sources, part.Source)
		}
		if err := logSources(config.Fields, sources...); err != nil {
			return adviseFieldFlags(err)
		}
		return printResult(command, report, report.String())
	})
	return command
}

func auditOf(config dataset.Config, args []string) (report *audit.Report, err error) {
	if dataset.IsSet(args[0]) {
		config.Name = args[0]
		report, err = audit.Against(config, args[1:]...)
	} else {
		report, err = audit.Files(config, args...)
	}
	if errors.Is(err, os.ErrNotExist) && !errors.Is(err, dataset.ErrAbsent) {
		err = fmt.Errorf("%w; give files, or one of the names %s, synthetic", err, strings.Join(dataset.Published(), ", "))
	}
	return report, adviseFieldFlags(err)
}
