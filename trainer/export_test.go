package trainer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/model"
)

func TestExport(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	trainRecipe(t, "seq2tree", dir)
	solver := openSolver(t, filepath.Join(dir, "last.pt"))
	script, weights := filepath.Join(dir, "model.pt"), filepath.Join(dir, "model.safetensors")
	testkit.Check(t, errors.Join(solver.ExportTo(Destination{Path: script}), solver.ExportTo(Destination{Path: weights})))
	if _, tensors := stored(t, script); strings.Contains(tensors, "adam") || !strings.Contains(tensors, "significance") {
		t.Errorf("the export holds %s", tensors)
	}
	splits, _ := testkit.Data(t, "synthetic")
	if got, want := evaluate(t, script, splits.Test).Score, evaluate(t, dir, splits.Test).Score; !reflect.DeepEqual(got, want) {
		t.Errorf("the export scores %+v, and its checkpoint %+v", got, want)
	}

	metadata := testkit.Safetensors(t, weights, script)
	if !strings.Contains(metadata["config"], `name = "seq2tree"`) || !strings.Contains(metadata["vocabulary"], `"apples"`) {
		t.Errorf("the metadata is %.200v", metadata)
	}

	testkit.WantError(t, solver.ExportTo(Destination{Path: filepath.Join(dir, "best.pt")}), "belongs to a run")
	testkit.WantError(t, solver.ExportTo(Destination{Path: filepath.Join(dir, "model.onnx")}), "names no format")
	testkit.WantError(t, solver.ExportTo(Destination{Path: filepath.Join(dir, "absent", "model.pt")}), "no such file")
}

func TestStartingFromACheckpoint(t *testing.T) {
	testkit.Slow(t)
	// New words, a new constant, and more numbers in a text than the parent has met.
	file := filepath.Join(t.TempDir(), "new.csv")
	testkit.Check(t, os.WriteFile(file, []byte("question,equation\n"+
		"How many days are 3 fortnights?,3*14\nAdd 1 and 2 and 3 and 4 and 5 and 6 and 7 quokkas.,1+2+3+4+5+6+7\n"+
		"Mia has 17 apples. She buys 8 more apples.,17+8\n"), 0o666))
	splits, _ := testkit.Data(t, "synthetic")
	known := splits.Test[:100]
	keysFor := func(parent string, more ...string) []string {
		return append([]string{
			"train.init_from=" + parent, "train.learning_rate=1e-12", "preprocess.significance.enabled=false",
			"data.train=" + file, "data.valid_share=0", "data.test_share=0", "data.min_word_count=1",
		}, more...)
	}
	for recipe, rows := range map[string]struct {
		weight    string
		then, now int // where one row's values start, before and after a new constant
	}{
		"demo":            {"decoder.constants.weight", 20, 20},
		"bilstm-suffix":   {"decoder.output.bias", 7, 8},
		"template-bilstm": {}, // found below
	} {
		parent := trainRecipe(t, recipe, t.TempDir(), "preprocess.significance.enabled=false").Checkpoint
		child := trainRecipe(t, recipe, t.TempDir(), keysFor(parent, "data.min_constant_count=1")...).Checkpoint
		from, to := openSolver(t, parent).first().Model, openSolver(t, child).first().Model
		if v := to.Vocabulary; !slices.Contains(v.Words, "quokkas") || !slices.Equal(v.Constants, []string{"1", "3.14", "14"}) {
			t.Errorf("%s: the constants are %v, or the new words are missing", recipe, v.Constants)
		}
		if recipe == "template-bilstm" {
			classOf := func(m *model.Model, template ...int) int {
				return slices.IndexFunc(m.Kept, func(k decoder.Kept) bool { return slices.Equal(k.Template, template) })
			}
			rows.weight, rows.then, rows.now = "decoder.output.bias", classOf(from, 0, 7, 8), classOf(to, 0, 8, 9)
		}
		testkit.Check(t, cgo.Run(to.Device, func(s *cgo.Scope) {
			if then, now := from.Weights[rows.weight].In(s).Floats()[rows.then], to.Weights[rows.weight].In(s).Floats()[rows.now]; then != now {
				t.Errorf("%s: a value of %s was %v and is now %v", recipe, rows.weight, then, now)
			}
		}))
		_, err := Train(context.Background(), tinyRecipe(t, recipe, keysFor(parent, "encoder.hidden=9")...), Options{Dir: t.TempDir()})
		testkit.WantError(t, err, "use the sizes and switches that it was trained with")
		if recipe == "template-bilstm" {
			continue // it has only the new data's templates
		}

		// With no new constant and no real step, the child is its parent.
		after := evaluate(t, trainRecipe(t, recipe, t.TempDir(), keysFor(parent)...).Checkpoint, known).Outcomes
		for i, before := range evaluate(t, parent, known).Outcomes {
			if before.Expression != after[i].Expression {
				t.Errorf("%s: %s became %s", recipe, before.Expression, after[i].Expression)
			}
		}
	}
}

