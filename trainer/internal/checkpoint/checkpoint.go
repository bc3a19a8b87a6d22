// Package checkpoint stores a model, with or without the state of its training, or an ensemble, as one TorchScript archive
// or safetensors file.
package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
)

const (
	format     = 1
	headerFile = "mathtree.json"
	maxSlots   = 10_000 // far more numbers than a text may have
)

// A Header is all that a checkpoint holds beside tensors and code.
type Header struct {
	Config   config.Config     `json:"-"`
	Data     map[string]string `json:"data_sha256"`
	Position Position          `json:"position"`
	// TrainedOn includes the problems of train.init_from. The first release left it out.
	TrainedOn audit.Fingerprints `json:"trained_on,omitempty"`
	// ParentUnknown says that TrainedOn lacks those of train.init_from, which had no record of them.
	ParentUnknown bool `json:"parent_unknown,omitempty"`
	// Cut gives the run its parts again. It is zero for a run that one of the first two releases began.
	Cut dataset.Cut `json:"cut,omitzero"`

	knowsChinese bool
}

// LastEpoch is the one that the run ends with: train.epochs, or the finished one at which train.patience ran out.
func (h Header) LastEpoch() int {
	train, best, improved := h.Config.Train, -1.0, 0
	for _, epoch := range h.Position.Epochs {
		if epoch.ValidAccuracy == nil || train.Patience == 0 {
			break
		} else if *epoch.ValidAccuracy > best {
			best, improved = *epoch.ValidAccuracy, epoch.Epoch
		} else if epoch.Epoch-improved >= train.Patience {
			return min(epoch.Epoch, train.Epochs)
		}
	}
	return train.Epochs
}

// A Position is how far training has come. With train.seed it is also the whole random state: the order of an
// epoch and the dropout of a step are functions of the seed and their own number.
type Position struct {
	Epochs     []Epoch `json:"epochs"` // those finished
	Step       int     `json:"step"`   // updates in all
	Batch      int     `json:"batch"`  // updates in the epoch under way
	model.Sums         // of their losses
	Seconds    float64 `json:"seconds"` // spent on those
}

// An Epoch is what one pass over the training part gave.
type Epoch struct {
	Epoch                 int                `json:"epoch"` // from 1
	Step                  int                `json:"step"`
	Loss                  float64            `json:"loss"`
	LossTerms             map[string]float64 `json:"loss_terms,omitempty"`
	LearningRate          float64            `json:"learning_rate"`
	Seconds               float64            `json:"train_seconds"`
	ValidAccuracy         *float64           `json:"valid_accuracy,omitempty"`
	ValidLoss             *float64           `json:"valid_loss,omitempty"`
	ValidInvalidTemplates *float64           `json:"valid_invalid_templates,omitempty"`
	Best                  bool               `json:"best"` // so far
}

type storedHeader struct {
	Format  int    `json:"format"`
	TOML    string `json:"config"`
	Reading int    `json:"reading"` // the first release left it out
	Header
	preprocess.Fitted
}

// withoutPath is for a message that names the path itself.
func withoutPath(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}

// A Checkpoint is a model in an open file, whose header has been read.
type Checkpoint struct {
	Header
	path    string
	prefix  string // of its tensors' names
	basis   preprocess.Fitted
	archive archive
}

// An archive is an open file of TorchScript or safetensors.
type archive interface {
	File(name string) ([]byte, error)
	Load(*cgo.Device, map[string]cgo.Tensor) error
	Close() error
}

func openArchive(path string) (archive, error) {
	if NamesSafetensors(path) {
		return openSafetensors(path)
	}
	return cgo.OpenArchive(path)
}

// Open reads the header of a file of one model. It runs none of the code in the file.
func Open(path string) (*Checkpoint, error) {
	file, err := OpenAny(path)
	if err != nil {
		return nil, err
	}
	if file.Rule != nil {
		file.Close()
		return nil, failure(path, errors.New("it is an ensemble, and not one model"))
	}
	return file.Members[0], nil
}

// OpenAny is Open for an ensemble too.
func OpenAny(path string) (*File, error) {
	archive, err := openArchive(path)
	if err != nil {
		return nil, failure(path, err)
	}
	file := &File{archive: archive}
	if err := file.readHeader(path); err != nil {
		file.Close()
		return nil, failure(path, err)
	}
	return file, nil
}

func (f *File) readHeader(path string) error {
	encoded, err := f.archive.File(headerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("mathtree did not write it: it has no %s", headerFile)
	} else if err != nil {
		return err
	}
	var head struct{ Members json.RawMessage }
	if json.Unmarshal(encoded, &head) == nil && head.Members != nil {
		return f.readEnsemble(path, encoded)
	}
	return f.readMember(path, "", encoded)
}

func (f *File) readMember(path, prefix string, encoded []byte) error {
	// A later format may change the other fields' types, so its number is judged before any such complaint.
	var stored storedHeader
	err := json.Unmarshal(encoded, &stored)
	switch {
	case stored.Format > format:
		return tooNew(stored.Format, format)
	case stored.Reading > dataset.LatestReading:
		return errors.New("it reads its data by rules that this build lacks; upgrade mathtree")
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", headerFile, err)
	case stored.Format < 1 || stored.Vocabulary == nil:
		return fmt.Errorf("%s lacks its format or vocabulary", headerFile)
	case stored.Slots < 0 || stored.Slots > maxSlots:
		return fmt.Errorf("%s is damaged: it claims %d slots", headerFile, stored.Slots)
	}
	stored.knowsChinese = len(stored.Vocabulary.ChineseCounts) > 0
	c := &Checkpoint{stored.Header, path, prefix, stored.Fitted, f.archive}
	f.Members = append(f.Members, c)
	c.Config, err = config.Parse("its config", stored.TOML)
	c.Config.Data.Reading = max(stored.Reading, 1)
	if err == nil && stored.Pretrained != nil && !c.Config.Encoder.IsPretrained() {
		return fmt.Errorf("%s is damaged: it describes a pretrained model that its encoder lacks", headerFile)
	}
	return err
}

func tooNew(found, newest int) error {
	return fmt.Errorf("it has format %d, and this build reads up to %d; upgrade mathtree", found, newest)
}

// Close closes the file.
func (c *Checkpoint) Close() { c.archive.Close() }

// Model loads the model onto a device.
func (c *Checkpoint) Model(device *cgo.Device) (*model.Model, error) {
	info, err := os.Stat(c.path)
	if err != nil {
		return nil, failure(c.path, err)
	}
	m, err := model.New(device, c.Config.Config, c.basis, model.Draw{FileBytes: info.Size()})
	if err != nil {
		return nil, failure(c.path, err)
	}
	if err := c.Load(device, m.Weights); err != nil {
		m.Free()
		return nil, err
	}
	return m, nil
}

// Load overwrites tensors with the stored ones of the same names.
func (c *Checkpoint) Load(device *cgo.Device, tensors map[string]cgo.Tensor) error {
	stored := map[string]cgo.Tensor{}
	for name, tensor := range tensors {
		stored[c.prefix+name] = tensor
	}
	return failure(c.path, c.archive.Load(device, stored))
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read checkpoint %s: %w", path, withoutPath(err))
}
