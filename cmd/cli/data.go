package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/encoder"
	"mathtree/internal/hub"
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
		report, err := audit.Of(config, args[0], args[1:]...)
		if err != nil {
			return err
		}
		var sources []dataset.Source
		for _, part := range report.Parts {
			sources = append(sources, part.Source)
		}
		if err := logSources(config.Fields, sources...); err != nil {
			return err
		}
		return c.print(report, report.String())
	})
}

func download(ctx context.Context, name string) (dataset.Receipt, error) {
	defer stderr.removeBar()
	return dataset.Download(ctx, name, stderr.showTransfers())
}

// fetch shows a set's credit and terms if it had to download any of it.
func fetch(ctx context.Context, name string) error {
	receipt, err := download(ctx, name)
	if slices.ContainsFunc(receipt.Files, func(file dataset.FileReceipt) bool { return file.Downloaded }) {
		fmt.Fprintln(os.Stderr, receipt)
	}
	return err
}

// downloadModel refuses a model that train would refuse.
func downloadModel(ctx context.Context, name string) (hub.Model, error) {
	defer stderr.removeBar()
	model, err := hub.Download(ctx, name, stderr.showTransfers())
	if err == nil {
		_, err = encoder.Pretrained{Model: name}.Open(nil)
	}
	return model, err
}
