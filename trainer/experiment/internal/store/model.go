package store

import (
	"errors"

	"mathtree/internal/hub"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// NeededModel names the pretrained model whose files a new run reads. It is empty for a run that has no such model, or
// gets it from the checkpoint that it starts from.
func NeededModel(c config.Config) string {
	if !c.Encoder.IsPretrained() {
		return ""
	}
	name := c.Encoder.Pretrained.Model
	if c.Train.InitFrom != "" {
		if parent, err := checkpoint.Open(rundir.CheckpointAt(c.Train.InitFrom)); err == nil {
			defer parent.Close()
			if theirs := parent.Members[0].Config.Encoder; theirs.IsPretrained() && theirs.Pretrained.Model == name {
				return ""
			}
		}
	}
	return name
}

// revision is empty for no model, and for one that is yet to be downloaded.
func (n *Namer) revision(name string) (string, error) {
	if revision, known := n.revisions[name]; known || name == "" {
		return revision, nil
	}
	model, err := hub.Find(name)
	if err != nil && !errors.Is(err, hub.ErrAbsent) {
		return "", err
	}
	if n.revisions == nil {
		n.revisions = map[string]string{}
	}
	n.revisions[name] = model.Revision
	return model.Revision, nil
}
