// Package tinybert writes a pretrained model with random weights, for the tests and checks that have no network.
package tinybert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// The kinds of model.
const (
	BERT    = "bert"
	RoBERTa = "roberta"
)

// Longest is the most pieces in a text, with those that start and end it.
const Longest = 512

type size struct {
	layers, width, heads, inner int
	lastCharacter               rune // of the Chinese ones that have a piece
	deviation                   float64
}

// Write makes a tiny model, in a folder that transformers can read too. The same kind always gives the same files.
func Write(folder, kind string) error {
	return size{layers: 3, width: 16, heads: 2, inner: 24, lastCharacter: '小', deviation: 0.2}.write(folder, kind)
}

// WriteFullSize makes a BERT as large as bert-base-chinese, for timing. It takes 400 MB.
func WriteFullSize(folder string) error {
	return size{layers: 12, width: 768, heads: 12, inner: 3072, lastCharacter: '龥', deviation: 0.02}.write(folder, BERT)
}

func (s size) write(folder, kind string) error {
	pieces, files := wordPieces(s.lastCharacter)
	positions, segments, padding := Longest, 2, 0
	if kind == RoBERTa {
		pieces, files = bytePairs()
		positions, segments, padding = Longest+2, 1, 1
	}
	files["config.json"] = asJSON(map[string]any{
		"model_type": kind, "vocab_size": pieces, "hidden_size": s.width, "intermediate_size": s.inner, "num_hidden_layers": s.layers,
		"num_attention_heads": s.heads, "max_position_embeddings": positions, "type_vocab_size": segments, "pad_token_id": padding,
		"layer_norm_eps": 1e-5,
	})
	files["model.safetensors"] = s.weights(pieces, positions, segments)
	err := os.MkdirAll(folder, 0o777)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
	}
	return err
}

// wordPieces spells ASCII by the character, and has a stretch of the Chinese characters; the others are unknown.
func wordPieces(lastCharacter rune) (count int, files map[string]string) {
	pieces := strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] the has many ##ing ， 。 ？")
	for r := '!'; r <= '~'; r++ {
		pieces = append(pieces, string(r), "##"+string(r))
	}
	for r := '一'; r <= lastCharacter; r++ {
		pieces = append(pieces, string(r))
	}
	return len(pieces), map[string]string{"vocab.txt": strings.Join(pieces, "\n") + "\n"}
}

// bytePairs has every byte, and merges a space with the letter after it.
func bytePairs() (count int, files map[string]string) {
	ids, spare := map[string]int{"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "<mask>": 4}, rune(256)
	for r := range rune(256) {
		if r == ' ' || !unicode.IsPrint(r) {
			r, spare = spare, spare+1
		}
		ids[string(r)] = len(ids)
	}
	merges := []string{"h e", "Ġ t", "Ġt he"}
	for _, letter := range "abcdefghijklmnopqrsuvwxyz" { // all but t
		merges = append(merges, "Ġ "+string(letter))
	}
	for _, merge := range merges {
		ids[strings.ReplaceAll(merge, " ", "")] = len(ids)
	}
	return len(ids), map[string]string{"vocab.json": asJSON(ids), "merges.txt": "#version: 0.2\n" + strings.Join(merges, "\n") + "\n"}
}

// weights is a file in safetensors' format.
func (s size) weights(pieces, positions, segments int) string {
	index, data, random := map[string]any{"__metadata__": map[string]string{"format": "pt"}}, []byte{}, rand.New(rand.NewPCG(1, 2))
	add := func(name string, mean float64, shape ...int) {
		start, values := len(data), 1
		for _, length := range shape {
			values *= length
		}
		for range values {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(mean+s.deviation*random.NormFloat64())))
		}
		index[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	linear := func(name string, from, to int) {
		add(name+".weight", 0, to, from)
		add(name+".bias", 0, to)
	}
	norm := func(module string) {
		add(module+"LayerNorm.weight", 1, s.width)
		add(module+"LayerNorm.bias", 0, s.width)
	}
	add("embeddings.word_embeddings.weight", 0, pieces, s.width)
	add("embeddings.position_embeddings.weight", 0, positions, s.width)
	add("embeddings.token_type_embeddings.weight", 0, segments, s.width)
	norm("embeddings.")
	for i := range s.layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(layer+"attention."+name, s.width, s.width)
		}
		norm(layer + "attention.output.")
		linear(layer+"intermediate.dense", s.width, s.inner)
		linear(layer+"output.dense", s.inner, s.width)
		norm(layer + "output.")
	}
	header := asJSON(index)
	return string(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data))
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // maps of numbers and strings cannot fail
	return string(encoded)
}
