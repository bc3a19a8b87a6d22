package table

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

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
