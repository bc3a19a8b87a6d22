package main

import (
	"fmt"
	"slices"
	"strings"
	"syscall"

	"mathtree/cgo"
	"mathtree/configs"
)

// A table is one part of a stage, and of the page.
type table struct {
	stage, title, note string
	columns            []string // after the row's name
	timed              bool     // its rows have the device and the cores to themselves
	rows               []row
}

// A row's measure has a folder that is removed afterwards. It may give cells beside an error. Where it cannot go on,
// it ends by [check] or [must], as a scope does at an operation that fails.
type row struct {
	name    string
	measure func(dir string) (cells []string, err error)
}

func check(err error) {
	if err != nil {
		cgo.Fail(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// tables come in the order of their worth, since time on a GPU may run out.
func (k *kit) tables() []table {
	var gapColumns []string
	for _, c := range comparisons {
		gapColumns = append(gapColumns, fmt.Sprintf("%s ≤ %g", c.name, c.limit))
	}
	speedColumns := []string{"training, problems/s", "ms a step", "decoding, problems/s", "epoch, s", "efficiency", "device MB"}
	shipped := configs.Recipes.Names()
	precisions := []string{"float32"}
	if k.Device != cpuName {
		precisions = append(precisions, "tf32")
	}
	if k.hasBFloat16 {
		precisions = append(precisions, "bfloat16")
	}
	return []table{{
		stage: "gts", title: "A first check against the CPU",
		columns: gapColumns, rows: k.each(k.againstCPU, "gts"),
	}, {
		stage: "gts", title: "Three epochs", timed: true,
		note:    "The rate is that of the second epoch's steps. The memory and the accuracy are those at the end.",
		columns: []string{"first epoch, s", "second epoch, s", "its steps, s", "problems/s", "device MB", "valid accuracy"},
		rows:    k.each(k.threeEpochs, "gts", "sprint"),
	}, {
		stage: "recipes", title: "Every recipe against the CPU",
		columns: gapColumns, rows: k.each(k.againstCPU, shipped...),
	}, {
		stage: "speed", title: "Speed and memory", timed: true,
		note:    "These are `bench`'s figures, so the epoch is an estimate. A BERT has random weights.",
		columns: speedColumns, rows: eachWith(k, k.speed, precisions, "gts", "seq2tree", "fast", "bert-gts"),
	}, {
		stage: "signal", title: "A signal, and resuming",
		note:    "The gap is between the weights of the resumed run and those of one that had no signal.",
		columns: []string{"exit code", "saved at step", fmt.Sprintf("gap ≤ %g", resumed.limit)},
		rows:    []row{k.signalRow(syscall.SIGTERM), k.signalRow(syscall.SIGINT)},
	}, {
		stage: "python", title: "Solving in Python",
		columns: []string{"device", "problems", fmt.Sprintf("differing ≤ %g", predictions.limit)},
		rows:    k.each(k.inPython, "gts", "seq2tree"),
	}, {
		stage: "deterministic", title: "Repeatable runs",
		note:    "With `train.deterministic`, a run and its stopped and resumed repeat must end with the same bits.",
		columns: []string{"gap"}, rows: k.each(k.repeatable, shipped...),
	}, {
		stage: "deterministic", title: "The speed of repeatable runs", timed: true,
		columns: speedColumns, rows: eachWith(k, k.speed, []string{"deterministic"}, "gts"),
	}, {
		stage: "profile", title: "Launches and idle time", timed: true,
		note:    "Each figure is for one training step. The step is timed without the profiler, which slows the host.",
		columns: []string{"ms", "kernels", "copies and fills", "device busy, ms", "device idle"},
		rows:    k.each(k.profile, "gts", "fast"),
	}, {
		stage: "throughput", title: "Runs at once", timed: true,
		note:    "A row names the recipe and the number of runs. Each run is a process that takes training steps, with no validation or saving.",
		columns: []string{"problems/s in all", "of the slowest run", "device MB in all"},
		rows:    eachWith(k, k.throughput, k.atOnce, "gts"),
	}}
}

func stagesOf(tables []table) (stages []string) {
	for _, t := range tables {
		stages = append(stages, t.stage)
	}
	return slices.Compact(stages)
}

// each makes a row for each recipe, or for each of --recipes.
func (k *kit) each(measure func(dir string, r recipe) ([]string, error), names ...string) (rows []row) {
	if len(k.recipes) > 0 {
		names = k.recipes
	}
	for _, name := range names {
		rows = append(rows, row{name, func(dir string) ([]string, error) { return measure(dir, k.recipe(name)) }})
	}
	return rows
}

// eachWith makes a row for each variant of those.
func eachWith[V any](k *kit, measure func(recipe, V) ([]string, error), variants []V, names ...string) (rows []row) {
	for _, plain := range k.each(nil, names...) {
		for _, v := range variants {
			varied := func(string) ([]string, error) { return measure(k.recipe(plain.name), v) }
			rows = append(rows, row{fmt.Sprint(plain.name, ", ", v), varied})
		}
	}
	return rows
}

func cellsOf(format string, values ...any) []string {
	return strings.Split(fmt.Sprintf(format, values...), "|")
}
