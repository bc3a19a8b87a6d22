// Package trainer trains, evaluates and benchmarks solvers of math word problems.
//
// [Train] follows a [Config] into a run folder. [Open] loads one of its checkpoints as a [Solver].
package trainer

import (
	"fmt"
	"io"
	"os"

	"mathtree/configs"
	"mathtree/internal/safewrite"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// ErrConfig matches, by [errors.Is], an error that a change to the config or to the call would mend.
var ErrConfig = settings.ErrWrong

// A Config is a checked recipe. Only [LoadConfig] makes one.
type Config struct {
	keys    config.Config
	refusal error // of a new run
}

// LoadConfig reads a TOML recipe, or takes the defaults if path is empty, and then applies overrides such as
// "train.epochs=3". Where no such file is, path may name a shipped recipe, such as "gts".
func LoadConfig(path string, overrides ...string) (_ *Config, err error) {
	if path != "" {
		if path, err = configs.Recipes.Find(path); err != nil {
			return nil, settings.Wrongf("cannot read the config %w", err)
		}
	}
	keys, refusal, err := config.LoadNew(path, overrides)
	if err != nil {
		return nil, settings.Wrongf("%w", err)
	}
	return &Config{keys, refusal}, nil
}

// CheckFor refuses to start a run in a folder from an empty recipe, or with an override or a preference that cannot
// have any effect. A run that has begun there may go on as it began.
func (c *Config) CheckFor(dir string) error {
	if c.refusal == nil || dir != "" && rundir.IsRun(dir) {
		return nil
	}
	return settings.Wrongf("%w", c.refusal)
}

// CopyConfig writes out a shipped recipe or table, to be edited.
func CopyConfig(name string, to Destination) error {
	text, err := configs.Portable(name)
	if err != nil {
		return settings.Wrongf("%w", err)
	}
	unedited := safewrite.Kind{Noun: "an unedited copy of " + name, Recognises: func(file *os.File) bool {
		content, _ := io.ReadAll(io.LimitReader(file, int64(len(text))+1))
		return string(content) == text
	}}
	if err := to.guard().Write(unedited, safewrite.Files{to.Path: []byte(text)}); err != nil {
		return fmt.Errorf("cannot write the copy: %w", err)
	}
	return nil
}

// String is every key, as TOML.
func (c *Config) String() string { return c.keys.String() }

// Downloads is what a run may need from the network: the published sets that the data names, and a pretrained model.
func (c *Config) Downloads() (sets []string, pretrainedModel string) {
	return c.keys.Data.Sets(), c.keys.Encoder.Pretrained.Model
}
