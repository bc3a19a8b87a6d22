package checkpoint

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rank"
)

// A sample is a safetensors file in its parts. It has no digest, which would refuse every change.
type sample struct {
	index    map[string]any
	metadata map[string]any
	values   []byte
}

// A bench opens files that differ from its samples: Seq2Tree, a retrieval model, a template model on BERT, and an ensemble.
type bench struct {
	samples  []sample
	device   *cgo.Device
	problems []dataset.Problem
	path     string
}

func newBench(t testing.TB) *bench {
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu", Threads: 1})
	testkit.Check(t, err)
	splits, _ := testkit.Data(t, "synthetic")
	splits = &dataset.Splits{Train: splits.Train[:6]}
	b, bert := &bench{device: device, problems: splits.Train[:2], path: filepath.Join(t.TempDir(), "m.safetensors")}, t.TempDir()
	testkit.Check(t, tinybert.Write(bert, tinybert.BERT))
	var members []Member
	for _, own := range []string{
		"decoder.name = 'seq2tree'\npreprocess.number_traits = true\npreprocess.index_numbers = true",
		`decoder.name = "retrieval"`,
		"decoder.name = 'template'\nencoder.name = 'pretrained'\nencoder.pretrained.model = '" + bert + "'",
	} {
		keys, err := config.Parse("sample", "data.min_word_count = 2\nencoder.embedding = 4\nencoder.hidden = 4\nencoder.layers = 1\n"+own)
		testkit.Check(t, err)
		learner, _, err := batches.NewLearner(device, keys, splits, batches.Origin{})
		testkit.Check(t, err)
		defer learner.Free()
		members = append(members, Member{Header{Config: keys}, learner.Model})
	}
	for _, models := range []Models{{members[:1], nil}, {members[1:2], nil}, {members[2:], nil}, {members[:2], &rank.Rule{Name: rank.Sum}}} {
		content, err := models.safetensors()
		testkit.Check(t, err)
		end := 8 + binary.LittleEndian.Uint64(content)
		s := sample{values: content[end:]}
		testkit.Check(t, json.Unmarshal(content[8:end], &s.index))
		s.metadata = s.index["__metadata__"].(map[string]any)
		delete(s.metadata, digestKey)
		b.samples = append(b.samples, s)
		testkit.Check(t, b.try(t, s, s.with("", "")))
	}
	return b
}

// with is the sample's index, with one entry of its metadata set.
func (s sample) with(key, value string) []byte {
	index, metadata := maps.Clone(s.index), maps.Clone(s.metadata)
	index["__metadata__"], metadata[key] = metadata, value
	encoded, _ := json.Marshal(index)
	return encoded
}

// try opens a sample's values under an index, and solves with them. That may fail, but must not panic.
func (b *bench) try(t testing.TB, s sample, index []byte) error {
	testkit.Check(t, os.WriteFile(b.path, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(index))), index, s.values), 0o666))
	file, failure := Open(b.path)
	if failure != nil {
		return failure
	}
	defer file.Close()
	if err := file.Load(b.device); err != nil {
		return err
	}
	defer file.Free()
	for _, member := range file.Members {
		beams, err := member.Model.Predict(member.Model.Reread(b.problems), decoder.Search{Beam: 2, MaxNodes: 3})
		if failure = errors.Join(failure, err); err == nil {
			rank.Rank(nil, beams[0])
		}
	}
	return failure
}

// FuzzMetadata covers TorchScript's mathtree.json too, which is put together from these entries.
func FuzzMetadata(f *testing.F) {
	b := newBench(f)
	for i, s := range b.samples {
		for _, key := range []string{"config", "vocabulary", "slots", "kept", "traits", "pretrained", "rule", "members"} {
			if value, found := s.metadata[key].(string); found && value != "null" {
				f.Add(uint8(i), key, value)
				f.Add(uint8(i), key, "null")
			}
		}
		f.Add(uint8(i), "pretrained", "{}")
		f.Add(uint8(i), "members", "[null]")
		f.Add(uint8(i), "kept", `[{"words":[-1,999],"template":[0,-1,999]},{"template":[]}]`)
	}
	f.Fuzz(func(t *testing.T, which uint8, key, value string) {
		s := b.samples[int(which)%len(b.samples)]
		_ = b.try(t, s, s.with(key, value))
	})
}

func FuzzSafetensorsHeader(f *testing.F) {
	b := newBench(f)
	s := b.samples[1] // which has the fewest weights
	f.Add(s.with("config", "encoder.embedding = 4\ndecoder.name = 'retrieval'"))
	f.Add([]byte(`{"__metadata__":{"mathtree_format":"2","members":"9"},"a":{"dtype":"F16","shape":[4294967296,4294967296],"data_offsets":[0,8]}}`))
	f.Fuzz(func(t *testing.T, index []byte) { _ = b.try(t, s, index) })
}

func TestASmallFileGetsNoRoomForALargeModel(t *testing.T) {
	b := newBench(t)
	s := b.samples[0]
	testkit.WantError(t, b.try(t, s, s.with("config", "encoder.hidden = 8192")), "more weights than it holds")
	testkit.WantError(t, b.try(t, s, s.with("slots", "4000000000")), "claims 4000000000 slots")
}
