package main

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

const cachedBERT = "cache/models--org--bert/snapshots/" + bertCommit

// interceptHub lets a function answer before the server of bertWorkshop does.
func interceptHub(t *testing.T, answered func(http.ResponseWriter, *http.Request) bool) {
	behind, err := url.Parse(os.Getenv("HF_ENDPOINT"))
	check(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !answered(w, r) {
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
}

func replaceInModel(t *testing.T, path, before, after string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(content), before) {
		t.Fatalf("%s lacks %q, with error %v", path, before, err)
	}
	check(t, os.WriteFile(path, []byte(strings.Replace(string(content), before, after, 1)), 0o666))
}

func TestEveryCommandRefusesTheModelsThatTrainRefuses(t *testing.T) {
	testkit.Slow(t)
	for want, change := range map[string][3]string{
		`hidden_act "gelu_new"`:            {"config.json", "{", `{"hidden_act": "gelu_new",`},
		"it is a BertJapaneseTokenizer":    {"config.json", "{", `{"tokenizer_class": "BertJapaneseTokenizer",`},
		"use the tokenizer that came with": {"vocab.txt", "the\n", "the\nanother\n"},
		"Unigram":                          {"tokenizer.json", "{}", `{"model": {"type": "Unigram"}}`},
	} {
		t.Run(want, func(t *testing.T) {
			bertWorkshop(t)
			mockSlurm(t)
			if change[0] == "tokenizer.json" {
				check(t, os.WriteFile("bert/tokenizer.json", []byte("{}"), 0o666))
			}
			replaceInModel(t, "bert/"+change[0], change[1], change[2])
			failure(t, 1, want, plainly, "data", "get", "--model", "org/bert")
			failure(t, 1, want, plainly, "reproduce", "table.toml", "--slurm")
			failure(t, 1, want, plainly, "train", "bert.toml")
			if _, err := os.Stat("sbatch.txt"); err == nil {
				t.Error("a job was submitted")
			}
		})
	}
}

func TestTheAdviceForAModelWithNoTypeWorks(t *testing.T) {
	bertWorkshop(t)
	replaceInModel(t, "bert/config.json", `"model_type":"bert",`, "")
	failure(t, 1, cachedBERT+`/config.json: it has no model_type.*"cp -rL"`, plainly, "data", "get", "--model", "org/bert")
	output(t, "cp", "-rL", cachedBERT, "copy")
	replaceInModel(t, "copy/config.json", "{", `{"model_type": "bert",`)
	output(t, "mathtree", "data", "get", "--model", "./copy")
}

func TestANewRunNeverReadsADamagedCache(t *testing.T) {
	bertWorkshop(t)
	output(t, "mathtree", "data", "get", "--model", "org/bert")
	weights, err := os.ReadFile(cachedBERT + "/model.safetensors")
	check(t, err)
	clear(weights[len(weights)-100:])
	check(t, os.WriteFile(cachedBERT+"/model.safetensors", weights, 0o666))
	failure(t, 1, "model.safetensors is damaged", "HF_HUB_OFFLINE=1 "+plainly, "train", "bert.toml")
	failure(t, 0, "(?s)downloading.*model.safetensors.*test: accuracy", plainly, "train", "bert.toml")
	output(t, "cmp", "bert/model.safetensors", cachedBERT+"/model.safetensors")
}

func TestTheNextDownloadRemovesWhatAKilledOneLeft(t *testing.T) {
	bertWorkshop(t)
	direct := os.Getenv("HF_ENDPOINT")
	interceptHub(t, func(w http.ResponseWriter, r *http.Request) bool {
		stalls := r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, ".safetensors")
		if stalls {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		return stalls
	})
	killOnceLogged(t, "downloading.*model.safetensors", "data", "get", "--model", "org/bert")
	left, _ := filepath.Glob("cache/*/blobs/.*")
	t.Setenv("HF_ENDPOINT", direct)
	output(t, "mathtree", "data", "get", "--model", "org/bert")
	if still, _ := filepath.Glob("cache/*/blobs/.*"); len(left) != 1 || len(still) > 0 {
		t.Errorf("the killed download left %q, and the next %q", left, still)
	}
}

func killOnceLogged(t *testing.T, pattern string, args ...string) {
	t.Helper()
	command := exec.Command("mathtree", args...)
	log, err := command.StderrPipe()
	check(t, err)
	check(t, command.Start())
	seen := false
	for lines := bufio.NewScanner(log); !seen && lines.Scan(); {
		seen = regexp.MustCompile(pattern).Match(lines.Bytes())
	}
	_ = command.Process.Kill()
	if err := command.Wait(); !seen {
		t.Fatalf("%s ended with %v, and never logged %q", command, err, pattern)
	}
}

func TestTheHubsLimitIsWaitedOutAndAStaleTokenDropped(t *testing.T) {
	bertWorkshop(t)
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "")
	t.Setenv("HF_TOKEN", "")
	t.Setenv("HUGGING_FACE_HUB_TOKEN", "hf_stale")
	interceptHub(t, func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasPrefix(r.URL.Path, "/org/popular") {
			w.Header().Set("Ratelimit", `"resolvers";r=0;t=299`)
			w.WriteHeader(http.StatusTooManyRequests)
		} else if r.Header.Get("Authorization") != "" || strings.HasPrefix(r.URL.Path, "/org/private") {
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			return false
		}
		return true
	})
	killOnceLogged(t, "trying again in 5m0s", "data", "get", "--model", "org/popular")
	failure(t, 1, "refuses your token", plainly, "data", "get", "--model", "org/private")
	output(t, "mathtree", "data", "get", "--model", "org/bert")
}

func TestAMistypedFolderIsNotAskedOfTheHub(t *testing.T) {
	requests := bertWorkshop(t)
	failure(t, 1, `there is no folder "bert/secret"`, plainly, "train", "bert.toml", "--set", "encoder.pretrained.model=bert/secret")
	if requests.Load() > 0 {
		t.Errorf("it made %d requests", requests.Load())
	}
}

func TestOddFoldersOfModelsTrain(t *testing.T) {
	testkit.Slow(t)
	t.Setenv("OMP_NUM_THREADS", "1")
	for _, model := range []string{"model-added-special", "model-bert-called-roberta"} {
		output(t, "mathtree", "train", "roberta-gts", "--out", t.TempDir(), "--set", "data.train=testdata/models/problems.jsonl",
			"--set", "data.valid_share=0", "--set", "data.test_share=0", "--set", "encoder.pretrained.model=testdata/models/"+model,
			"--set", "train.epochs=1", "--set", "encoder.hidden=8")
	}
}
