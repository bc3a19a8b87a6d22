package trainer

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mathtree/dataset"
	"mathtree/internal/testkit"
)

// tiny trains an epoch in about a second, dropout included. A barely trained model writes trees as large as it may.
var tiny = []string{
	"encoder.embedding=12", "encoder.hidden=20", "train.epochs=1", "train.batch_size=50", "train.learning_rate=0.02",
	"train.device=cpu", "search.beam=3", "search.max_nodes=9", "data.name=synthetic",
	"preprocess.significance.hidden=16", "preprocess.significance.epochs=2", "preprocess.word2vec.epochs=1",
}

func tinyConfig(t *testing.T, overrides ...string) *Config {
	t.Helper()
	return tinyRecipe(t, "demo", overrides...)
}

func tinyRecipe(t *testing.T, name string, overrides ...string) *Config {
	t.Helper()
	config, err := LoadConfig(testkit.InRepository("configs/"+name+".toml"), slices.Concat(tiny, overrides)...)
	testkit.Check(t, err)
	return config
}

func train(t *testing.T, dir string, overrides ...string) Result {
	t.Helper()
	return trainRecipe(t, "demo", dir, overrides...)
}

func trainRecipe(t *testing.T, name, dir string, overrides ...string) Result {
	t.Helper()
	result, err := Train(context.Background(), tinyRecipe(t, name, overrides...), Options{Dir: dir})
	testkit.Check(t, err)
	return result
}

// problemsIn reads problems from JSON Lines.
func problemsIn(t *testing.T, lines string) []dataset.Problem {
	t.Helper()
	file := filepath.Join(t.TempDir(), "problems.jsonl")
	testkit.Check(t, os.WriteFile(file, []byte(lines), 0o666))
	problems, err := dataset.ReadFile(file)
	testkit.Check(t, err)
	return problems
}

func evaluate(t *testing.T, checkpoint string, problems []dataset.Problem) Evaluation {
	t.Helper()
	evaluation, err := openSolver(t, checkpoint).Evaluate(context.Background(), problems)
	testkit.Check(t, err)
	return evaluation
}

func openSolver(t *testing.T, path string) *Solver {
	t.Helper()
	solver, err := Open(path, SolverOptions{Device: "cpu"})
	testkit.Check(t, err)
	t.Cleanup(solver.Close)
	return solver
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	testkit.Check(t, err)
	return string(content)
}

// contents is every file of a folder and its subfolders, by its path from there.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testkit.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = read(t, dir, path)
		}
		return err
	}))
	return files
}
