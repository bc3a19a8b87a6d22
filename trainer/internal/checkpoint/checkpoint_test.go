package checkpoint

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset/audit"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rank"
)

// tiny is an untrained model, with a header.
func tiny(t *testing.T, recipe string) Member {
	t.Helper()
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu", Threads: 1})
	testkit.Check(t, err)
	keys, err := config.Parse("tiny", "encoder = { embedding = 4, hidden = 4, layers = 1 }\n"+recipe)
	testkit.Check(t, err)
	all, _ := testkit.Data(t, "synthetic")
	splits := *all
	splits.Train, splits.Valid, splits.Test = all.Train[:6], nil, nil
	learner, _, err := batches.NewLearner(device, keys, &splits, batches.Origin{})
	testkit.Check(t, err)
	t.Cleanup(learner.Free)
	header := Header{Config: keys, Data: map[string]string{"data.train": "ab"}, TrainedOn: audit.Fingerprints{3, 1 << 63}}
	return Member{header, learner.Model}
}

func saved(t *testing.T, name string, write func(*os.File) error) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), name))
	testkit.Check(t, err)
	defer file.Close()
	testkit.Check(t, write(file))
	return file.Name()
}

func valuesOf(t *testing.T, device *cgo.Device, tensors map[string]cgo.Tensor) map[string][]float32 {
	t.Helper()
	values := map[string][]float32{}
	testkit.Check(t, cgo.Run(device, func(s *cgo.Scope) {
		for name, tensor := range tensors {
			values[name] = tensor.In(s).Floats()
		}
	}))
	return values
}

// loaded frees the models when the test ends.
func loaded(t *testing.T, path string, device *cgo.Device) (Models, error) {
	file, err := Open(path)
	if err != nil {
		return Models{}, err
	}
	defer file.Close()
	if err := file.Load(device); err != nil {
		return Models{}, err
	}
	t.Cleanup(file.Free)
	return file.Models, nil
}

func isExport(t *testing.T, path string) bool {
	file, err := os.Open(path)
	testkit.Check(t, err)
	defer file.Close()
	return IsExport(file)
}

func TestModelsComeBackFromEitherFormat(t *testing.T) {
	gts := tiny(t, "train.seed = 7\ndata.min_constant_count = 99") // so that a weight has no values
	lookup := tiny(t, "train.seed = 8\ndecoder.name = 'retrieval'")
	device := gts.Model.Device
	for _, want := range []Models{{[]Member{gts}, nil}, {[]Member{gts, lookup}, &rank.Rule{Name: rank.Sum, Threshold: 0.25}}} {
		for name, write := range map[string]func(*os.File) error{"m.pt": want.WriteTorchScript, "m.SafeTensors": want.WriteSafetensors} {
			path := saved(t, name, write)
			got, err := loaded(t, path, device)
			testkit.Check(t, err)
			if !reflect.DeepEqual(got.Rule, want.Rule) || !isExport(t, path) ||
				!reflect.DeepEqual(valuesOf(t, device, got.weights()), valuesOf(t, device, want.weights())) {
				t.Errorf("%s of %d members has another rule or other weights, or is no export", name, len(want.Members))
			}
			for i, member := range got.Members {
				was := want.Members[i]
				if member.Config.String() != was.Config.String() || !slices.Equal(member.TrainedOn, was.TrainedOn) ||
					!reflect.DeepEqual(member.Data, was.Data) || !reflect.DeepEqual(member.Model.Kept, was.Model.Kept) {
					t.Errorf("%s: member %d comes back as %+v", name, i+1, member.Header)
				}
			}
		}
	}
}

func TestASafetensorsViewMayBeOfAScalar(t *testing.T) {
	member := tiny(t, "")
	testkit.Check(t, cgo.Run(member.Model.Device, func(s *cgo.Scope) {
		if v := viewOf(s.Floats([]float32{1})); v.Shape() == nil || len(v.Shape()) > 0 || !bytes.Equal(v.Data(), []byte{0, 0, 0x80, 0x3f}) {
			t.Errorf("the view is %+v", v)
		}
	}))
}

