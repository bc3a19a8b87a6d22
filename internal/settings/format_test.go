package settings

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFormat(t *testing.T) {
	want := `name = ""

[model]
decoder = "tree"
dropout = 0.5

[model.encoder]
layers = 2
dropout = 0.5

[train]
epochs = 80
rate = 0.001
shuffle = true
device = "auto"
`
	if diff := cmp.Diff(want, Format(defaults(t))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzParseReadsBackFormat(f *testing.F) {
	f.Add(`C:\"runs"`, 1e-5, 1)
	f.Add("a\r\n\t\x00\a\x7f", 1.0/3, math.MaxInt)
	f.Add(" 应用题 \ufeff\ufffd", math.MaxFloat64, 3)
	f.Add("'''", math.SmallestNonzeroFloat64, 3)
	f.Add("#", -1e21, 3)
	f.Fuzz(func(t *testing.T, name string, dropout float64, epochs int) {
		want := defaults(t)
		want.Name, want.Model.Dropout, want.Train.Epochs = name, dropout, epochs
		if err := Check(want); err != nil {
			t.Skip(err)
		}
		var got config
		if err := Parse(&got, "stored", Format(&want)); err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestDiff(t *testing.T) {
	before, after := defaults(t), defaults(t)
	if got := Diff(before, &after); got != nil {
		t.Errorf("equal structs differ: %v", got)
	}
	after.Train.Device, after.Model.Encoder.Layers = "cpu", 3
	want := []Difference{{"model.encoder.layers", "2", "3"}, {"train.device", `"auto"`, `"cpu"`}}
	if diff := cmp.Diff(want, Diff(before, after)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
