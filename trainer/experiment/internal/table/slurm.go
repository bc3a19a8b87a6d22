package table

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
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

const defaultMaxArraySize = 1001

// Split cuts the array into parts that the cluster accepts. Slurm caps both the ids of an array's tasks and their count.
func (a JobArray) Split(ctx context.Context) (parts []JobArray, _ error) {
	config, _ := exec.CommandContext(ctx, "scontrol", "show", "config").Output() // if Slurm is out of reach, Submit says so
	idLimit := setting(config, "MaxArraySize", defaultMaxArraySize)
	maxTasks := setting(config, "max_array_tasks", idLimit)
	if idLimit == 0 {
		return nil, errors.New("this cluster allows no job arrays (its MaxArraySize is 0); submit each run with --index")
	}
	var part *JobArray
	for _, index := range a.Indices {
		if part == nil || index-part.Offset >= idLimit || len(part.Indices) == maxTasks {
			parts = append(parts, a)
			part = &parts[len(parts)-1]
			part.Indices, part.Offset = nil, index-index%idLimit
		}
		part.Indices = append(part.Indices, index)
	}
	return parts, nil
}

func setting(config []byte, name string, otherwise int) int {
	match := regexp.MustCompile(`(?i)\b` + name + ` *= *(\d+)`).FindSubmatch(config)
	if match == nil {
		return otherwise
	}
	value, _ := strconv.Atoi(string(match[1]))
	return value
}

// Submit hands a script's file to sbatch, and returns the job's id. The job starts once those in after have ended.
func Submit(ctx context.Context, script string, after ...string) (string, error) {
	args := []string{"--parsable"}
	if len(after) > 0 {
		args = append(args, "--dependency=afterany:"+strings.Join(after, ":"))
	}
	var complaints strings.Builder
	command := exec.CommandContext(ctx, "sbatch", append(args, script)...)
	command.Stderr = &complaints
	output, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("there is no sbatch on the PATH; repeat the command on a login node")
	case err != nil && ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fmt.Errorf("sbatch refused %s (%w); check the keys under [slurm]:\n%s",
			script, err, strings.TrimSpace(complaints.String()))
	}
	job, _, _ := strings.Cut(strings.TrimSpace(string(output)), ";") // the cluster's name may follow
	return job, nil
}