func TestASnapshotKeepsItsMomentAndItsState(t *testing.T) {
	member := tiny(t, "")
	device, state := member.Model.Device, map[string]cgo.Tensor{}
	testkit.Check(t, cgo.Run(device, func(s *cgo.Scope) { state["adam.mean.x"] = s.Floats([]float32{1.5, 2.5}, 2).Keep() }))
	defer state["adam.mean.x"].Free()
	early, err := Take(member.Header, member.Model, state)
	testkit.Check(t, err)
	defer early.Free()
	member.Position = Position{Step: 5, Epochs: []Epoch{{Epoch: 1}}}
	snapshot, err := Take(member.Header, member.Model, state)
	testkit.Check(t, err)
	defer snapshot.Free()
	member.Position.Epochs[0].Epoch = 9
	testkit.Check(t, cgo.Run(device, func(s *cgo.Scope) { state["adam.mean.x"].Assign(s.Floats([]float32{0, 0}, 2)) }))

	fill := func(path string, tensors map[string]cgo.Tensor) error {
		file, err := Open(path)
		testkit.Check(t, err)
		defer file.Close()
		if at := file.Members[0].Position; at.Step != 5 || at.Epochs[0].Epoch != 1 || snapshot.Position.Epochs[0].Epoch != 1 {
			t.Errorf("the position is %+v", at)
		}
		return file.Fill(device, tensors)
	}
	last, best := saved(t, "last.pt", snapshot.Write), saved(t, "best.pt", snapshot.WriteWeights)
	testkit.Check(t, fill(last, state))
	if got := valuesOf(t, device, state)["adam.mean.x"]; !slices.Equal(got, []float32{1.5, 2.5}) {
		t.Errorf("the state is %v", got)
	}
	testkit.WantError(t, fill(best, state), "adam.mean.x is missing")
	testkit.WantError(t, fill(last, map[string]cgo.Tensor{"encoder.embedding.weight": state["adam.mean.x"]}), "needs float32 [2]")
	if isExport(t, last) || isExport(t, best) || isExport(t, saved(t, "early.pt", early.Write)) {
		t.Error("a run's checkpoint passes for an export")
	}
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	testkit.Slow(t)
	member := tiny(t, "decoder.name = 'retrieval'")
	models, device, random := Models{Members: []Member{member}}, member.Model.Device, rand.New(rand.NewPCG(1, 2))
	want := valuesOf(t, device, models.weights())
	for name, write := range map[string]func(*os.File) error{"m.pt": models.WriteTorchScript, "m.safetensors": models.WriteSafetensors} {
		path := saved(t, name, write)
		whole, err := os.ReadFile(path)
		testkit.Check(t, err)
		var inWeight int
		testkit.Check(t, cgo.Run(device, func(s *cgo.Scope) {
			inWeight = bytes.Index(whole, viewOf(member.Model.Weights["encoder.embedding.weight"].In(s)).Data())
		}))
		for _, at := range append(random.Perm(len(whole))[:30], inWeight) {
			damaged := slices.Clone(whole)
			damaged[at] ^= 1
			testkit.Check(t, os.WriteFile(path, damaged, 0o666))
			got, err := loaded(t, path, device)
			if err == nil && !reflect.DeepEqual(valuesOf(t, device, got.weights()), want) {
				t.Errorf("%s gives other weights with byte %d changed", name, at)
			}
			if at == inWeight {
				testkit.WantError(t, err, "damaged")
			}
		}
		if name == "m.pt" && !errors.Is(Verify(path), ErrDamaged) {
			t.Error("Verify finds no damage")
		}
		testkit.Check(t, os.WriteFile(path, whole[:len(whole)/2], 0o666))
		_, err = Open(path)
		testkit.WantError(t, err, "cut short")
	}
}

