package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

// slip is an encoder whose script has a typo.
const slip = `package main

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/encoder"
	"mathtree/trainer"
)

type slipKind struct{}
type slip struct{ encoder.Scripted }

func (slipKind) New(b nn.Builder, sizes encoder.Sizes) encoder.Reader {
	return slip{encoder.Config{Cell: cgo.GRU, Embedding: 4, Hidden: 4, Layers: 1}.New(b, sizes).(encoder.Scripted)}
}

func (s slip) Script() string { return s.Scripted.Script() + "\ndef more(self, words: List[int]):\n    return wrods\n" }

func init() { _ = trainer.RegisterEncoder("slip", slipKind{}) }
`

// buildThePage makes the program of docs/writing-a-model.md in a module of its own, by the page's own commands.
func buildThePage(t *testing.T, repository string) (program string) {
	page, dir := string(contentOf(t, repository, "docs/writing-a-model.md")), t.TempDir()
	source := slip
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1) {
		source += block[1]
	}
	for i, file := range strings.Split(source, "package main\n")[1:] {
		check(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".go")), []byte("package main\n"+file), 0o666))
	}
	addReleasedPrograms(t, dir)
	build := exec.Command("sh", "-ec", regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(page)[1])
	build.Dir, build.Env = dir, append(os.Environ(), "MATHTREE="+repository)
	if log, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return filepath.Join(dir, "mine")
}

func TestModelsFromAnotherModule(t *testing.T) {
	testkit.Slow(t)
	repository, err := filepath.Abs("../..")
	check(t, err)
	mine := buildThePage(t, repository)
	workshop(t, `extends = "base.toml"`+twoRows)
	check(t, os.WriteFile("base.toml", []byte("set.decoder.gated.dropout = 0.3"), 0o666))
	t.Setenv("MINE", mine)
	const theirs = `exec "$MINE" "$@"`

	training := func(dir string, overrides ...string) []string {
		args := []string{"train", "tiny.toml", "--out", dir, "--set", "train.epochs=6"}
		if slices.Contains(overrides, "encoder.name=window") {
			overrides = append(overrides, "encoder.window.hidden=16")
		}
		for _, override := range overrides {
			args = append(args, "--set", override)
		}
		return args
	}
	const text = "qa Tom has 31 pens and loses 9. How many are left?"
	const window, gated = "encoder.name=window", "decoder.name=gated"

	t.Run("train, resume and solve", func(t *testing.T) {
		output(t, mine, training("whole", window, gated)...)
		output(t, mine, training("resumed", window, gated, "train.epochs=2")...)
		failure(t, 2, "decoder.gated.dropout was 0.1 and is now 0.2", theirs, training("resumed", window, gated, "decoder.gated.dropout=0.2")...)
		output(t, mine, training("resumed", window, gated)...)
		if record(t, "resumed/last.pt", "extra/tensors.json") != record(t, "whole/last.pt", "extra/tensors.json") {
			t.Error("the resumed run ends with other weights")
		}
		if got := output(t, mine, "solve", "resumed", text, "--json"); !strings.Contains(got, `"expression":"31 - 9"`) {
			t.Errorf("it gives %s", got)
		}

		output(t, mine, "export", "whole", "-o", "gated.safetensors")
		failure(t, 2, `no script for the decoder "gated"; write the method Script`, theirs, "export", "whole", "-o", "gated.pt")
		failure(t, 1, `names the encoder "window", which this program lacks`, plainly, "solve", "whole", text)
		failure(t, 1, `names the encoder "window", which this program lacks`, plainly, "train", "tiny.toml", "--out", "whole")
	})

	t.Run("a typo in a script is found before training", func(t *testing.T) {
		failure(t, 1, `(?s)script does not compile.*wrods`, theirs, training("slipped", "encoder.name=slip")...)
		if _, err := os.Stat("slipped/log.jsonl"); err == nil {
			t.Error("the run began")
		}
	})

	t.Run("GTS on their encoder", func(t *testing.T) {
		output(t, mine, training("mixed", window, "preprocess.characters=true", "train.epochs=12")...)
		output(t, mine, "export", "mixed", "-o", "mixed.pt")
		python := filepath.Join(repository, "cgo/build/python")
		if _, err := os.Stat(python); err != nil {
			t.Skip("skipped: needs Python's torch, which `make test` sets up")
		}
		const tokens = "qa Tom has 31 pens and loses 9 . How many are left ?"
		var inGo, inPython struct {
			Prefix      []string
			Probability float64
		}
		check(t, json.Unmarshal([]byte(output(t, mine, "solve", "mixed", tokens, "--json")), &inGo))
		check(t, json.Unmarshal([]byte(output(t, python, "-c", `import json, sys, torch
prefix, probability = torch.jit.load("mixed.pt").search([sys.argv[1].split()], 1, 5, 1)[0][0]
print(json.dumps({"prefix": prefix, "probability": probability}))`, tokens)), &inPython))
		if want := "[- 31 9]"; fmt.Sprint(inGo.Prefix) != want || fmt.Sprint(inPython.Prefix) != want ||
			math.Abs(math.Log(inGo.Probability/inPython.Probability)) > 1e-4 {
			t.Errorf("Go gives %v, and Python %v", inGo, inPython)
		}
	})

	t.Run("GTS with their loss starts from ours", func(t *testing.T) {
		output(t, "mathtree", training("parent")...)
		output(t, mine, training("focal", "decoder.name=focal", "train.init_from=parent", "train.epochs=1", "train.learning_rate=1e-9")...)
		var epoch struct {
			Terms map[string]float64 `json:"loss_terms"`
		}
		if check(t, json.Unmarshal(contentOf(t, "focal", "metrics.jsonl"), &epoch)); !(epoch.Terms["goal_size"] > 0) {
			t.Errorf("the terms are %v", epoch.Terms)
		}
		if got, want := output(t, mine, "solve", "focal", text, "--explain"), output(t, mine, "solve", "parent", text, "--explain"); got != want {
			t.Errorf("it gives %s, and its parent %s", got, want)
		}
		output(t, mine, "export", "focal", "-o", "focal.pt")
	})

	t.Run("the released manual", func(t *testing.T) { wantReleasedProgramsToRun(t, mine, repository) })

	t.Run("a table after a rebuild", func(t *testing.T) { wantRebuildNoticed(t, mine) })

	t.Run("their GTS is ours", func(t *testing.T) {
		output(t, mine, training("gts", "train.epochs=1")...)
		if ours, want := output(t, "mathtree", "solve", "gts", text), output(t, mine, "solve", "gts", text); ours != want {
			t.Errorf("our program gives %s, and theirs %s", ours, want)
		}
		output(t, "mathtree", "train", "tiny.toml", "--out", "gts", "--set", "train.epochs=2")
		output(t, mine, training("gts", "train.epochs=2", "encoder.window.hidden=16")...) // the keys of their unchosen encoder make it no other run

		output(t, mine, "reproduce", "table.toml")
		check(t, os.WriteFile("table.toml", []byte(twoRows), 0o666))
		output(t, "mathtree", "reproduce", "table.toml")
		if starts() != 2 {
			t.Errorf("the two programs started %d runs for a table of two", starts())
		}
	})
}
