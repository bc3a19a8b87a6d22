package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/internal/settings"
)

func dataCommand() *cobra.Command {
	return parentCommand("data", "Download, audit and print data sets, and download pretrained models",
		dataGetCommand(), dataCheckCommand(), dataShowCommand())
}

func dataGetCommand() *cobra.Command {
	names := strings.Join(dataset.Published(), ", ")
	c := newCommand("get [SET]", "Download and verify a pretrained model, or a published set: "+names,
		"data get math23k", "data get --model FacebookAI/roberta-base")
	model := c.Flags().String("model", "", "the Hugging Face `name` of a pretrained model, in place of a set")
	return c.does(func(ctx context.Context, args []string) error {
		switch set := argumentOr(args, 0, ""); {
		case *model == "" && slices.Contains(dataset.Published(), set):
			receipt, err := download(untilSignal(ctx), set)
			if err != nil {
				return err
			}
			return c.print(receipt, receipt.String())
		case *model != "" && set == "":
			found, err := downloadModel(untilSignal(ctx), *model)
			if err != nil {
				return err
			}
			return c.print(map[string]string{"name": *model, "folder": found.Folder, "revision": found.Revision},
				*model+" is in "+found.Folder)
		}
		return settings.Wrongf("name one set to download: %s; or else a pretrained model, after --model", names)
	})
}

func dataCheckCommand() *cobra.Command {
	config := dataset.Config{Split: "standard"}
	c := newCommand("check DATA [FILE]...", "Audit a named set or a file, and any further files against it",
		"data check math23k", "data check math23k my-test.json", "data check train.csv test.csv --text-field story")
	c.readingFlags(&config)
	c.decimalMarkFlag(&config.DecimalMark)
	c.Flags().IntVar(&config.MinConstantCount, "min-constant-count", 5, "how many problems make a number a constant")
	return c.does(func(_ context.Context, args []string) error {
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
		return c.print(report, report.String())
	})
}

func auditOf(config dataset.Config, args []string) (*audit.Report, error) {
	report, err := audit.Of(config, args[0], args[1:]...)
	if errors.Is(err, os.ErrNotExist) && !errors.Is(err, dataset.ErrAbsent) {
		err = fmt.Errorf("%w; give files, or one of the names %s, synthetic", err, strings.Join(dataset.Published(), ", "))
	}
	return report, adviseFieldFlags(err)
}