func TestVerifyTellsDamageFromAbsence(t *testing.T) {
	member := tiny(t, "decoder.name = 'retrieval'")
	path := saved(t, "m.pt", Models{Members: []Member{member}}.WriteTorchScript)
	testkit.Check(t, Verify(path))
	testkit.Check(t, os.Truncate(path, 100))
	if cut, absent := Verify(path), Verify(path+"x"); !errors.Is(cut, ErrDamaged) || !errors.Is(absent, fs.ErrNotExist) || errors.Is(absent, ErrDamaged) {
		t.Errorf("a cut file gives %v, and an absent one %v", cut, absent)
	}
}

func TestForeignAndLaterFilesAreRefused(t *testing.T) {
	const member = `{"format": 1, "config": "", "vocabulary": {"words": ["<unk>", "<num>"]}}`
	for header, want := range map[string]string{
		"":                                 "mathtree did not write it",
		`{"format": 1,`:                    "is damaged",
		`{}`:                               "lacks its format",
		`{"format": 2, "config": {}}`:      "format 2, and this build reads up to 1; upgrade",
		`{"format": 1, "reading": 99}`:     "rules that this build lacks",
		`{"format": 3, "members": [1]}`:    "format 3, and this build reads up to 2; upgrade",
		`{"format": 2, "members": []}`:     "lacks its members",
		`{"format": 2, "members": [null]}`: "member 1: mathtree.json lacks its format",
		`{"members": [` + member + `]}`:    `the rule "", which this build lacks`,
		strings.Replace(member, `""`, `"train.epoch = 1"`, 1): `unknown key "train.epoch"`,
	} {
		_, err := Open(saved(t, "m.pt", func(file *os.File) error {
			archive := zip.NewWriter(file)
			if header != "" {
				entry, err := archive.Create("archive/extra/" + headerFile)
				testkit.Check(t, err)
				_, err = entry.Write([]byte(header))
				testkit.Check(t, err)
			}
			return archive.Close()
		}))
		testkit.WantError(t, err, want)
	}

	own := tiny(t, "decoder.name = 'retrieval'")
	content, err := Models{Members: []Member{own}}.safetensors()
	testkit.Check(t, err)
	for want, edit := range map[string]*strings.Replacer{
		"did not write it": strings.NewReplacer(formatKey, "someone_s_forma"),
		"upgrade mathtree": strings.NewReplacer(`"mathtree_format":"1"`, `"mathtree_format":"9"`),
		"is missing":       strings.NewReplacer("embedding.weight", "embedding.height", `"sha256"`, `"absent"`),
	} {
		_, err := loaded(t, saved(t, "m.safetensors", func(file *os.File) error {
			_, err := edit.WriteString(file, string(content))
			return err
		}), own.Model.Device)
		testkit.WantError(t, err, want)
	}
}

func TestASharedModelHasNoPathAndNoPrivateFingerprint(t *testing.T) {
	private := tiny(t, "data = { train = ['/home/me/a.csv', '/home/me/svamp', 'mawps'], test = '/home/me/b.csv' }")
	public := tiny(t, "data.name = 'synthetic'")
	models := Models{Members: []Member{private, public}}
	shared := models.Shared().Members
	data := shared[0].Config.Data
	if !slices.Equal(data.TrainList(), []string{"a.csv", "./svamp", "mawps"}) || data.Test != "b.csv" {
		t.Errorf("the data is %+v", data)
	}
	if shared[0].TrainedOn != nil || shared[1].TrainedOn == nil {
		t.Errorf("the fingerprints are %v and %v", shared[0].TrainedOn, shared[1].TrainedOn)
	}
	if was := models.Members[0]; was.TrainedOn == nil || was.Config.Data.Test != "/home/me/b.csv" {
		t.Error("the model itself has changed")
	}
}
