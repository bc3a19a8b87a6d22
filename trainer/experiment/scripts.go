package experiment

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mathtree/dataset"
	"mathtree/internal/hub"
	"mathtree/internal/safewrite"
	"mathtree/internal/settings"
	"mathtree/trainer/experiment/internal/table"
)

var scriptKind = safewrite.Starting("a script that mathtree wrote", "#!/bin/bash\n#SBATCH --job-name=\"")

// writeScripts writes a script for each job array. Their tasks read a copy of the plan, so that no later edit changes
// what an index means.
func (p *Plan) writeScripts(ctx context.Context, program string, indices []int) (arrays []jobArray, _ error) {
	encoded, err := p.encode()
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(p.dir)
	if err != nil {
		return nil, err
	}
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	dataDir, _ := dataset.Root() // a table of the user's own files needs none, and any other has failed to fetch
	stem := fmt.Sprintf("plan-%.4x", sha256.Sum256(encoded))
	frozen := filepath.Join(dir, stem+".json")
	whole := table.JobArray{
		Slurm: p.table.Slurm, Name: p.name, Indices: indices,
		DataDir: dataDir, WorkDir: workDir, LogDir: filepath.Join(dir, "slurm"),
		Command: []string{program, "reproduce", frozen, "--index"},
	}
	if whole.GPUs > 0 { // so that a task which cannot use its GPU fails, and does not sit on it for days
		whole.Command = slices.Insert(whole.Command, 3, "--devices=cuda")
	}
	if cache, err := hub.Cache(); err == nil && len(p.modelsOf(indices)) > 0 { // some clusters pass no variables to a task
		whole.Command = slices.Insert(whole.Command, 0, "env", "HF_HUB_CACHE="+cache)
	}
	parts, err := whole.Split(ctx)
	if err != nil {
		return nil, err
	}
	for i, part := range parts {
		script, err := part.Script()
		if err != nil {
			return nil, settings.Wrongf("%w", err)
		}
		path := filepath.Join(part.LogDir, stem+".sh")
		if len(parts) > 1 {
			path = filepath.Join(part.LogDir, fmt.Sprintf("%s-%dof%d.sh", stem, i+1, len(parts)))
		}
		if err := p.guard().Write(scriptKind, safewrite.Files{path: script}); err != nil {
			return nil, err
		}
		arrays = append(arrays, jobArray{Indices: part.Indices, Offset: part.Offset, Script: path})
	}
	return arrays, p.guard().Write(planKind, safewrite.Files{frozen: encoded})
}
