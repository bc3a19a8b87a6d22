package cli

import (
	"context"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"mathtree/dataset"
	"mathtree/encoder"
	"mathtree/internal/hub"
)

func download(ctx context.Context, name string) (dataset.Receipt, error) {
	display := transferDisplay{console: newConsole()}
	defer display.clear()
	return dataset.Download(ctx, name, display.show)
}

// downloadModel refuses a model that train would refuse.
func downloadModel(ctx context.Context, name string) (hub.Model, error) {
	display := transferDisplay{console: newConsole()}
	defer display.clear()
	model, err := hub.Download(ctx, name, display.show)
	if err == nil {
		_, err = encoder.Pretrained{Model: name}.Open(nil)
	}
	return model, err
}

// A transferDisplay shows downloads on standard error: a line for each attempt and pause, and on a terminal a bar.
type transferDisplay struct {
	console *console
	file    string
	attempt int
	bar     *progressbar.ProgressBar
}

func (d *transferDisplay) show(t hub.Transfer) {
	if t.Failure != nil {
		d.clear()
		d.console.log.Warn().Str("file", t.File).Err(t.Failure).Msgf("trying again in %s", t.Pause)
		return
	}
	if t.File != d.file || t.Attempt != d.attempt {
		d.clear()
		d.file, d.attempt = t.File, t.Attempt
		d.console.log.Info().Str("file", t.File).Int("attempt", t.Attempt).Msg("downloading")
		if d.console.terminal {
			d.bar = progressbar.NewOptions64(t.Total, progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
				progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionThrottle(100*time.Millisecond))
		}
	}
	if d.bar != nil {
		_ = d.bar.Set64(t.Done) // a terminal that cannot be drawn on is no reason to stop
	}
}

func (d *transferDisplay) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
		d.bar = nil
	}
}
