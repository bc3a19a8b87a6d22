package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// tinyRecipe trains an epoch of the workshop's problems in a few milliseconds.
const tinyRecipe = `
data.train = "problems.csv"
data.min_word_count = 1
encoder = { embedding = 8, hidden = 8, layers = 1 }
search = { beam = 1, max_nodes = 5 }
train = { epochs = 1, batch_size = 2, learning_rate = 0.01, device = "cpu" }
`

// twoRows is a table of two runs. The rest of its [set] may follow.
const twoRows = `
[rows.gts]
recipe = "tiny.toml"
[rows.plain]
recipe = "tiny.toml"
set.decoder.gts.subtree_embedding = false
against = "gts"
[set]
`

// workshop moves the test to a new folder that has problems.csv, tiny.toml and table.toml.
func workshop(t *testing.T, table string) {
	t.Helper()
	nowhere := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nowhere.Close)
	t.Setenv("MATHTREE_MIRROR", nowhere.URL)
	t.Setenv("OMP_NUM_THREADS", "1")
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	dir := filepath.Join(t.TempDir(), "Mia's 100% $work")
	check(t, os.Mkdir(dir, 0o777))
	t.Chdir(dir)

	problems := "question,equation\n"
	stories := []string{
		"Mia has %d apples and buys %d more. How many now?,%[1]d+%[2]d\n",
		"Tom has %d pens and loses %d. How many are left?,%[1]d-%[2]d\n",
		"%d boxes hold %d eggs each and 2 break. How many are whole?,%[1]d*%[2]d-2\n",
		"修路 %d 千米 用 %d 天 ， 速度 是 多少 ？,%[1]d/%[2]d\n",
	}
	for i := range 40 {
		// The first word gives each a wording of its own, so that they can go to different parts.
		problems += fmt.Sprintf("q%c ", 'a'+i/len(stories)) + fmt.Sprintf(stories[i%len(stories)], 50+i, 3+i)
	}
	files := map[string]string{"problems.csv": problems, "tiny.toml": tinyRecipe, "table.toml": table}
	for name, content := range files {
		check(t, os.WriteFile(name, []byte(content), 0o666))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A tabled is the part of reproduce's JSON that the tests look at.
type tabled struct {
	Small, Complete bool
	Report          string
	Rows            []struct {
		Runs  int
		Score *struct{ Problems int }
	}
}

func jsonOf[T any](t *testing.T, args ...string) (value T) {
	t.Helper()
	check(t, json.Unmarshal([]byte(output(t, "mathtree", append(args, "--json")...)), &value))
	return value
}

// begin starts a process that the test will not outlive.
func begin(t *testing.T, command *exec.Cmd) *exec.Cmd {
	t.Helper()
	check(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() })
	return command
}

func waitFor(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// inRuns joins a file of every run in a store, in the order of their names.
func inRuns(store, name string) (all string) {
	entries, _ := os.ReadDir(store)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(store, entry.Name(), name))
		all += string(content)
	}
	return all
}

func epochsDone(store string) int { return strings.Count(inRuns(store, "metrics.jsonl"), "\n") }

// starts counts the processes that have trained in the default store.
func starts() int { return strings.Count(inRuns("runs/store", "meta.json"), `"command"`) }

// wantSameRuns compares predictions, whose probabilities show the last bit of the weights.
func wantSameRuns(t *testing.T, store, other string) {
	t.Helper()
	if got := inRuns(store, "predictions.jsonl"); got == "" || got != inRuns(other, "predictions.jsonl") {
		t.Errorf("the predictions in %s and %s differ", store, other)
	}
}
