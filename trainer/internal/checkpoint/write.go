package checkpoint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"mathtree/cgo"
	"mathtree/internal/script"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/model"
)

// script is the models as TorchScript, without their weights.
func (m Models) script() script.Script {
	if m.Rule == nil {
		return export.Script(m.Members[0].Model, m.Members[0].Config.Search)
	}
	var members []export.Member
	for _, member := range m.Members {
		members = append(members, export.Member{Model: member.Model, Config: member.Config})
	}
	return export.Ensemble(members, *m.Rule)
}

func (m Models) header() ([]byte, error) {
	if m.Rule == nil {
		return json.Marshal(m.Members[0].stored())
	}
	var members []storedHeader
	for _, member := range m.Members {
		members = append(members, member.stored())
	}
	return json.Marshal(map[string]any{"format": ensembleFormat, "rule": m.Rule, "members": members})
}

// WriteTorchScript fills an empty file with the models, without the state of their training.
func (m Models) WriteTorchScript(file *os.File) error {
	snapshot, err := m.take(nil)
	if err != nil {
		return err
	}
	defer snapshot.Free()
	return snapshot.Write(file)
}

// CheckScript compiles the script of a model that has a user's part, by saving it with no file. Otherwise a slip in it
// would show only at the first save, and lose the training before that.
func CheckScript(header Header, m *model.Model) error {
	if !header.Config.HasRegisteredPart() {
		return nil
	}
	nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer nowhere.Close()
	snapshot, err := Take(header, m, nil)
	if err != nil {
		return err
	}
	defer snapshot.Free()
	if err := snapshot.module.Write(nowhere, nil); err != nil {
		return fmt.Errorf("the model's script does not compile; mend your method Script, or remove it: %w", err)
	}
	return nil
}

// A Snapshot is a checkpoint in the host's memory, until Free. It shares nothing that training changes, so another
// goroutine may save it meanwhile.
type Snapshot struct {
	Position Position
	header   []byte
	module   cgo.Snapshot
}

// Take copies a model as it is now. State is further tensors to store, if any.
func Take(header Header, m *model.Model, state map[string]cgo.Tensor) (Snapshot, error) {
	return Models{Members: []Member{{header, m}}}.take(state)
}

func (m Models) take(state map[string]cgo.Tensor) (s Snapshot, err error) {
	module, first := cgo.Module{Script: m.script(), Parameters: m.weights(), Buffers: state}, m.Members[0]
	s.Position = first.Position
	s.Position.Epochs = slices.Clone(s.Position.Epochs)
	if s.header, err = m.header(); err == nil {
		s.module, err = module.Snapshot(first.Model.Device)
	}
	if err != nil {
		return Snapshot{}, fmt.Errorf("cannot copy the model to save it: %w", err)
	}
	return s, nil
}

// Write fills an empty file.
func (s Snapshot) Write(file *os.File) error { return writeTorchScript(file, s.module, s.header) }

// WriteWeights is Write without the state.
func (s Snapshot) WriteWeights(file *os.File) error {
	return writeTorchScript(file, s.module.WithoutBuffers(), s.header)
}

// Free releases the tensors.
func (s Snapshot) Free() { s.module.Free() }

// IsExport reports whether [Models.WriteTorchScript] or [Models.WriteSafetensors] wrote a file. A run's checkpoint has
// a position, or if it has taken no step yet, the optimiser's state.
func IsExport(file *os.File) bool {
	if records, err := readTorchScript(file); err == nil {
		var header Header
		var tensors json.RawMessage
		return records.decode(headerFile, &header) == nil && records.decode(manifestFile, &tensors) == nil &&
			len(header.Position.Epochs)+header.Position.Step == 0 && !bytes.Contains(tensors, []byte(`"adam`))
	}
	var index struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	const lengthBytes, longestIndex = 8, 100 << 20
	err := json.NewDecoder(io.NewSectionReader(file, lengthBytes, longestIndex)).Decode(&index)
	return err == nil && index.Metadata[formatKey] != ""
}
