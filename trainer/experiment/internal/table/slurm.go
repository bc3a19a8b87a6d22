package table

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/template"
)

// Slurm is the [slurm] table. Each key is for one task, which is one run.
type Slurm struct {
	Partition string `toml:"partition" json:"partition" pattern:"^[\\w.,-]*$" expect:"a partition's name"`
	GPUs      int    `toml:"gpus" json:"gpus" default:"1" min:"0" max:"1"`
	CPUs      int    `toml:"cpus" json:"cpus" default:"2" min:"1"`
	Memory    string `toml:"memory" json:"memory" default:"8G" pattern:"^([0-9]+[KMGT]?)?$" expect:"a size such as 8G"`
	Time      string `toml:"time" json:"time" default:"4:00:00"`
	// WarnSeconds is how long before the end of its time a task is told to save.
	WarnSeconds int `toml:"warn_seconds" json:"warn_seconds" default:"120" min:"1" max:"65535"`
	// MaxRequeues ends a task whose time is too short for it ever to get on.
	MaxRequeues int    `toml:"max_requeues" json:"max_requeues" default:"50" min:"0"`
	MaxRunning  int    `toml:"max_running" json:"max_running" min:"0"`
	Options     string `toml:"options" json:"options" pattern:"^(-.*)?$" expect:"one line of sbatch options"`
}

var timeLimit = regexp.MustCompile(`^(?:(\d{1,4})-)?(\d{1,5}):([0-5]\d):([0-5]\d)$`)

// Validate checks the time, and that the warning leaves some of it for training.
func (c Slurm) Validate() error {
	parts := timeLimit.FindStringSubmatch(c.Time)
	if parts == nil {
		return fmt.Errorf(`slurm.time must look like "4:00:00" or "2-00:00:00", not %q`, c.Time)
	}
	seconds := 0
	for i, unit := range []int{86400, 3600, 60, 1} {
		count, _ := strconv.Atoi(parts[i+1]) // the days may be absent
		seconds += count * unit
	}
	const early = 60 // Slurm may send the signal this much sooner than asked
	if seconds <= c.WarnSeconds+early {
		return fmt.Errorf("slurm.time must be over a minute longer than slurm.warn_seconds, which is %d", c.WarnSeconds)
	}
	return nil
}

// A JobArray is the work of one submission. Its tasks save before their time runs out, and go back into the queue.
type JobArray struct {
	Slurm
	Name    string
	Indices []int    // ascending
	Offset  int      // a task's index less its id in Slurm, which caps ids
	DataDir string   // absolute; the script sets it, as a cluster may pass a task no variables
	WorkDir string   // where the command runs
	LogDir  string   // absolute, and must exist
	Command []string // gets a task's index as its last argument, and saves and exits with 143 on SIGTERM
}

// TaskIDs are Slurm's names for the indices.
func (a JobArray) TaskIDs() (ids []int) {
	for _, index := range a.Indices {
		ids = append(ids, index-a.Offset)
	}
	return ids
}

//go:embed job.sh.tmpl
var jobText string

var jobTemplate = template.Must(template.New("job").Funcs(template.FuncMap{
	"quote":   func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" },
	"pattern": func(path string) string { return strings.ReplaceAll(path, "%", "%%") },
	"ranges":  ranges,
}).Parse(jobText))

// Script is what sbatch takes.
func (a JobArray) Script() ([]byte, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	if strings.ContainsAny(a.Name+a.LogDir, "\"\\\n") {
		return nil, fmt.Errorf("sbatch cannot take a quote, a backslash or a line break in %q or %q; rename it",
			a.Name, a.LogDir)
	}
	var script bytes.Buffer
	err := jobTemplate.Execute(&script, a)
	return script.Bytes(), err
}

// ranges writes 0 1 2 5 as "0-2,5".
func ranges(indices []int) string {
	var parts []string
	for start, i := 0, 0; i < len(indices); i++ {
		if i+1 < len(indices) && indices[i+1] == indices[i]+1 {
			continue
		}
		part := strconv.Itoa(indices[start])
		if i > start {
			part += "-" + strconv.Itoa(indices[i])
		}
		parts, start = append(parts, part), i+1
	}
	return strings.Join(parts, ",")
}
