package trainer

import (
	"os"
	"time"

	"mathtree/trainer/internal/machine"
	"mathtree/trainer/internal/rundir"
)

// meta is meta.json.
type meta struct {
	Format int               `json:"format"`
	Data   map[string]string `json:"data_sha256"`
	// Examples is the digest of the parts. A run that one of the first two releases began has none.
	Examples string `json:"examples_sha256,omitempty"`
	// Pretrained is the encoder's name, an @, and its revision.
	Pretrained string  `json:"pretrained,omitempty"`
	Starts     []start `json:"starts"`
	// StartsLost says that the file was rebuilt, and lacks the starts before that.
	StartsLost bool `json:"starts_lost,omitempty"`
}

// A start is one process that worked on the run.
type start struct {
	Time    time.Time `json:"time"`
	Step    int       `json:"step"`
	Command []string  `json:"command"`
	// Program is given only for a run of a registered encoder or decoder.
	Program string `json:"program_sha256,omitempty"`
	machine.Platform
}

func (r *run) writeMeta() (err error) {
	var m meta
	if rundir.ReadJSON(r.folder.Path(rundir.Meta), &m) != nil || len(m.Starts) == 0 {
		if err := r.folder.SetAside(rundir.Meta); err != nil {
			return err
		}
		m = meta{StartsLost: true}
	}
	if !r.resumes() {
		m = meta{}
	}
	m.Format, m.Data, m.Examples = rundir.Format, r.header.Data, r.header.Cut.Digest
	if source := r.learner.Pretrained; source != nil {
		m.Pretrained = source.Name + "@" + source.Revision
	}
	now := start{Time: time.Now().Truncate(time.Second), Step: r.header.Position.Step, Command: os.Args, Platform: machine.PlatformOf(r.device)}
	if r.header.Config.HasRegisteredPart() {
		if now.Program, err = machine.Program(); err != nil {
			return err
		}
	}
	m.Starts = append(m.Starts, now)
	r.saver.began = m.Starts[0].Time
	return r.folder.WriteJSON(rundir.Meta, m)
}
