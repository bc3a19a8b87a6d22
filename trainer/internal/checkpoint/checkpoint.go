// Package checkpoint stores a model, with or without the state of its training, or an ensemble, as one TorchScript
// archive or safetensors file.
package checkpoint

import (
	"cmp"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/decoder"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
	"mathtree/trainer/internal/rank"
)

const (
	format         = 1
	ensembleFormat = 2 // so that a build without ensembles asks to be upgraded
	headerFile     = "mathtree.json"
	maxSlots       = 10_000 // far more numbers than a text may have
)

// Models is what a checkpoint holds.
type Models struct {
	Members []Member
	Rule    *rank.Rule // nil for one model
}

// A Member is one of them.
type Member struct {
	Header
	Model *model.Model
}

// Free releases the weights.
func (m Models) Free() {
	for _, member := range m.Members {
		member.Model.Free()
	}
}

// prefix starts the stored names of a member's weights.
func (m Models) prefix(member int) string {
	if m.Rule == nil {
		return ""
	}
	return export.MemberName(member) + "."
}

// weights are those of all members, by their stored names.
func (m Models) weights() map[string]cgo.Tensor {
	all := map[string]cgo.Tensor{}
	for i, member := range m.Members {
		for name, weight := range member.Model.Weights {
			all[m.prefix(i)+name] = weight
		}
	}
	return all
}

// A Header is all that a checkpoint holds beside tensors and code.
type Header struct {
	Config   config.Config     `json:"-"`
	Data     map[string]string `json:"data_sha256"`
	Position Position          `json:"position"`
	// TrainedOn includes the problems of train.init_from. The first release left it out.
	TrainedOn audit.Fingerprints `json:"trained_on,omitempty"`
	// ParentUnknown says that TrainedOn lacks those of train.init_from, which had no record of them.
	ParentUnknown bool `json:"parent_unknown,omitempty"`
	// ParentRules are those of data.augment by which train.init_from, or a model before it, had variants drawn.
	ParentRules []string `json:"parent_rules,omitempty"`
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

	Candidates [][]decoder.Candidate `json:"candidates,omitempty"` // of the last revision, if the model makes any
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

func (m Member) stored() storedHeader {
	reading := cmp.Or(m.Config.Data.Reading, dataset.LatestReading)
	return storedHeader{format, m.Config.String(), reading, m.Header, m.Model.Fitted}
}