func TestStartingFromAnotherSplitOrShapeIsSaid(t *testing.T) {
	testkit.Slow(t)
	parent := "train.init_from=" + train(t, t.TempDir(), "data.train_limit=50").Checkpoint
	for override, want := range map[string][2]bool{"data.split=folds": {true, false}, "encoder.layers=1": {false, true}} {
		dir := t.TempDir()
		train(t, dir, parent, override, "data.train_limit=40")
		log := read(t, dir, "log.jsonl")
		if got := [2]bool{strings.Contains(log, "test problems have a copy in the training part, of this run or of"), strings.Contains(log, `"unused_weights":["encoder.layer2`)}; got != want {
			t.Errorf("with %s the log is\n%s", override, log)
		}
	}
}

func TestExportingAFolder(t *testing.T) {
	dir := t.TempDir()
	run, folder := filepath.Join(dir, "run"), filepath.Join(dir, "new", "solver")
	testkit.Data(t, "asdiv-a")
	keys := []string{"data.name=asdiv-a", "data.holdout=0.1", "search.beam=1"}
	solver := openSolver(t, train(t, run, keys...).Checkpoint)
	problems, err := solver.Split("test")
	testkit.Check(t, err)
	score := evaluate(t, run, problems).Score
	testkit.Check(t, solver.ExportTo(Destination{Path: folder + "/"}))
	files := contents(t, folder)
	for _, want := range []string{fmt.Sprintf("| test | 238 | %.1f |", 100*score.Accuracy), "| validation |", "Miao", "CC BY-NC", "language: en"} {
		if !strings.Contains(files["README.md"], want) {
			t.Errorf("the card lacks %q:\n%s", want, files["README.md"])
		}
	}
	if !strings.Contains(files["config.json"], `"hidden": 20`) {
		t.Errorf("config.json is %s", files["config.json"])
	}
	testkit.BesideTorch(t)
	_, example, _ := strings.Cut(files["README.md"], "```python\n")
	example, _, _ = strings.Cut(example, "```")
	damaged := filepath.Join(dir, "damaged")
	testkit.Check(t, os.CopyFS(damaged, os.DirFS(folder)))
	whole := files["model.safetensors"]
	testkit.Check(t, os.WriteFile(filepath.Join(damaged, "model.safetensors"), append([]byte(whole[:len(whole)-8]), make([]byte, 8)...), 0o666))
	said := testkit.Python(t, "-B", "-c", fmt.Sprintf("import os\nos.chdir(%q)\n%stry: load(%q)\nexcept ValueError as refusal: print(refusal)",
		folder, strings.Replace(example, "solver.answer", "(lambda text: print(solver.answer(text)[0]))", 1), damaged))
	if answer, refusal, _ := strings.Cut(string(said), "\n"); !strings.Contains(example, "# "+answer+",") || !strings.Contains(refusal, "is damaged") {
		t.Errorf("Python gives %s for\n%s", said, example)
	}

	t.Run("it is read back", func(t *testing.T) {
		child := train(t, t.TempDir(), append(keys, "train.init_from="+folder, "train.learning_rate=1e-12")...).Checkpoint
		for _, path := range []string{folder, filepath.Join(folder, "model.safetensors"), child} {
			own, err := openSolver(t, path).Split("test")
			testkit.Check(t, err)
			if got := evaluate(t, path, own); !reflect.DeepEqual(got.Score, score) || got.Outcomes[0].Leaked == nil {
				t.Errorf("%s scores %+v, and the run %+v", path, got.Score, score)
			}
		}
	})

	t.Run("nothing of a user's is lost", func(t *testing.T) {
		testkit.Check(t, solver.ExportTo(Destination{Path: folder}))
		testkit.WantError(t, openSolver(t, folder).ExportTo(Destination{Path: folder}), "would overwrite the input")
		testkit.WantError(t, solver.ExportTo(Destination{Path: run}), "is a run's folder")
		testkit.WantError(t, solver.ExportTo(Destination{Path: filepath.Join(folder, "model.safetensors")}), "must match the other files")
		testkit.WantError(t, solver.ExportTo(Destination{Path: filepath.Join(folder, "model.py") + "/"}), "is a file")
		testkit.Check(t, os.WriteFile(filepath.Join(folder, "README.md"), []byte("mine"), 0o666))
		testkit.WantError(t, solver.ExportTo(Destination{Path: folder}), "README.md exists")
		testkit.Check(t, solver.ExportTo(Destination{Path: folder, Force: true}))
		if read(t, folder, "README.md") != files["README.md"] {
			t.Error("another export differs")
		}
	})
}

