package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"mathtree/internal/tinybert"
)

const cpuName = "cpu"

// The columns of the table, each with the most that passes.
var (
	loss        = &measure{"loss", 1e-4}
	gradient    = &measure{"gradient", 1e-3}
	bfloat16    = &measure{"bfloat16", 5e-2}
	resumed     = &measure{"resumed", 1e-2}
	predictions = &measure{"predictions", 2}
	onCPU       = &measure{"on cpu", 2}

	measures = []*measure{loss, gradient, bfloat16, resumed, predictions, onCPU}
)

type measure struct {
	name  string
	limit float64
}

func (m *measure) check(gap float64, device string) error {
	if exact := m == resumed && device == cpuName; !(gap <= m.limit) || exact && gap != 0 {
		return fmt.Errorf("%s is over its limit", m.name)
	}
	return nil
}

// gaps are a recipe's measured differences.
type gaps map[*measure]float64

// compare makes every comparison even if another fails: time on a GPU is short.
func compare(dir, recipe, data, device string, overrides ...string) (gaps, error) {
	pretrained := filepath.Join(dir, "pretrained")
	if err := tinybert.Write(pretrained, tinybert.RoBERTa); err != nil {
		return nil, err
	}
	overrides = append(slices.Clip(overrides), "encoder.pretrained.model="+pretrained)

	found := gaps{}
	err := errors.Join(compareStep(found, recipe, data, device, overrides), compareRuns(found, dir, recipe, device, overrides))
	for m, gap := range found {
		err = errors.Join(err, m.check(gap, device))
	}
	return found, err
}

func (g gaps) cells() (cells []string) {
	for _, m := range measures {
		cell := "-"
		if gap, measured := g[m]; measured {
			cell = fmt.Sprintf("%.2g", gap)
		}
		cells = append(cells, cell)
	}
	return cells
}
