package checkpoint

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"mathtree/cgo"
	"mathtree/internal/safetensor"
	"mathtree/trainer/internal/export"
)

const formatKey = "mathtree_format"

// NamesSafetensors reports whether a path ends as a file of that format does.
func NamesSafetensors(path string) bool { return strings.EqualFold(filepath.Ext(path), ".safetensors") }

// WriteSafetensors writes the weights, with the fields of the header as metadata. In an ensemble, each of their names starts
// with its member's.
func (m Models) WriteSafetensors(file io.Writer) error {
	metadata := map[string]string{"format": "pt", formatKey: fmt.Sprint(format)}
	if m.Rule != nil {
		rule, err := json.Marshal(m.Rule)
		if err != nil {
			return err
		}
		metadata[formatKey], metadata["rule"], metadata["members"] = fmt.Sprint(ensembleFormat), string(rule), fmt.Sprint(len(m.Members))
	}
	index := map[string]any{"__metadata__": metadata}
	var values []float32
	for i, member := range m.Members {
		prefix, weights := "", member.Model.Weights
		if m.Rule != nil {
			prefix = export.MemberName(i) + "."
		}
		fields := map[string]json.RawMessage{"kept": []byte("null"), "traits": []byte("null"), "pretrained": []byte("null")}
		header, err := member.encoded()
		if err = errors.Join(err, json.Unmarshal(header, &fields), cgo.Run(member.Model.Device, func(s *cgo.Scope) {
			for _, name := range slices.Sorted(maps.Keys(weights)) {
				start := len(values)
				values = append(values, weights[name].In(s).Floats()...)
				index[prefix+name] = map[string]any{"dtype": "F32", "shape": weights[name].Shape(), "data_offsets": []int{4 * start, 4 * len(values)}}
			}
		})); err != nil {
			return err
		}
		for key, value := range fields {
			if key != "format" && key != "position" {
				metadata[prefix+key] = string(value)
			}
		}
		metadata[prefix+"config"] = member.Config.String()
	}
	encoded, err := json.Marshal(index)
	encoded = append(encoded, bytes.Repeat([]byte(" "), -len(encoded)&7)...) // aligns the values
	for _, part := range []any{uint64(len(encoded)), encoded, values} {
		if err == nil {
			err = binary.Write(file, binary.LittleEndian, part)
		}
	}
	return err
}

// A safetensorsFile is an archive whose one file, the header, is put together from its metadata.
type safetensorsFile struct {
	tensors  safetensors.SafeTensors
	metadata map[string]string
}

func openSafetensors(path string) (archive, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tensors, err := safetensors.Deserialize(content)
	if err != nil {
		return nil, fmt.Errorf("not a safetensors file, or cut short: %w", err)
	}
	_, index, err := safetensors.ReadMetadata(content)
	if err == nil && index.Metadata()[formatKey] == "" {
		err = errors.New("mathtree did not write it: its metadata has no " + formatKey)
	}
	return safetensorsFile{tensors, index.Metadata()}, err
}

func (f safetensorsFile) File(name string) ([]byte, error) {
	if name != headerFile {
		return nil, fs.ErrNotExist
	}
	fieldsUnder := func(prefix string) map[string]any {
		fields := map[string]any{}
		for key, value := range f.metadata {
			if field, found := strings.CutPrefix(key, prefix); found && json.Valid([]byte(value)) {
				fields[field] = json.RawMessage(value)
			} else if found {
				fields[field] = value
			}
		}
		fields["format"] = format
		return fields
	}
	header := fieldsUnder("")
	if count, err := strconv.Atoi(f.metadata["members"]); err == nil {
		var members []any
		for i := range min(count, len(f.metadata)) {
			members = append(members, fieldsUnder(export.MemberName(i)+"."))
		}
		header = map[string]any{"rule": header["rule"], "members": members, formatKey: header[formatKey]}
	}
	header["format"] = header[formatKey]
	return json.Marshal(header)
}

func (f safetensorsFile) Load(device *cgo.Device, tensors map[string]cgo.Tensor) error {
	for name, tensor := range tensors {
		stored, _ := f.tensors.Tensor(name)
		if err := safetensor.Fill(device, tensor, stored, "export the model again"); err != nil {
			return fmt.Errorf("tensor %s %w", name, err)
		}
	}
	return nil
}

func (safetensorsFile) Close() error { return nil }
