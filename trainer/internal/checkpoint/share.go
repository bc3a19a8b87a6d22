package checkpoint

import (
	"errors"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/rundir"
)

// Shared is the models with no path of this machine, and no record of a user's problems. The weights are not copied.
func (m Models) Shared() Models {
	m.Members = slices.Clone(m.Members)
	for i := range m.Members {
		member := &m.Members[i]
		keys, own := &member.Config, new(*member.Model)
		member.Model, member.Cut.Members = own, "" // the digest vouches for parts that are cut anew
		member.Position.Candidates = nil           // the equations of the training part
		if keys.IsPrivate() {
			// Earlier releases kept rare words. Whoever knows a wording can search its fingerprint for the numbers.
			own.Vocabulary, member.TrainedOn = own.Vocabulary.WithoutRareWords(), nil
		}
		isLocal := own.Pretrained == nil || strings.HasPrefix(own.Pretrained.Revision, "sha256:") // not the Hub's
		if *keys = keys.WithoutFolders(isLocal); isLocal && own.Pretrained != nil {
			own.Pretrained = new(*own.Pretrained)
			own.Pretrained.Name = config.BaseName(own.Pretrained.Name)
		}
	}
	return m
}

// PythonFiles is the folder that plain Python runs, by the names of its files, without the card.
func (m Models) PythonFiles() (map[string][]byte, error) {
	weights, err1 := m.safetensors()
	source, tables, err2 := export.Python(m.script(), weights)
	configs, err3 := m.configs()
	return map[string][]byte{
		rundir.Weights: weights, rundir.ConfigJSON: configs,
		rundir.PythonSource: source, rundir.PythonTables: tables,
	}, errors.Join(err1, err2, err3)
}

// configs is for people and the Hub to read. The weights have their own copy.
func (m Models) configs() ([]byte, error) {
	members := make([]map[string]any, len(m.Members))
	for i, member := range m.Members {
		if err := toml.Unmarshal([]byte(member.Config.String()), &members[i]); err != nil {
			return nil, err
		}
	}
	all := members[0]
	if m.Rule != nil {
		all = map[string]any{"rule": m.Rule, "members": members}
	}
	all["model_type"], all["format"] = "mathtree", 1
	return rundir.Indented(all)
}
