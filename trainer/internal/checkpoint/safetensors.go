package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/nlpodyssey/safetensors"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/trainer/internal/export"
)

const formatKey, digestKey = "mathtree_format", "sha256"

// A file's digest is its SHA-256 with zeros in the digest's own place, so that it covers the metadata too.
var blankDigest = strings.Repeat("0", 2*sha256.Size)

func digestEntry(digest string) []byte { return fmt.Appendf(nil, "%q:%q", digestKey, digest) }

// digestOf is that of a file whose metadata has the stated one.
func digestOf(content []byte, stated string) string {
	before, after, _ := bytes.Cut(content, digestEntry(stated))
	sum := sha256.New()
	for _, part := range [][]byte{before, digestEntry(blankDigest), after} {
		sum.Write(part)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// NamesSafetensors reports whether a path ends as a file of that format does.
func NamesSafetensors(path string) bool { return strings.EqualFold(filepath.Ext(path), ".safetensors") }

// WriteSafetensors writes the weights, with the fields of each header as metadata.
func (m Models) WriteSafetensors(file *os.File) error {
	content, err := m.safetensors()
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}

func (m Models) safetensors() ([]byte, error) {
	views := map[string]view{}
	metadata, err := m.metadata()
	if err := errors.Join(err, cgo.Run(m.Members[0].Model.Device, func(s *cgo.Scope) {
		for name, weight := range m.weights() {
			views[name] = viewOf(weight.In(s))
		}
	})); err != nil {
		return nil, err
	}
	content, err := safetensors.Serialize(views, metadata)
	if err == nil {
		copy(content[bytes.Index(content, digestEntry(blankDigest)):], digestEntry(digestOf(content, blankDigest)))
	}
	return content, err
}

// A view has a shape of its own, as the library's cannot be that of a scalar.
type view struct {
	safetensors.TensorView
	shape []uint64
}

func (v view) Shape() []uint64 { return v.shape }

func viewOf(weight cgo.Tensor) view {
	values, shape := weight.Floats(), []uint64{}
	for _, size := range weight.Shape() {
		shape = append(shape, uint64(size))
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values) // neither can fail on a list of floats
	flat, _ := safetensors.NewTensorView(safetensors.F32, []uint64{uint64(len(values))}, data)
	return view{flat, shape}
}

func (m Models) metadata() (map[string]string, error) {
	metadata := map[string]string{"format": "pt", formatKey: fmt.Sprint(format), digestKey: blankDigest}
	if m.Rule != nil {
		rule, _ := json.Marshal(m.Rule) // a name and a similarity
		metadata[formatKey], metadata["members"] = fmt.Sprint(ensembleFormat), fmt.Sprint(len(m.Members))
		metadata["rule"] = string(rule)
	}
	for i, member := range m.Members {
		null := json.RawMessage("null")
		fields := map[string]json.RawMessage{"kept": null, "traits": null, "pretrained": null}
		header, err := json.Marshal(member.stored())
		if err := errors.Join(err, json.Unmarshal(header, &fields)); err != nil {
			return nil, err
		}
		fields["config"] = []byte(member.Config.String())
		for key, value := range fields {
			if key != "format" && key != "position" {
				metadata[m.prefix(i)+key] = string(value)
			}
		}
	}
	return metadata, nil
}

// A safetensorsFile is an archive whose header is put together from its metadata.
type safetensorsFile struct {
	tensors  safetensors.SafeTensors
	metadata map[string]string
	isWhole  func() bool
}

func readSafetensors(file *os.File) (archive, error) {
	content, err := io.ReadAll(file)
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
	stated, hasDigest := index.Metadata()[digestKey] // the first two releases wrote none
	isWhole := sync.OnceValue(func() bool { return !hasDigest || digestOf(content, stated) == stated })
	return safetensorsFile{tensors, index.Metadata(), isWhole}, err
}

func (f safetensorsFile) header() (json.RawMessage, error) {
	fields := map[string]map[string]any{} // by member, which is "" for the file's own
	for key, value := range f.metadata {
		member, field, ofMember := strings.Cut(key, ".")
		if !ofMember {
			member, field = "", key
		}
		if fields[member] == nil {
			fields[member] = map[string]any{"format": format}
		}
		if fields[member][field] = value; json.Valid([]byte(value)) {
			fields[member][field] = json.RawMessage(value)
		}
	}
	header := fields[""]
	if count, err := strconv.Atoi(f.metadata["members"]); err == nil {
		var members []any
		for i := range min(count, len(f.metadata)) {
			members = append(members, fields[export.MemberName(i)])
		}
		header["members"] = members
	}
	header["format"] = header[formatKey]
	return json.Marshal(header)
}

func (f safetensorsFile) fill(device *cgo.Device, tensors map[string]cgo.Tensor) error {
	if !f.isWhole() {
		return errors.New("it is damaged, or was changed: it does not match its own sha256; copy or export it again")
	}
	for name, tensor := range tensors {
		stored, _ := f.tensors.Tensor(name)
		if err := nn.FillStored(device, tensor, stored, "export the model again"); err != nil {
			return fmt.Errorf("tensor %s %w", name, err)
		}
	}
	return nil
}
