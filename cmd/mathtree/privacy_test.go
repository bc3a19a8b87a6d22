package main

import (
	"archive/zip"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/testkit"
	"mathtree/internal/tinybert"
)

// everyByteOf is all the files of a folder, all the records of a TorchScript file unpacked, or any other file.
func everyByteOf(t *testing.T, path string) string {
	t.Helper()
	if strings.HasSuffix(path, "/") {
		return strings.Join(slices.Collect(maps.Values(contentsIn(t, path))), "")
	}
	all := contentOf(t, path)
	if strings.HasSuffix(path, ".pt") {
		archive, err := zip.OpenReader(path)
		check(t, err)
		defer archive.Close()
		for _, entry := range archive.File {
			file, err := entry.Open()
			check(t, err)
			content, err := io.ReadAll(file)
			check(t, err)
			all = append(all, content...)
		}
	}
	return string(all)
}

func TestAnExportHoldsNothingPrivate(t *testing.T) {
	testkit.Slow(t)
	workshop(t, "")
	secret := filepath.Join(t.TempDir(), "confidential")
	inSecret := func(name string) string { return filepath.Join(secret, name) }
	check(t, os.MkdirAll(inSecret("bert"), 0o777))
	check(t, tinybert.Write(inSecret("bert"), "bert"))
	const name = "pay|roll\x1b[31m.csv"
	for file, content := range map[string]string{
		name:          string(contentOf(t, "problems.csv")) + "诸葛 有 7 千米 路 ， 修 了 3 千米 ， 还 剩 多少 ？,7-3\nZuixby has 6 pens and loses 1.,6-1\n",
		"test.csv":    "question,equation\nAnn has 2 cats and gets 5 more.,2+5\n",
		"vectors.txt": "pens 1 2 3 4 5 6 7 8\n",
	} {
		check(t, os.WriteFile(inSecret(file), []byte(content), 0o666))
	}
	train := func(run string, keys ...string) {
		args := []string{"train", "tiny.toml", "--out", inSecret(run)}
		for _, key := range append(keys, "data.train="+inSecret(name), "data.test="+inSecret("test.csv"), "data.valid_share=0", "data.min_word_count=2") {
			args = append(args, "--set", key)
		}
		output(t, "mathtree", args...)
	}
	train("lookup", "decoder.name=retrieval", "decoder.retrieval.similarity=cosine", "preprocess.vectors_file="+inSecret("vectors.txt"))
	train("tuned", "train.init_from="+inSecret("lookup"), "encoder.name=pretrained", "encoder.pretrained.model="+inSecret("bert"))
	output(t, "mathtree", "ensemble", inSecret("lookup"), inSecret("tuned"), "--threshold", "0.9", "-o", "all.pt")

	var stored struct {
		TrainedOn  []json.Number `json:"trained_on"`
		Pretrained struct {
			Tuned []int `json:"tuned_pieces"`
		}
	}
	check(t, json.Unmarshal([]byte(record(t, inSecret("tuned/best.pt"), "extra/mathtree.json")), &stored))
	if len(stored.TrainedOn) < 40 {
		t.Fatalf("the run has only the fingerprints %v", stored.TrainedOn)
	}
	secrets := []string{"confidential", "诸", "葛", "uixby"}
	for _, fingerprint := range stored.TrainedOn {
		secrets = append(secrets, fingerprint.String())
	}
	pieces := strings.Fields(string(contentOf(t, inSecret("bert/vocab.txt"))))
	tuned := stored.Pretrained.Tuned
	if slices.Contains(tuned, slices.Index(pieces, "z")) || !slices.Contains(tuned, slices.Index(pieces, "p")) {
		t.Errorf("the tuned pieces %v start Zuixby, or do not start pens", tuned)
	}
	solved := func(model string) predictionLine {
		return jsonOf[predictionLine](t, "solve", model, "诸葛有9千米路，修路用2天，速度是多少？")
	}
	want := solved("all.pt")
	for _, export := range []string{"shared/", "shared.pt", "shared.safetensors"} {
		output(t, "mathtree", "export", "all.pt", "-o", export)
		all := everyByteOf(t, export)
		wantIn(t, all, "千米")
		for _, secret := range secrets {
			if strings.Contains(all, secret) {
				t.Errorf("%s holds %s", export, secret)
			}
		}
		if got := solved(export); !cmp.Equal(got, want) || got.Probability == 0 {
			t.Errorf("%s gives %v, and its checkpoint %v", export, got, want)
		}
	}
	card := string(contentOf(t, "shared/README.md"))
	wantIn(t, card, "| `pay\\|roll\\x1b[31m.csv (test: test.csv)` |")
	wantIn(t, card, "holds the words of each training text")

	t.Run("it finds its data by name", func(t *testing.T) {
		shared, err := filepath.Abs("shared")
		check(t, err)
		t.Chdir(secret)
		wantIn(t, output(t, "mathtree", "eval", shared, "--json"), `"total":1,`)
	})
}
