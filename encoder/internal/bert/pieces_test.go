package bert

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/dataset"
)

// sameAsTokenizers holds Encode to Hugging Face on each text, and Word on each of their words.
func sameAsTokenizers(t *testing.T, texts []string) {
	distinct := map[string]bool{}
	for _, text := range texts {
		for word := range strings.FieldsSeq(text) {
			distinct[word] = true
		}
	}
	words, inputs := slices.Sorted(maps.Keys(distinct)), slices.Clone(texts)
	for _, word := range words {
		inputs = append(inputs, " "+word)
	}
	t.Logf("%d texts and %d words", len(texts), len(words))
	for _, model := range models {
		folder := download(t, model)
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			tokenizer, want := restored(folder), ask[[][]int](t, "tokenizers", request{folder, inputs})
			compareTokens(t, texts, tokenizer.encode, want)
			for i, ids := range want {
				if len(ids) == 0 {
					want[i] = []int{tokenizer.Unknown}
				}
			}
			compareTokens(t, words, tokenizer.Word, want[len(texts):])
		})
	}
}

func TestHostileTextsGetHuggingFacesIDs(t *testing.T) {
	t.Parallel()
	sameAsTokenizers(t, append(hostile(5000), strings.Repeat("abracadabra", 5000)))
}

func TestEveryTextOfTheDataSetsGetsHuggingFacesIDs(t *testing.T) {
	t.Parallel()
	var files []string
	for _, pattern := range []string{
		"math23k/*.json", "ape210k/valid.ape.json", "gsm8k/*.jsonl", "allarith/*.json", "mwptoolkit/*.json",
		"svamp/SVAMP.json", "svamp/mawps-asdiv-a_svamp/*.csv", "svamp/cv_asdiv-a/*/*.csv", "svamp/cv_mawps/*/*.csv",
	} {
		found := must(filepath.Glob(filepath.Join(must(dataset.Root()), pattern)))
		if len(found) == 0 {
			t.Skipf("skipped: needs %s under MATHTREE_DATA", pattern)
		}
		files = append(files, found...)
	}
	sameAsTokenizers(t, ask[[]string](t, "texts", files))
}
