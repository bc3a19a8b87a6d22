package rundir

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"mathtree/trainer/internal/machine"
)

// format is the version of the folder's layout.
const format = 1

// Provenance is meta.json.
type Provenance struct {
	Format     int               `json:"format"`
	Hashes     map[string]string `json:"data_sha256"`
	Examples   string            `json:"examples_sha256,omitempty"` // their digest; the first two releases had none
	Pretrained string            `json:"pretrained,omitempty"`      // the encoder's name, an @, and its revision
	Starts     []Start           `json:"starts"`
	StartsLost bool              `json:"starts_lost,omitempty"` // the file was rebuilt, without the starts before that
}

// A Start is one process that worked on the run.
type Start struct {
	Time    time.Time `json:"time"`
	Step    int       `json:"step"`
	Command []string  `json:"command"`
	Program string    `json:"program_sha256,omitempty"` // only for a run of a registered encoder or decoder
	machine.Platform
}

// ReadProvenance reads a run's meta.json.
func ReadProvenance(dir string) (p Provenance, err error) {
	err = ReadVersioned(filepath.Join(dir, Meta), format, &p)
	return p, err
}

// RecordStart takes the folder for this process and writes meta.json, with the earlier starts if the run resumes.
func (f *Folder) RecordStart(p Provenance, resumes bool) (began time.Time, _ error) {
	if err := f.takeOver(); err != nil {
		return began, err
	}
	earlier, err := ReadProvenance(f.dir)
	if err != nil || len(earlier.Starts) == 0 {
		if err := f.SetAside(Meta); err != nil {
			return began, err
		}
		earlier = Provenance{StartsLost: true}
	}
	if p.Format = format; resumes {
		p.Starts, p.StartsLost = append(earlier.Starts, p.Starts...), earlier.StartsLost
	}
	return p.Starts[0].Time, WriteJSON(f.Write, Meta, p)
}

// IsRun reports whether a run has started in a folder. Where meta.json is damaged, the events or the log tell.
func IsRun(dir string) bool {
	if events, _ := fs.Glob(os.DirFS(dir), Events+"/events.*.mathtree"); formatOf(dir) > 0 || len(events) > 0 {
		return true
	}
	log, err := os.Open(filepath.Join(dir, Log))
	if err != nil {
		return false
	}
	defer log.Close()
	start, _ := io.ReadAll(io.LimitReader(log, 1<<16))
	return bytes.Contains(start, []byte(`"libtorch":`)) && bytes.Contains(start, []byte(`"message":"device chosen"`))
}

// formatOf is 0 unless the folder's meta.json is a run's, and whole. Other programs have files of that name too.
func formatOf(dir string) int {
	var meta struct {
		Format int
		Data   json.RawMessage `json:"data_sha256"`
	}
	if ReadJSON(filepath.Join(dir, Meta), &meta) != nil || meta.Data == nil && meta.Format <= format {
		return 0
	}
	return meta.Format
}
