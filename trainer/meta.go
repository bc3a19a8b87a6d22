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

// recordStart takes the folder for this process, and writes its meta.json, its config and from now on its log.
func (r *run) recordStart(resumes bool) (err error) {
	if err := r.folder.TakeOver(); err != nil {
		return err
	}
	var m meta
	if rundir.ReadJSON(r.folder.Path(rundir.Meta), &m) != nil || len(m.Starts) == 0 {
		if err := r.folder.SetAside(rundir.Meta); err != nil {
			return err
		}
		m = meta{StartsLost: true}
	}
	if !resumes {
		m = meta{}
	}
	m.Format, m.Data, m.Examples = rundir.Format, r.header.Data, r.header.Cut.Digest
	if source := r.learner.Pretrained; source != nil {
		m.Pretrained = source.Name + "@" + source.Revision
	}
	now := start{time.Now().Truncate(time.Second), r.header.Position.Step, os.Args, "", machine.PlatformOf(r.device)}
	if r.header.Config.HasRegisteredPart() {
		if now.Program, err = machine.Program(); err != nil {
			return err
		}
	}
	m.Starts = append(m.Starts, now)
	r.saver.began = m.Starts[0].Time
	if err := rundir.WriteJSON(r.folder.Write, rundir.Meta, m); err != nil { // first: it makes this a run's folder
		return err
	}
	if err := r.folder.Write(rundir.Config, []byte(r.header.Config.String())); err != nil {
		return err
	}
	r.logFile, err = r.folder.Append(rundir.Log)
	r.log = newLogger(r.logFile, r.options.Log)
	return err
}
