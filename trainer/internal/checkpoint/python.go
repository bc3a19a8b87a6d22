package checkpoint

import (
	"encoding/json"
	"errors"

	"github.com/BurntSushi/toml"

	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/rundir"
	"mathtree/trainer/internal/safewrite"
)

// PythonFiles is the folder that plain Python runs, by the names of its files, without the card.
func (m Models) PythonFiles() (map[string][]byte, error) {
	script, _, err := m.script()
	if err != nil {
		return nil, err
	}
	weights, err1 := m.safetensors()
	source, tables, err2 := export.Python(script, weights)
	configs, err3 := m.configs()
	return map[string][]byte{
		rundir.Weights: weights, safewrite.PythonSource: source, safewrite.PythonTables: tables, safewrite.ConfigJSON: configs,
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
	encoded, err := json.MarshalIndent(all, "", "  ")
	return append(encoded, '\n'), err
}
