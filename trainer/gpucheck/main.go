// Command gpucheck is the GPU kit's program, which check.sh runs. It checks a device against the CPU and times it, in
// stages, and keeps a page of the results. See docs/gpu.md.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"mathtree/cgo"
	"mathtree/configs"
	"mathtree/dataset"
	"mathtree/trainer/internal/machine"
)

// A kit is one command's choices.
type kit struct {
	setting
	stages, recipes []string
	out             string
	jobs            int
	atOnce          []int
	rowLimit        time.Duration
	hasBFloat16     bool
	program         string // this one, in the kit's bin

	// Each row is a process of its own, since a process has one random state and one peak of memory, and may crash.
	row    string // the one that this process measures
	runner string // the recipe that this process trains for a row of the stage throughput
}

// A setting is what all the results on a page have in common.
type setting struct {
	machine.Platform
	Cores int    `json:"cores"`
	Data  string `json:"data"`
	Small bool   `json:"small"`
}

func main() {
	k, err := parse(os.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return
	} else if err != nil {
		exit(err, 2)
	}
	switch {
	case k.runner != "":
		err = cgo.Try(k.runBesideOthers)
	case k.row != "":
		err = json.NewEncoder(os.Stdout).Encode(k.measureRow())
	default:
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
		defer stop()
		err = k.run(ctx, k.tables())
	}
	if err != nil {
		exit(err, 1)
	}
}

func exit(err error, code int) {
	fmt.Fprintln(os.Stderr, "error:", err)
	os.Exit(code)
}

func parse(args []string) (*kit, error) {
	k := &kit{}
	stages := stagesOf(k.tables())
	flags := pflag.NewFlagSet("check.sh [DEVICE]", pflag.ContinueOnError)
	flags.StringSliceVar(&k.stages, "stages", stages, "the stages to run")
	flags.StringSliceVar(&k.recipes, "recipes", nil, "recipes to take the place of each stage's own")
	flags.StringVar(&k.out, "out", "gpu-results", "the `folder` of results; rows that passed there are not run again")
	flags.IntVar(&k.jobs, "jobs", min(runtime.GOMAXPROCS(0), 16), "how many untimed rows run at once")
	flags.IntSliceVar(&k.atOnce, "at-once", []int{1, 4, 8, 12}, "the numbers of runs for the stage throughput")
	flags.DurationVar(&k.rowLimit, "row-limit", 3*time.Minute, "the time after which a row fails")
	flags.BoolVar(&k.Small, "small", false, "take tiny models and short timings, to try the kit itself")
	flags.StringVar(&k.row, "row", "", "")
	flags.StringVar(&k.runner, "runner", "", "")
	if err := errors.Join(flags.MarkHidden("row"), flags.MarkHidden("runner"), flags.Parse(args)); err != nil {
		return nil, err
	}
	if flags.NArg() > 1 {
		return nil, fmt.Errorf("name one device, not %q; stages go after --stages, with commas between them", flags.Args())
	} else if slices.Min(append([]int{k.jobs}, k.atOnce...)) < 1 || k.rowLimit <= 0 {
		return nil, errors.New("--jobs, --at-once and --row-limit must be above 0")
	} else if len(k.stages) == 0 || slices.ContainsFunc(k.stages, func(s string) bool { return !slices.Contains(stages, s) }) {
		return nil, fmt.Errorf("--stages is %q; choose from %s", strings.Join(k.stages, ","), strings.Join(stages, ", "))
	}
	for _, recipe := range k.recipes {
		if _, err := configs.Recipes.Find(recipe); err != nil {
			return nil, err
		}
	}
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: cmp.Or(flags.Arg(0), "cuda")})
	if err != nil {
		return nil, err
	}
	k.Platform, k.Cores, k.hasBFloat16 = machine.PlatformOf(device), runtime.GOMAXPROCS(0), device.HasBFloat16()
	k.Small, k.Data = k.Small || k.Device == cpuName, "synthetic"
	if !k.Small && dataset.IsPresent("math23k") {
		k.Data = "math23k"
	}
	k.program, err = os.Executable()
	return k, err
}

// file finds one of the kit's own.
func (k *kit) file(path string) string { return filepath.Join(filepath.Dir(k.program), "..", path) }

func (k *kit) onRealGPU() bool { return k.Device != cpuName && k.GPU != machine.StandIn }
