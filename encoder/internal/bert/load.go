package bert

import (
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
)

const useTheirConfig = "use the config.json that came with these weights"

// Open reads a folder's config.json, and refuses weights that [Architecture.Load] could not take.
func Open(folder string) (a Architecture, err error) {
	configPath, weightsPath := filepath.Join(folder, "config.json"), filepath.Join(folder, "model.safetensors")
	config, err := os.ReadFile(configPath)
	if err == nil {
		err = json.Unmarshal(config, &a)
	}
	if err != nil {
		return a, fmt.Errorf("%s: %w", configPath, err)
	}
	stored, kind, err := readWeights(weightsPath)
	if err != nil {
		return a, err
	}
	if kind != "" { // some BERTs that were trained in RoBERTa's way are called so, yet count positions as BERT does
		a.Kind = kind
	}
	if err := a.checkSizes(); err != nil {
		return a, fmt.Errorf("%s: %w", configPath, err)
	}
	for p := range a.parts() {
		if err := nn.CheckStored(stored[p.theirs], p.shape, useTheirConfig); err != nil {
			return a, fmt.Errorf("%s: %s %w", weightsPath, p.theirs, err)
		}
	}
	return a, nil
}

// Load fills the weights that [New] declared under a prefix from a file in safetensors' format.
func (a *Architecture) Load(path string, device *cgo.Device, weights nn.Weights, prefix string) error {
	stored, _, err := readWeights(path)
	if err != nil {
		return err
	}
	for p := range a.parts() {
		if err := nn.FillStored(device, weights[prefix+p.ours], stored[p.theirs], useTheirConfig); err != nil {
			return fmt.Errorf("%s: %s %w", path, p.theirs, err)
		}
	}
	return nil
}

// readWeights gives a file's tensors by the names of today's bare model. A model with a head has its body under the
// name of its kind, and the first files called a norm's weights gamma and beta.
func readWeights(path string) (stored map[string]safetensors.TensorView, kind string, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	file, err := safetensors.Deserialize(content)
	if err != nil {
		return nil, "", fmt.Errorf("%s is damaged or cut short (%w); copy it again", path, err)
	}
	body := ""
	for _, candidate := range kinds {
		if _, found := file.Tensor(candidate + "." + wordVectors); found {
			kind, body = candidate, candidate+"."
		}
	}
	stored, modern := map[string]safetensors.TensorView{}, strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	for _, tensor := range file.Tensors() {
		stored[modern.Replace(strings.TrimPrefix(tensor.Name, body))] = tensor.TensorView
	}
	return stored, kind, nil
}

// A part is one weight, under our name and under transformers'.
type part struct {
	ours, theirs string
	shape        []int
}

const wordVectors = "embeddings.word_embeddings.weight"

// parts is lazy, since a config may claim any number of layers.
func (a *Architecture) parts() iter.Seq[part] {
	d := a.Width
	return func(yield func(part) bool) {
		withBias := func(ours, theirs string, shape ...int) bool {
			return yield(part{ours + ".weight", theirs + ".weight", shape}) && yield(part{ours + ".bias", theirs + ".bias", shape[:1]})
		}
		more := yield(part{"pieces.weight", wordVectors, []int{a.Pieces, d}}) &&
			yield(part{"positions.weight", "embeddings.position_embeddings.weight", []int{a.Positions, d}}) &&
			yield(part{"segments.weight", "embeddings.token_type_embeddings.weight", []int{a.Segments, d}}) &&
			withBias("norm", "embeddings.LayerNorm", d)
		for i := 0; more && i < a.Layers; i++ {
			ours, theirs := layers.Name(i)+".", fmt.Sprintf("encoder.layer.%d.", i)
			more = yield(part{ours + "key.weight", theirs + "attention.self.key.weight", []int{d, d}}) // its bias changes nothing
			for _, module := range []part{
				{"query", "attention.self.query", []int{d, d}},
				{"value", "attention.self.value", []int{d, d}},
				{"mix", "attention.output.dense", []int{d, d}},
				{"mix_norm", "attention.output.LayerNorm", []int{d}},
				{"expand", "intermediate.dense", []int{a.Inner, d}},
				{"contract", "output.dense", []int{d, a.Inner}},
				{"norm", "output.LayerNorm", []int{d}},
			} {
				more = more && withBias(ours+module.ours, theirs+module.theirs, module.shape...)
			}
		}
	}
}
