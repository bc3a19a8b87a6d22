package bert

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"mathtree/cgo"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error is %v, want one with %q", err, text)
	}
}

func zeros(kind safetensors.DType, shape ...int) safetensors.TensorView {
	sizes, bytes := []uint64{}, kind.Size()
	for _, size := range shape {
		sizes, bytes = append(sizes, uint64(size)), bytes*uint64(size)
	}
	return must(safetensors.NewTensorView(kind, sizes, make([]byte, bytes)))
}

const tinyConfig = `{"model_type": "bert", "vocab_size": 9, "hidden_size": 6, "num_hidden_layers": 3,
	"num_attention_heads": 2, "intermediate_size": 7, "max_position_embeddings": 8}`

// tinyWeights fit tinyConfig, but for the changes.
func tinyWeights(prefix string, changes map[string]safetensors.TensorView) []byte {
	stored := map[string]safetensors.TensorView{}
	must(0, tiny.eachPart("", func(p part) error {
		stored[prefix+p.theirs] = zeros(safetensors.F32, p.shape...)
		return nil
	}))
	maps.Copy(stored, changes)
	return must(safetensors.Serialize(stored, nil))
}

func writeModel(t *testing.T, config string, weights []byte) (folder string) {
	folder = t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "config.json"), []byte(config), 0o666))
	check(t, os.WriteFile(filepath.Join(folder, "model.safetensors"), weights, 0o666))
	return folder
}

func TestBadWeightsAreRefused(t *testing.T) {
	const name = "encoder.layer.1.output.dense.bias"
	open := func(config string, weights []byte) error {
		_, err := Open(writeModel(t, config, weights))
		return err
	}
	with := func(tensor safetensors.TensorView) []byte {
		return tinyWeights("", map[string]safetensors.TensorView{name: tensor})
	}
	whole := tinyWeights("", nil)
	check(t, open(tinyConfig, whole))
	for _, length := range []int{0, 7, 100, len(whole) - 1} {
		wantError(t, open(tinyConfig, whole[:length]), "model.safetensors is damaged or cut short")
	}
	wantError(t, open(strings.Replace(tinyConfig, "3", "3000000000000", 1), whole), "layer.3.attention.self.key.weight is missing")
	wantError(t, open(tinyConfig, with(zeros(safetensors.F32, 2, 3))), name+" has the shape [2 3], and should have [6]")
	wantError(t, open(tinyConfig, with(zeros(safetensors.I8, 6))), name+" is of type I8")
}

func TestPositionsAreCountedAsTheWeightsWereTrained(t *testing.T) {
	for _, c := range []struct {
		called, prefix string
		first          int
	}{{"roberta", "", 2}, {"roberta", "roberta.", 2}, {"roberta", "bert.", 0}, {"bert", "", 0}, {"bert", "roberta.", 2}} {
		a, err := Open(writeModel(t, strings.Replace(tinyConfig, "bert", c.called, 1), tinyWeights(c.prefix, nil)))
		if err != nil || a.firstPosition() != c.first {
			t.Errorf("%+v starts at %d, with error %v", c, a.firstPosition(), err)
		}
	}
}

// A model that opens can be stored, loaded, and run on its longest text.
func FuzzOpen(f *testing.F) {
	f.Add(tinyConfig, tinyWeights("", nil))
	f.Add(strings.Replace(tinyConfig, `"bert"`, `"roberta", "pad_token_id": 3, "layer_norm_eps": 1e-5`, 1), tinyWeights("roberta.", nil))
	f.Add(`{"model_type": "bert", "hidden_act": "gelu_new", "is_decoder": false}`, []byte("\x02\x00\x00\x00\x00\x00\x00\x00{}"))
	f.Fuzz(func(t *testing.T, config string, stored []byte) {
		folder := writeModel(t, config, stored)
		a, err := Open(folder)
		if err != nil {
			wantError(t, err, folder)
			return
		}
		var restored Architecture
		if check(t, json.Unmarshal(must(json.Marshal(a)), &restored)); restored != a {
			t.Errorf("%+v is restored as %+v", a, restored)
		}
		m, weights := declare(t, a, Tuning{Layers: allLayers})
		check(t, a.Load(filepath.Join(folder, "model.safetensors"), cpu, weights, ""))
		check(t, cgo.Run(cpu, func(s *cgo.Scope) { m.read(s, [][]int{slices.Repeat([]int{a.Pieces - 1}, a.Longest())}) }))
	})
}

func TestOtherArchitecturesAreRefused(t *testing.T) {
	read := func(keys string) error {
		return json.Unmarshal([]byte(`{"model_type": "roberta", "vocab_size": 9, "hidden_size": 6, "num_hidden_layers": 1,
			"num_attention_heads": 2, "intermediate_size": 7, `+keys+`}`), new(Architecture))
	}
	check(t, read(`"pad_token_id": null`))
	for keys, want := range map[string]string{
		`"model_type": "xlm-roberta"`:                     `its model_type is "xlm-roberta"; choose a model whose type is bert or roberta`,
		`"model_type": "other", "intermediate_size": [1]`: `its model_type is "other"`,
		`"model_type": ""`:                                `copy its folder with "cp -rL"`,
		`"layer_norm_eps": -1`:                            "do not fit together",
		`"hidden_act": "relu"`:                            `hidden_act "relu"`,
		`"position_embedding_type": "relative_key"`:       `position_embedding_type "relative_key"`,
		`"is_decoder": true`:                              "is_decoder true",
		`"hidden_size": "wide"`:                           "hidden_size",
		`"num_attention_heads": 0`:                        "do not fit together",
		`"num_attention_heads": 4`:                        "do not fit together",
		`"max_position_embeddings": 4`:                    "do not fit together",
		`"pad_token_id": -2`:                              "do not fit together",
	} {
		wantError(t, read(keys), want)
	}
}
