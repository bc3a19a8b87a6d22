package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mathtree/internal/testkit"
	"mathtree/trainer"
	"mathtree/trainer/experiment"
)

// What the manual of c46a4e6 shows must keep working. This archive has three of its pages, the example that it points
// to, and the flags in that build's help. Never write it again.
var releasedManual, _ = filepath.Abs("testdata/format1/manual.tar.xz")

func releasedPage(t *testing.T, name string) string {
	t.Helper()
	return output(t, "tar", "-xOf", releasedManual, name)
}

func codeBlocks(page, language string) (blocks []string) {
	for _, parts := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, parts[1])
	}
	return blocks
}

func TestTheReleasedManualsCommandsAndFlagsHold(t *testing.T) {
	testkit.Slow(t)
	wantFlagsHeld(t, releasedPage(t, "flags.txt"))
}

func TestTheReleasedManualsKeysHaveTheirDefaults(t *testing.T) {
	t.Chdir(t.TempDir())
	load := func(recipe string) string {
		check(t, os.WriteFile("recipe.toml", []byte(recipe), 0o666))
		config, err := trainer.LoadConfig("recipe.toml")
		check(t, err)
		return config.String()
	}
	row := regexp.MustCompile("(?m)^\\| `((?:data|preprocess|encoder|decoder|search|ranker|train)\\.[^`]+)` \\| `?([^`|]+?)`? \\|")
	rows, defaults := row.FindAllStringSubmatch(releasedPage(t, "configuration.md"), -1), load(`data.name = "math23k"`)
	if len(rows) != 150 {
		t.Errorf("%d keys were read", len(rows))
	}
	for _, parts := range rows {
		if load(parts[1]+" = "+parts[2]) != defaults {
			t.Errorf("the default of %s is no longer %s", parts[1], parts[2])
		}
	}
}

func TestTheReleasedManualsKeysOfATableAreKnown(t *testing.T) {
	t.Chdir(t.TempDir())
	isUnknown := func(key string) bool {
		check(t, os.WriteFile("table.toml", []byte(key+" = 1\nrows.b.recipe = 'demo'"), 0o666))
		_, err := experiment.Load("table.toml", experiment.Options{})
		return err != nil && strings.Contains(err.Error(), "unknown key")
	}
	for key := range strings.FieldsSeq(`title label source notes part measure tests by cases grouped_by
		set.train.epochs grid.seeds grid.folds small.set.train.epochs small.grid.seeds
		sweep.key sweep.values sweep.label tune.values.train.epochs tune.draws tune.seed
		rows.a.recipe rows.a.set.train.epochs rows.a.small.set.train.epochs rows.a.tune.values.train.epochs
		rows.a.run rows.a.predictions rows.a.label rows.a.note rows.a.published rows.a.against
		rows.a.ensemble.members rows.a.ensemble.rule rows.a.ensemble.threshold
		groups.a.min_operators groups.a.max_operators groups.a.keywords groups.a.label
		groups.a.published_share groups.a.published_count
		slurm.partition slurm.gpus slurm.cpus slurm.memory slurm.time slurm.warn_seconds slurm.max_requeues
		slurm.max_running slurm.options`) {
		if misspelt := strings.Replace(key+"x", ".train.epochsx", "x.train.epochs", 1); isUnknown(key) || !isUnknown(misspelt) {
			t.Errorf("%s is unknown, or %s is not", key, misspelt)
		}
	}
}

// releasedNames are those that the manual mentions outside its programs.
const releasedNames = `package main

import (
	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/decoder/beam"
	"mathtree/encoder"
	"mathtree/trainer"
)

type tensor = cgo.Tensor

var _ = []any{
	tensor.Add, tensor.Sub, tensor.Mul, tensor.Div, tensor.Scale,
	tensor.Sigmoid, tensor.Tanh, tensor.ReLU, tensor.GELU, tensor.GatedTanh, tensor.Softmax, tensor.LogSoftmax, tensor.LayerNorm,
	tensor.Linear, tensor.MatMul, tensor.BatchMatMul, tensor.Conv1D,
	tensor.View, tensor.Reshape, tensor.Transpose, tensor.Narrow, tensor.Split, cgo.Cat, tensor.Sum, tensor.Mean,
	tensor.Rows, tensor.Columns, tensor.BagSums, tensor.DotScores, tensor.AdditiveScores, tensor.WeightedRows,
	tensor.ScaledAttention, tensor.Dropout, tensor.CrossEntropy,
	cgo.Run, cgo.Train, new(cgo.Pool),
	new(nn.LayerNorm), new(nn.Additive), new(nn.RNN), new(nn.BiRNN),
	nn.Builder.As, nn.Builder.AtRate, nn.Builder.Frozen, nn.Lookup, nn.Output,
	encoder.NewPlan, encoder.Config.New, encoder.Text{}.Words, encoder.Text{}.Tokens, encoder.Text{}.Numbers, encoder.Text{}.Values,
	decoder.Script{Source: ""}, decoder.Prototype.Script,
	decoder.Explainer.Attention, decoder.Labelled.RowLabels, decoder.Keeper.Keep,
	beam.Script, beam.Follow,
	trainer.LoadConfig, trainer.Train,
}
`

