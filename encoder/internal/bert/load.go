package bert

import (
	"encoding/json"
	"fmt"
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
	return a, a.eachPart(weightsPath, func(p part) error {
		return nn.CheckStored(stored[p.theirs], p.shape, useTheirConfig)
	})
}

// Load fills the weights that [New] declared under a prefix from a file in safetensors' format.
func (a *Architecture) Load(path string, device *cgo.Device, weights nn.Weights, prefix string) error {
	stored, _, err := readWeights(path)
	if err != nil {
		return err
	}
	return a.eachPart(path, func(p part) error {
		return nn.FillStored(device, weights[prefix+p.ours], stored[p.theirs], useTheirConfig)
	})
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
		return nil, "", fmt.Errorf(`%s is damaged or cut short (%w); copy it again, or run "git lfs pull"`, path, err)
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

// eachPart stops at the first failure, since a config may claim any number of layers.
func (a *Architecture) eachPart(path string, use func(part) error) (err error) {
	visit := func(ours, theirs string, shape ...int) {
		if err == nil {
			if err = use(part{ours, theirs, shape}); err != nil {
				err = fmt.Errorf("%s: %s %w", path, theirs, err)
			}
		}
	}
	withBias := func(ours, theirs string, shape ...int) {
		visit(ours+".weight", theirs+".weight", shape...)
		visit(ours+".bias", theirs+".bias", shape[0])
	}
	d := a.Width
	visit("pieces.weight", wordVectors, a.Pieces, d)
	visit("positions.weight", "embeddings.position_embeddings.weight", a.Positions, d)
	visit("segments.weight", "embeddings.token_type_embeddings.weight", a.Segments, d)
	withBias("norm", "embeddings.LayerNorm", d)
	for i := 0; err == nil && i < a.Layers; i++ {
		ours, theirs := layers.Name(i)+".", fmt.Sprintf("encoder.layer.%d.", i)
		visit(ours+"key.weight", theirs+"attention.self.key.weight", d, d) // its bias changes nothing
		withBias(ours+"query", theirs+"attention.self.query", d, d)
		withBias(ours+"value", theirs+"attention.self.value", d, d)
		withBias(ours+"mix", theirs+"attention.output.dense", d, d)
		withBias(ours+"mix_norm", theirs+"attention.output.LayerNorm", d)
		withBias(ours+"expand", theirs+"intermediate.dense", a.Inner, d)
		withBias(ours+"contract", theirs+"output.dense", d, a.Inner)
		withBias(ours+"norm", theirs+"output.LayerNorm", d)
	}
	return err
}
