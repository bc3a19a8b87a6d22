package checkpoint

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"mathtree/cgo"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/model"
)

// script is the models as a TorchScript module, with their header.
func (m Models) script() (script cgo.Module, err error) {
	var members []export.Member
	var headers []storedHeader
	for _, member := range m.Members {
		members = append(members, export.Member{Model: member.Model, Config: member.Config})
		headers = append(headers, member.stored())
	}
	var header any = headers[0]
	if m.Rule == nil {
		script = export.Module(members[0].Model, members[0].Config.Search)
	} else {
		script = export.Ensemble(members, *m.Rule)
		header = map[string]any{"format": ensembleFormat, "rule": m.Rule, "members": headers}
	}
	encoded, err := json.Marshal(header)
	script.Files = map[string][]byte{headerFile: encoded}
	return script, err
}

// WriteTorchScript fills an empty file with the models, without the state of their training.
func (m Models) WriteTorchScript(file *os.File) error {
	script, err := m.script()
	if err != nil {
		return err
	}
	return script.Write(m.Members[0].Model.Device, file)
}

// CheckScript compiles the script of a model that has a user's part, by saving it to memory. Otherwise a slip in it
// would show only at the first save, and lose the training before that.
func CheckScript(header Header, m *model.Model) error {
	if !header.Config.HasRegisteredPart() {
		return nil
	}
	descriptor, err := unix.MemfdCreate("checkpoint", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(descriptor), "checkpoint")
	defer file.Close()
	if err := (Models{Members: []Member{{header, m}}}).WriteTorchScript(file); err != nil {
		return fmt.Errorf("the model's script does not compile; mend your method Script, or remove it: %w", err)
	}
	return nil
}

// A Snapshot is a checkpoint in the host's memory, until Free. It shares nothing that training changes, so another
// goroutine may save it meanwhile.
type Snapshot struct {
	Position Position
	module   cgo.Snapshot
}

// Take copies a model as it is now. State is further tensors to store, if any.
func Take(header Header, m *model.Model, state map[string]cgo.Tensor) (Snapshot, error) {
	script, err := Models{Members: []Member{{header, m}}}.script()
	if err != nil {
		return Snapshot{}, fmt.Errorf("cannot save the model: %w", err)
	}
	script.Buffers = state
	module, err := script.Snapshot(m.Device)
	if err != nil {
		return Snapshot{}, fmt.Errorf("cannot copy the model to save it: %w", err)
	}
	header.Position.Epochs = slices.Clone(header.Position.Epochs)
	return Snapshot{header.Position, module}, nil
}

// Write fills a file.
func (s Snapshot) Write(file *os.File) error { return s.module.Write(file) }

// WriteWeights is Write without the state.
func (s Snapshot) WriteWeights(file *os.File) error { return s.module.WithoutBuffers().Write(file) }

// Free releases the tensors.
func (s Snapshot) Free() { s.module.Free() }
