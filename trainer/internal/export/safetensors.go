package export

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"mathtree/cgo"
	"mathtree/trainer/internal/rank"
)

type safetensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// Safetensors writes the weights, with the config and the basis as metadata. In an ensemble, which has a rule, each of their
// names starts with its member's.
func Safetensors(file io.Writer, members []Member, rule *rank.Rule) (err error) {
	asJSON := func(value any) string {
		encoded, failure := json.Marshal(value)
		err = errors.Join(err, failure)
		return string(encoded)
	}
	metadata := map[string]string{"format": "pt", "mathtree_format": "1"}
	if rule != nil {
		metadata["mathtree_format"], metadata["rule"], metadata["members"] = "2", asJSON(rule), asJSON(len(members))
	}
	index := map[string]any{"__metadata__": metadata}
	var values []float32
	for i, member := range members {
		m, prefix := member.Model, ""
		if rule != nil {
			prefix = MemberName(i) + "."
		}
		metadata[prefix+"config"] = member.Config.String()
		for key, value := range map[string]any{"pretrained": m.Pretrained, "vocabulary": m.Vocabulary, "slots": m.Slots, "kept": m.Kept, "traits": m.Traits} {
			metadata[prefix+key] = asJSON(value)
		}
		err = errors.Join(err, cgo.Run(m.Device, func(s *cgo.Scope) {
			for _, name := range slices.Sorted(maps.Keys(m.Weights)) {
				start := len(values)
				values = append(values, m.Weights[name].In(s).Floats()...)
				index[prefix+name] = safetensor{"F32", m.Weights[name].Shape(), [2]int{4 * start, 4 * len(values)}}
			}
		}))
	}
	encoded := []byte(asJSON(index))
	if err != nil {
		return err
	}

	encoded = append(encoded, bytes.Repeat([]byte(" "), -len(encoded)&7)...) // aligns the values
	for _, part := range []any{uint64(len(encoded)), encoded, values} {
		if err := binary.Write(file, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}
