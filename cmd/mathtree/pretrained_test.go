package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"testing"

	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
)

const bertCommit = "0123456789abcdef0123456789abcdef01234567"

// bertWorkshop is a workshop whose table has one run on org/bert, which a loopback server has from the folder bert.
func bertWorkshop(t *testing.T) (requests *atomic.Int32) {
	workshop(t, `slurm = { gpus = 0, cpus = 1 }
rows.bert.recipe = "bert.toml"`)
	check(t, os.WriteFile("bert.toml", []byte(`extends = "tiny.toml"
encoder = { name = "pretrained", pretrained.model = "org/bert" }`), 0o666))
	check(t, tinybert.Write("bert", tinybert.BERT))
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		content, _ := os.ReadFile(filepath.Join("bert", path.Base(r.URL.Path)))
		w.Header().Set("X-Repo-Commit", bertCommit)
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		filesOf("bert")(w, r)
	}))
	t.Cleanup(server.Close)
	for variable, value := range map[string]string{
		"HF_ENDPOINT": server.URL, "HF_HUB_CACHE": "cache", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
		"HF_HUB_OFFLINE": "", "TRANSFORMERS_OFFLINE": "",
	} {
		t.Setenv(variable, value)
	}
	return requests
}

func TestTrainDownloadsAModelThatIsAbsent(t *testing.T) {
	testkit.Slow(t)
	requests := bertWorkshop(t)
	const advice = `mathtree data get --model org/bert`
	failure(t, 1, "HF_HUB_OFFLINE forbids.*"+advice, "HF_HUB_OFFLINE=1 "+plainly, "train", "bert.toml")
	failure(t, 1, advice, plainly, "bench", "bert.toml")
	failure(t, 0, "No estimate: the model org/bert is not downloaded", plainly, "reproduce", "table.toml", "--list")
	if requests.Load() > 0 {
		t.Errorf("those commands made %d requests", requests.Load())
	}
	failure(t, 0, "(?s)downloading.*model.safetensors.*"+bertCommit+".*test: accuracy", plainly, "train", "bert.toml")

	got := jsonOf[struct{ Folder, Revision string }](t, "data", "get", "--model", "org/bert")
	if got.Revision != bertCommit || got.Folder != "cache/models--org--bert/snapshots/"+bertCommit {
		t.Errorf("data get gives %+v", got)
	}
	check(t, os.RemoveAll("cache"))
	failure(t, 0, "resumed", "HF_HUB_OFFLINE=1 "+plainly, "train", "bert.toml", "--set", "train.epochs=2")
}

func TestTrainDownloadsBothASetAndAModel(t *testing.T) {
	bertWorkshop(t)
	mirrorAllArith(t)
	failure(t, 0, "(?s)Roy and Roth.*model.safetensors.*allarith fold 0 of 5 test", plainly, "train", "bert.toml",
		"--set", `data.train=""`, "--set", "data.name=allarith", "--set", "data.train_limit=4")
}

func TestSlurmsTasksFindTheModelWithNoNetworkOrVariables(t *testing.T) {
	bertWorkshop(t)
	mockSlurm(t)
	script := jsonOf[submitted](t, "reproduce", "table.toml", "--slurm").Script
	t.Setenv("HF_HUB_CACHE", "elsewhere")
	t.Setenv("HF_HUB_OFFLINE", "1")
	if log, err := task(script, 0, 0).CombinedOutput(); err != nil || epochsDone("runs/store") != 1 {
		t.Errorf("%v:\n%s", err, log)
	}
}

func TestATablesRunFollowsTheContentOfAModelsFolder(t *testing.T) {
	testkit.Slow(t)
	bertWorkshop(t)
	args := []string{"reproduce", "table.toml", "--set", "encoder.pretrained.model=./bert"}
	for i, piece := range []string{"has", "has", "and"} {
		check(t, os.WriteFile("bert/vocab.txt", []byte("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n"+piece+"\n"), 0o666))
		if output(t, "mathtree", args...); starts() != max(i, 1) {
			t.Errorf("after command %d there were %d runs", i+1, starts())
		}
	}
	check(t, os.Rename("bert", "moved"))
	failure(t, 1, `encoder.pretrained.model: there is no folder "./bert"`, plainly, args...)
}