// releasedEntry has the program of today's page hand over to a released one, since a second link would take long.
const releasedEntry = `package main

import (
	"os"

	"mine/released"
)

func init() {
	if run := map[string]func(){"main": released.Main, "example": released.ExampleOpen}[os.Getenv("RELEASED")]; run != nil {
		run()
		os.Exit(0)
	}
}
`

// addReleasedPrograms puts them in the module in dir, as a package of their own.
func addReleasedPrograms(t *testing.T, dir string) {
	source := strings.Join(codeBlocks(releasedPage(t, "writing-a-model.md"), "go"), "") + releasedNames +
		strings.Replace(releasedPage(t, "example_test.go"), "package trainer_test", "package main", 1)
	check(t, os.Mkdir(filepath.Join(dir, "released"), 0o777))
	for i, file := range strings.Split(strings.Replace(source, "func main()", "func Main()", 1), "package main\n")[1:] {
		check(t, os.WriteFile(filepath.Join(dir, "released", fmt.Sprint(i, ".go")), []byte("package released\n"+file), 0o666))
	}
	check(t, os.WriteFile(filepath.Join(dir, "released.go"), []byte(releasedEntry), 0o666))
}

// releasedMethods are the calls that exporting.md lists, for the model of each of its examples.
const releasedMethods = `
text = "Mia has 17 apples. She buys eight more apples. How many apples does she have?"
prefix = model.solve(text)
assert prefix and prefix == model.solve(tokens=model.tokenize(text), beam=5, max_nodes=45) == model.solve_all([text])[0]
assert prefix == model.alternatives(text, top=5)[0][0] and model.infix(prefix) == model.answer(text)[0]
assert model.doubts(text) == [] and model.significant(text) == [True, True]
print(*model.answer(text), sep=" = ")
`

// wantReleasedProgramsToRun takes the program that was built after addReleasedPrograms.
func wantReleasedProgramsToRun(t *testing.T, program, repository string) {
	commands := codeBlocks(releasedPage(t, "writing-a-model.md"), "sh")
	if !strings.Contains(string(contentOf(t, repository, "docs/writing-a-model.md")), commands[0]) {
		t.Errorf("the program was not built by the released commands:\n%s", commands[0])
	}

	t.Chdir(filepath.Join(repository, "trainer"))
	t.Setenv("RELEASED", "example")
	wantIn(t, releasedPage(t, "example_test.go"), "// Output: "+output(t, program)+"}")

	t.Chdir(t.TempDir())
	t.Setenv("RELEASED", "main")
	check(t, os.Symlink(program, "mine"))
	const briefly = "train demo --set train.epochs=2 --set data.train_limit=300"
	solved := regexp.MustCompile(`(?m)^.*(17|8).* = [-\d.]+$`)
	if said := output(t, "sh", "-ec", strings.Replace(commands[1], "train demo", briefly, 1)); !solved.MatchString(said) {
		t.Errorf("the page's commands give:\n%s", said)
	}

	output(t, "sh", "-ec", "./mine "+briefly+" --out run --set encoder.name=window; ./mine export run -o solver/; ./mine export run -o solver.pt")
	inGo := output(t, program, "solve", "run", "Mia has 17 apples. She buys eight more apples. How many apples does she have?")
	expression, _, _ := strings.Cut(inGo, " = ")
	examples := codeBlocks(releasedPage(t, "exporting.md"), "python")
	testkit.BesideTorch(t)
	said := string(testkit.Python(t, "-B", "-c", strings.Join(examples, releasedMethods)+releasedMethods))
	if strings.Count("\n"+said, "\n"+expression+" = ") != 2 {
		t.Errorf("Go gives %s, and the folder and the TorchScript file:\n%s", inGo, said)
	}
}
