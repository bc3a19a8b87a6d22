package bert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/cgo"
)

func TestScriptGivesTheIDsOfWord(t *testing.T) {
	t.Parallel()
	var tokenizers []*Tokenizer
	for _, model := range models {
		tokenizers = append(tokenizers, restored(download(t, model)))
	}
	for _, files := range layouts() {
		tokenizers = append(tokenizers, restored(files.write(t)))
	}
	words := hostile(300)
	words = append(words, strings.Fields(strings.Join(hostile(0), " "))...)
	var requests []request
	for _, tokenizer := range tokenizers {
		requests = append(requests, request{saveScript(t, tokenizer), words})
	}
	for i, ids := range ask[[][][]int](t, "script", requests) {
		compareTokens(t, words, tokenizers[i].Word, ids)
	}
}

func saveScript(t *testing.T, tokenizer *Tokenizer) (path string) {
	t.Helper()
	file := must(os.Create(filepath.Join(t.TempDir(), "pieces.pt")))
	defer file.Close()
	snapshot := must(cgo.Module{Script: tokenizer.Script()}.Snapshot(cpu))
	defer snapshot.Free()
	check(t, snapshot.Write(file, nil))
	return file.Name()
}
