package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/model"
)

func (m Member) encoded() ([]byte, error) {
	return json.Marshal(storedHeader{format, m.Config.String(), cmp.Or(m.Config.Data.Reading, dataset.LatestReading), m.Header, m.Model.Fitted})
}

func (m Member) script() (_ cgo.Script, header []byte, _ error) {
	header, err1 := m.encoded()
	script, err2 := export.Script(m.Model, m.Config.Search)
	return script, header, errors.Join(err1, err2)
}

// CheckScript compiles the script of a model that has a user's part, by saving it to memory. Otherwise a slip in it would show
// only at the first save, and lose the training before that.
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
	script, encoded, err := Member{header, m}.script()
	if err != nil {
		return Snapshot{}, fmt.Errorf("cannot save the model: %w", err)
	}
	script.Buffers, script.Files = state, map[string][]byte{headerFile: encoded}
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
