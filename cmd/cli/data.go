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
	flags := command.Flags()
	flags.IntVar(&config.MinConstantCount, "min-constant-count", 5, "how many problems make a number a constant")
	command.RunE = action(func(command *cobra.Command, args []string) error {
		report, err := auditOf(config, args)
		if err != nil {
			return err
		}
		for _, part := range report.Parts {
			if part.Source.Path != "" {
				logSource(part.Source, config.Fields)
			}
		}
		return printResult(command, report, report.String())
	})
	return command
}

func dataShowCommand() *cobra.Command {
	var f problemFlags
	var encoding string
	command := &cobra.Command{
		Use:     "show FILE-OR-NAME",
		Short:   "Print a JSON line for each problem of a file, or of a set's test part, with the id that score expects",
		Example: "  mathtree data show svamp > svamp.jsonl",
		Args:    cobra.ExactArgs(1),
	}
	addFieldFlags(command, &f.fields)
	addEncodingFlag(command, &encoding)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		f.data = args[0]
		problems, _, err := f.read(command.Context(), readerOf(encoding))
		for _, p := range problems {
			line := map[string]any{"id": p.ID, "question": strings.Join(p.Tokens, " ")}
			if p.Equation != nil {
				line["equation"] = p.Equation.String()
			}
			if p.Answer != nil {
				line["answer"], _ = p.Answer.Float64()
			}
			if err := writeJSON(command.OutOrStdout(), line); err != nil {
				return err
			}
		}
		return err
	})
	return command
}

func addEncodingFlag(command *cobra.Command, encoding *string) {
	command.Flags().StringVar(encoding, "encoding", "", "the `name` of the file's encoding, such as gb18030 (default: detected)")
}

// logSource says how a file was read, and warns if a field that was asked for had to give way to a usual one.
func logSource(source dataset.Source, asked dataset.Fields) {
	log := newConsole().log
	if err := source.Require(asked); err != nil {
		log.Warn().Msg(err.Error())
	}
	log.Info().Msg(source.String())
}

// auditOf takes a set's name for the set, even beside a folder or a file of that name, which ./NAME reaches.
func auditOf(config dataset.Config, args []string) (report *audit.Report, err error) {
	names := append(dataset.Published(), "synthetic")
	if slices.Contains(names, args[0]) {
		config.Name = args[0]
		report, err = audit.Against(config, args[1:]...)
	} else {
		report, err = audit.Files(config, args...)
	}
	if errors.Is(err, os.ErrNotExist) && !errors.Is(err, dataset.ErrAbsent) {
		err = fmt.Errorf("%w; give files, or one of the names %s", err, strings.Join(names, ", "))
	}
	return report, adviseFieldFlags(err)
}
