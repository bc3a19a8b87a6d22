package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"mathtree/dataset"
	"mathtree/encoder"
	"mathtree/internal/hub"
)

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
