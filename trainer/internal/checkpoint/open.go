package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
	"mathtree/trainer/internal/rank"
)

// A File is an open checkpoint. Its members have their headers, and after Load their models, which outlive Close.
type File struct {
	Models
	file    *os.File
	fitted  []preprocess.Fitted // of each member
	archive archive
}

// An archive is the content of a file of TorchScript or safetensors.
type archive interface {
	header() (json.RawMessage, error)
	fill(*cgo.Device, map[string]cgo.Tensor) error
}

// Open reads the headers of a model or an ensemble. It runs none of the code in the file.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	f := &File{file: file}
	if err == nil && NamesSafetensors(path) {
		f.archive, err = readSafetensors(file)
	} else if err == nil {
		f.archive, err = readTorchScript(file)
	}
	if err == nil {
		err = f.readHeaders()
	}
	if err != nil {
		f.Close()
		return nil, failure(path, err)
	}
	return f, nil
}

// Close closes the file.
func (f *File) Close() { f.file.Close() }

func (f *File) readHeaders() error {
	encoded, err := f.archive.header()
	if err != nil {
		return err
	}
	var stored struct {
		storedHeader
		Rule    rank.Rule
		Members []storedHeader
	}
	switch err := json.Unmarshal(encoded, &stored); {
	case stored.Members == nil:
		return f.addMember(stored.storedHeader, err)
	case stored.Format > ensembleFormat:
		return tooNew(stored.Format, ensembleFormat)
	case len(stored.Members) == 0:
		return fmt.Errorf("%s lacks its members", headerFile)
	default:
		for i, member := range stored.Members {
			if err := f.addMember(member, err); err != nil {
				return fmt.Errorf("member %d: %w", i+1, err)
			}
		}
	}
	if f.Rule = &stored.Rule; f.Rule.Name != rank.Sum && f.Rule.Name != rank.Likeliest {
		return fmt.Errorf("it is an ensemble by the rule %q, which this build lacks; upgrade mathtree", f.Rule.Name)
	}
	return nil
}

// addMember takes the error of decoding too. A later format may change the other fields' types, so its number is
// judged before any such complaint.
func (f *File) addMember(stored storedHeader, err error) error {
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
	if stored.Config, err = config.Parse("its config", stored.TOML); err != nil {
		return err
	} else if stored.Pretrained != nil && !stored.Config.Encoder.IsPretrained() {
		return fmt.Errorf("%s is damaged: it describes a pretrained model that its encoder lacks", headerFile)
	}
	stored.Config.Data.Reading, stored.knowsChinese = max(stored.Reading, 1), len(stored.Vocabulary.ChineseCounts) > 0
	f.Members, f.fitted = append(f.Members, Member{Header: stored.Header}), append(f.fitted, stored.Fitted)
	return nil
}

func tooNew(found, newest int) error {
	return fmt.Errorf("it has format %d, and this build reads up to %d; upgrade mathtree", found, newest)
}

// Load gives each member its model, on a device until [Models.Free]. If it fails, there is nothing to free.
func (f *File) Load(device *cgo.Device) error {
	info, err := f.file.Stat()
	for i := 0; err == nil && i < len(f.Members); i++ {
		member := &f.Members[i]
		member.Model, err = model.New(device, member.Config.Config, f.fitted[i], model.Draw{FileBytes: info.Size()})
	}
	if err == nil {
		err = f.archive.fill(device, f.weights())
	}
	if err != nil {
		f.Free()
	}
	return failure(f.file.Name(), err)
}

// Fill overwrites tensors, such as the optimiser's state, with the stored ones of the same names.
func (f *File) Fill(device *cgo.Device, tensors map[string]cgo.Tensor) error {
	return failure(f.file.Name(), f.archive.fill(device, tensors))
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read checkpoint %s: %w", path, withoutPath(err))
}

// withoutPath is for a message that names the path itself.
func withoutPath(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}
