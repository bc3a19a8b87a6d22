package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"mathtree/internal/hub"
	"mathtree/trainer"
)

// plainInterval spaces the progress lines of a run whose output goes to a file.
const plainInterval = 30 * time.Second

// barColumns is what the bar takes before its description.
const barColumns = 24

var stderr = newConsole()

// A console shows logs and progress on standard error.
type console struct {
	log       zerolog.Logger
	lines     zerolog.ConsoleWriter
	terminal  bool
	bar       *progressbar.ProgressBar
	printedAt time.Time
}

func newConsole() *console {
	c := &console{terminal: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
	c.lines = zerolog.ConsoleWriter{
		Out:           os.Stderr,
		NoColor:       !c.terminal || os.Getenv("NO_COLOR") != "",
		TimeFormat:    time.TimeOnly,
		FormatPrepare: prepareFields,
		FieldsOrder: []string{
			"stage", "device", "data", "train", "valid", "test", "epoch", "batch",
			"loss", "loss_terms", "valid_loss", "valid_accuracy", "best", "wall_seconds",
		},
	}
	c.log = zerolog.New(c).With().Timestamp().Logger()
	return c
}

// prepareFields keeps each text to one line, and each fraction to four digits. The run's own log has them whole.
func prepareFields(event map[string]any) error {
	for key, value := range event {
		if text, ok := value.(string); ok {
			event[key] = printable(text, "")
		} else if fields, ok := value.(map[string]any); ok {
			_ = prepareFields(fields) // it never fails
			encoded, _ := json.Marshal(fields)
			event[key] = json.RawMessage(printable(string(encoded), ""))
		} else if number, ok := value.(json.Number); ok && strings.Contains(number.String(), ".") {
			exact, _ := number.Float64()
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'g', 4, 64), 64)
			event[key] = json.Number(strconv.FormatFloat(rounded, 'f', -1, 64))
		}
	}
	return nil
}

// Write shows one JSON log line.
func (c *console) Write(line []byte) (int, error) {
	c.removeBar()
	_, _ = c.lines.Write(line) // the run's own log still has it
	return len(line), nil
}

func (c *console) removeBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

func (c *console) showProgress(p trainer.Progress) {
	left := p.Remaining.Round(time.Second)
	if !c.terminal {
		if time.Since(c.printedAt) >= plainInterval {
			c.printedAt = time.Now()
			c.log.Info().Str("epoch", fmt.Sprintf("%d/%d", p.Epoch, p.Epochs)).
				Str("batch", fmt.Sprintf("%d/%d", p.Batch, p.Batches)).Float64("loss", p.Loss).
				Float64("problems_per_s", p.ProblemsPerSecond).Stringer("left", left).Msg("training")
		}
		return
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions(p.Batches, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetWidth(12), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	description := fmt.Sprintf("epoch %d/%d  loss %.3f  %.0f problems/s  %s left", p.Epoch, p.Epochs, p.Loss, p.ProblemsPerSecond, left)
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > 0 {
		description = description[:min(len(description), max(columns-barColumns, 0))] // a wrapped line would scroll
	}
	c.bar.Describe(description)
	_ = c.bar.Set(p.Batch) // a terminal that cannot be drawn on is no reason to stop training
}

// showTransfers gives a line to each attempt and pause of a download, and on a terminal a bar.
func (c *console) showTransfers() func(hub.Transfer) {
	var last hub.Transfer
	return func(t hub.Transfer) {
		if t.Failure != nil {
			c.log.Warn().Str("file", t.File).Err(t.Failure).Msgf("trying again in %s", t.Pause)
			return
		}
		if t.File != last.File || t.Attempt != last.Attempt {
			c.log.Info().Str("file", t.File).Int("attempt", t.Attempt).Msg("downloading")
			if last = t; c.terminal {
				c.bar = progressbar.NewOptions64(t.Total, progressbar.OptionSetWriter(os.Stderr),
					progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
					progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionThrottle(100*time.Millisecond))
			}
		}
		if c.bar != nil {
			_ = c.bar.Set64(t.Done)
		}
	}
}
