package experiment

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/trainer/internal/folder"
	"mathtree/trainer/internal/slurm"
	"mathtree/trainer/internal/store"
	"mathtree/trainer/internal/tally"
)

type submission struct {
	Job     string   `json:"job,omitempty"`
	Indices []int    `json:"indices"`
	Script  string   `json:"script,omitempty"`
	Small   bool     `json:"small"`
	Banner  []string `json:"banner,omitempty"`
}

// Submit saves the plan, and gives Slurm a job array with a task for each run that is neither finished nor running.
// The nodes must see the program, which is the mathtree executable, and the working directory at the same paths.
// Since they may have no network, it first calls fetch for each published set that those runs need.
func (p *Plan) Submit(ctx context.Context, program string, fetch func(dataSet string) error) (Output, error) {
	if err := p.table.Slurm.Validate(); err != nil {
		return Output{}, wrongCall(err)
	}
	if err := p.save(); err != nil {
		return Output{}, err
	}
	s := submission{Indices: []int{}, Small: p.table.Small, Banner: tally.Banner(p.table)}
	var sets []string
	for _, r := range p.runs {
		if state, _ := r.folder.State(); state != store.Running && state != store.Finished {
			s.Indices = append(s.Indices, r.index)
			if data := r.Config.Data; data.Train == "" && slices.Contains(dataset.Published(), data.Name) {
				sets = append(sets, data.Name)
			}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(sets))) {
		if err := fetch(name); err != nil {
			return Output{}, err
		}
	}

	news := "Nothing was submitted: every run is finished or running."
	if len(s.Indices) > 0 {
		var err error
		if s.Script, err = p.writeScript(program, s.Indices); err != nil {
			return Output{}, err
		}
		if s.Job, err = slurm.Submit(ctx, s.Script); err != nil {
			return Output{}, err
		}
		news = fmt.Sprintf("Submitted job %s, for %d of %d runs. Its script and logs are in %s",
			s.Job, len(s.Indices), len(p.runs), filepath.Dir(s.Script))
	}
	lines := slices.Concat(s.Banner, []string{news, "For the table so far: mathtree report " + p.dir})
	return Output{strings.Join(lines, "\n"), s}, nil
}

// writeScript points the tasks at a copy of the plan, so that no later edit changes what an index means.
func (p *Plan) writeScript(program string, indices []int) (path string, _ error) {
	encoded, err := p.encode()
	if err != nil {
		return "", err
	}
	dir, err := filepath.Abs(p.dir)
	if err != nil {
		return "", err
	}
	workDir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	stem := fmt.Sprintf("plan-%.4x", sha256.Sum256(encoded))
	frozen := filepath.Join(dir, stem+".json")
	array := slurm.Array{
		Config: p.table.Slurm, Name: p.name, Indices: indices, WorkDir: workDir, LogDir: filepath.Join(dir, "slurm"),
		Command: []string{program, "reproduce", frozen, "--index"},
	}
	if array.GPUs > 0 { // so that a task which cannot use its GPU fails, and does not sit on it for days
		array.Command = slices.Insert(array.Command, 3, "--devices=cuda")
	}
	script, err := array.Script()
	if err != nil {
		return "", wrongCall(err)
	}
	if err := folder.WriteFile(frozen, encoded); err != nil {
		return "", err
	}
	path = filepath.Join(array.LogDir, stem+".sh")
	return path, folder.WriteFile(path, script)
}
