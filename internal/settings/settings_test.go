package settings

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type decoderKind string

type config struct {
	Model struct {
		Encoder struct {
			Layers  int     `toml:"layers" default:"2" min:"1" max:"4"`
			Dropout float64 `toml:"dropout" default:"0.5" min:"0" below:"1"`
		} `toml:"encoder"`
		Decoder decoderKind `toml:"decoder" default:"tree" oneof:"tree,sequence"`
		Dropout float64     `toml:"dropout" default:"0.5"`
	} `toml:"model"`
	Train struct {
		Epochs  int     `toml:"epochs" default:"80" min:"1"`
		Rate    float64 `toml:"rate" default:"1e-3" above:"0"`
		Shuffle bool    `toml:"shuffle" default:"true"`
		Device  string  `toml:"device" default:"auto" pattern:"^(auto|cpu|cuda(:[0-9]+)?)$" expect:"auto, cpu, cuda or cuda:N"`
	} `toml:"train"`
	Name string `toml:"name"`
}

func defaults(t *testing.T) config {
	t.Helper()
	var c config
	if err := setDefaults(&c); err != nil {
		t.Fatal(err)
	}
	return c
}

func load(into any, path string, overrides []string) error {
	entries, err := Read(path)
	if err != nil {
		return err
	}
	return Fill(into, append(entries, Overrides(overrides)...))
}

// wantChanges compares c with the defaults, as a list of "key = value".
func wantChanges(t *testing.T, c config, want ...string) {
	t.Helper()
	var got []string
	for _, difference := range Diff(defaults(t), c) {
		got = append(got, difference.Key+" = "+difference.New)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || filepath.ToSlash(err.Error()) != filepath.ToSlash(want) {
		t.Errorf("\n got %v\nwant %s", err, want)
	}
}

// inFolderWith runs the rest of a test in a new folder that holds the files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDefaultsReplaceWhatWasThere(t *testing.T) {
	c := config{Name: "stale"}
	if err := setDefaults(&c); err != nil {
		t.Fatal(err)
	}
	if c.Name != "" || c.Train.Epochs != 80 || c.Train.Rate != 0.001 || !c.Train.Shuffle || c.Model.Decoder != "tree" {
		t.Errorf("got %+v", c)
	}
}

func TestDefaultOutOfRange(t *testing.T) {
	var c struct {
		Beam int `toml:"beam" default:"0" min:"1"`
	}
	wantError(t, setDefaults(&c), "default tag: beam must be at least 1")
}

func TestKeyWithoutDefaultMustBeSet(t *testing.T) {
	var c struct {
		Beam int `toml:"beam" min:"1"`
	}
	wantError(t, load(&c, "", nil), "beam must be at least 1")
	wantError(t, Parse(&c, "my.toml", ""), "beam must be at least 1")
	if err := load(&c, "", []string{"beam=5"}); err != nil {
		t.Error(err)
	}
}

func TestCheck(t *testing.T) {
	c := defaults(t)
	if err := Check(c); err != nil {
		t.Error(err)
	}
	c.Train.Rate = math.NaN()
	wantError(t, Check(c), "train.rate must be a finite number, not nan")
	c.Model.Encoder.Layers = 5
	wantError(t, Check(&c), "model.encoder.layers must be at most 4")
}

func TestKeys(t *testing.T) {
	type shared struct {
		Seed int64 `toml:"seed"`
	}
	type run struct {
		config
		shared
		Derived []int `toml:"-"`
	}
	want := "model.encoder.layers model.encoder.dropout model.decoder model.dropout " +
		"train.epochs train.rate train.shuffle train.device name seed"
	if got := strings.Join(Keys(run{}), " "); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
