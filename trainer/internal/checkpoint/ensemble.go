package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"mathtree/cgo"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rank"
)

// ensembleFormat starts at 2, so that a build without ensembles asks to be upgraded.
const ensembleFormat = 2

type storedEnsemble struct {
	Format  int               `json:"format"`
	Rule    rank.Rule         `json:"rule"`
	Members []json.RawMessage `json:"members"` // each a storedHeader
}

// A File is an open checkpoint of one model, or of an ensemble.
type File struct {
	Members []*Checkpoint
	Rule    *rank.Rule // nil for one model
	archive archive
}

// Close closes the file.
func (f *File) Close() { f.archive.Close() }

func (f *File) readEnsemble(path string, encoded []byte) error {
	var stored storedEnsemble
	switch err := json.Unmarshal(encoded, &stored); {
	case stored.Format > ensembleFormat:
		return tooNew(stored.Format, ensembleFormat)
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", headerFile, err)
	case len(stored.Members) == 0:
		return fmt.Errorf("%s lacks its members", headerFile)
	case stored.Rule.Name != rank.Sum && stored.Rule.Name != rank.Likeliest:
		return fmt.Errorf("it is an ensemble by the rule %q, which this build lacks; upgrade mathtree", stored.Rule.Name)
	}
	f.Rule = &stored.Rule
	for i, header := range stored.Members {
		if err := f.readMember(path, export.MemberName(i)+".", header); err != nil {
			return fmt.Errorf("member %d: %w", i+1, err)
		}
	}
	return nil
}

// Models is what a file holds, on a device until Free.
type Models struct {
	Members []Member
	Rule    *rank.Rule // nil for one model
}

// A Member is one of them.
type Member struct {
	Header
	Model *model.Model
}

// Load reads every model of a file. It runs none of the code there.
func Load(path string, device *cgo.Device) (Models, error) {
	file, err := OpenAny(path)
	if err != nil {
		return Models{}, err
	}
	defer file.Close()
	models := Models{Rule: file.Rule}
	for _, member := range file.Members {
		m, err := member.Model(device)
		if err != nil {
			models.Free()
			return Models{}, err
		}
		models.Members = append(models.Members, Member{member.Header, m})
	}
	return models, nil
}

// Free releases the weights.
func (m Models) Free() {
	for _, member := range m.Members {
		member.Model.Free()
	}
}

// WriteTorchScript fills an empty file with the models, without the state of their training.
func (m Models) WriteTorchScript(file *os.File) error {
	script, header, err := m.script()
	if err != nil {
		return err
	}
	script.Files = map[string][]byte{headerFile: header}
	return script.Write(m.Members[0].Model.Device, file)
}

func (m Models) script() (_ cgo.Script, header []byte, _ error) {
	if m.Rule == nil {
		return m.Members[0].script()
	}
	stored := storedEnsemble{Format: ensembleFormat, Rule: *m.Rule}
	var members []export.Member
	for _, member := range m.Members {
		members = append(members, export.Member{Model: member.Model, Config: member.Config})
		own, err := member.encoded()
		if err != nil {
			return cgo.Script{}, nil, err
		}
		stored.Members = append(stored.Members, own)
	}
	header, err1 := json.Marshal(stored)
	script, err2 := export.Ensemble(members, *m.Rule)
	return script, header, errors.Join(err1, err2)
}
