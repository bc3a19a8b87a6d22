package bert

import (
	"fmt"
	"os"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
	"mathtree/internal/safetensor"
)

// modules has transformers' name for each part of the model, by ours.
func (a *Architecture) modules() map[string]string {
	names := map[string]string{
		"pieces": "embeddings.word_embeddings", "positions": "embeddings.position_embeddings",
		"segments": "embeddings.token_type_embeddings", "norm": "embeddings.LayerNorm",
	}
	for i := range a.Layers {
		for ours, theirs := range map[string]string{
			"query": "attention.self.query", "key": "attention.self.key", "value": "attention.self.value",
			"mix": "attention.output.dense", "mix_norm": "attention.output.LayerNorm",
			"expand": "intermediate.dense", "contract": "output.dense", "norm": "output.LayerNorm",
		} {
			names[layers.Name(i)+"."+ours] = fmt.Sprintf("encoder.layer.%d.%s", i, theirs)
		}
	}
	return names
}

// Load fills the weights that [New] declared under a prefix from a file in safetensors' format.
func (a *Architecture) Load(path string, device *cgo.Device, weights nn.Weights, prefix string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := safetensors.Deserialize(content)
	if err != nil {
		return fmt.Errorf(`%s is damaged or cut short (%w); copy it again, or for a download, run "mathtree data get --model NAME"`, path, err)
	}
	// A model with a head has its body under its kind's name, and the first files called a norm's weights gamma and beta.
	stored, modern := map[string]safetensors.TensorView{}, strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	for _, tensor := range file.Tensors() {
		stored[modern.Replace(strings.TrimPrefix(tensor.Name, a.Kind+"."))] = tensor.TensorView
	}
	for ours, theirs := range a.modules() {
		for _, part := range []string{".weight", ".bias"} {
			if weight, declared := weights[prefix+ours+part]; declared {
				if err := safetensor.Fill(device, weight, stored[theirs+part], "use the config.json that came with these weights"); err != nil {
					return fmt.Errorf("%s: %s %w", path, theirs+part, err)
				}
			}
		}
	}
	return nil
}