func TestTheCardNamesNoPathAndNoScoreThatItLacks(t *testing.T) {
	dir := t.TempDir()
	data := filepath.Join(dir, "my `sums`.csv")
	testkit.Check(t, os.WriteFile(data, []byte("question,equation\nAdd 1 and 2.,1+2\nJoin 1 and 2.,1+2\nSum 1 and 2.,1+2\n"), 0o666))
	solver := openSolver(t, train(t, filepath.Join(dir, "run"), "data.train="+data).Checkpoint)
	testkit.Check(t, os.Remove(data))
	card, err := solver.card(solver.models.Shared())
	testkit.Check(t, err)
	if text := string(card); strings.Contains(text, dir) || !strings.Contains(text, "The test part was not measured") || !strings.Contains(text, "`my 'sums'.csv`") {
		t.Errorf("the card is\n%s", card)
	}
}

// Earlier releases kept the rare words of a user's file, as a named set's still are.
func TestAnExportDropsRareWordsThatItsCheckpointKept(t *testing.T) {
	dir := t.TempDir()
	solver := openSolver(t, train(t, dir, "data.train_limit=60").Checkpoint)
	rareWords := func(s *Solver) []string {
		v := s.first().Model.Vocabulary
		return slices.DeleteFunc(slices.Collect(maps.Keys(v.ChineseCounts)), func(word string) bool { return word[0] == '?' || slices.Contains(v.Words, word) })
	}
	for _, parent := range []string{"", "private.pt"} {
		solver.first().Config.Train.InitFrom = parent
		path := filepath.Join(dir, "shared.safetensors")
		testkit.Check(t, solver.ExportTo(Destination{Path: path}))
		shared := openSolver(t, path)
		if rare, isPublic := rareWords(shared), parent == ""; (len(rare) > 0) != isPublic || (shared.first().TrainedOn != nil) != isPublic {
			t.Errorf("from %q, the export has the rare words %v, and %d fingerprints", parent, rare, len(shared.first().TrainedOn))
		}
	}
	if len(rareWords(solver)) == 0 {
		t.Error("the export has changed the model itself")
	}
}
