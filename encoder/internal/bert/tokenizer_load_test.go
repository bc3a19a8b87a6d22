package bert

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// files holds the content of each file of a folder, by name.
type files map[string]string

func (f files) with(name, content string) files {
	f = maps.Clone(f)
	f[name] = content
	return f
}

func (f files) edited(name, before, after string) files {
	if !strings.Contains(f[name], before) {
		panic(name + " has no " + before)
	}
	return f.with(name, strings.ReplaceAll(f[name], before, after))
}

func (f files) write(t testing.TB) (folder string) {
	folder = t.TempDir()
	for name, content := range f {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

const configFile, wholeFile = "tokenizer_config.json", "tokenizer.json"

var (
	// The second "cafe" leaves a gap in the ids.
	wordPieces = strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] <?> cafe cafe café Cafe Café a ##a i ##\u0307 I it ##t s ##s ' [ ] 小 ##明 明 я ##я")
	// This alphabet lacks the control characters up to the tab.
	bytePieces = slices.Concat(strings.Fields("<s> <pad> </s> <unk>"), alphabet[10:], strings.Fields("Ġa aa it 's Ġit ĠĠ Ã© aaaa <mask>"))

	oldBERT    = files{"config.json": `{"model_type": "bert"}`, "vocab.txt": strings.Join(wordPieces, "\n") + "\n"}
	oldRoBERTa = files{
		"config.json": `{"model_type": "roberta"}`, "vocab.json": vocabularyJSON(bytePieces),
		"merges.txt": "#version: 0.2\ni t\na a\nĠ a\n' s\nĠ it\nĠ Ġ\nÃ ©\naa aa\ni t\n",
	}
	newBERT = files{"config.json": oldBERT["config.json"], configFile: `{"do_lower_case": false}`, wholeFile: `{
		"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "BertPreTokenizer"},
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": false},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
			"vocab": ` + vocabularyJSON(wordPieces) + `}}`}
	newRoBERTa = files{"config.json": oldRoBERTa["config.json"], wholeFile: `{
		"version": "1.0", "normalizer": null,
		"added_tokens": [{"id": 258, "content": "<mask>", "special": true, "single_word": false, "lstrip": true, "rstrip": false, "normalized": false}],
		"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true},
		"model": {"type": "BPE", "merges": [["a", "a"], ["Ġ", "a"], ["i", "t"]], "vocab": ` + vocabularyJSON(bytePieces[:258]) + `}}`}
)

func vocabularyJSON(pieces []string) string { return string(must(json.Marshal(positions(pieces)))) }

func layouts() []files {
	gapless := oldBERT.edited("vocab.txt", "cafe\ncafe\n", "cafe\ntea\n") // transformers numbers an added token by a count
	return []files{
		oldBERT,
		oldBERT.edited("vocab.txt", "\n", "\r\n").with(configFile, `{"do_lower_case": false, "tokenize_chinese_chars": false}`),
		oldBERT.with(configFile, `{"strip_accents": false, "unk_token": {"__type": "AddedToken", "content": "<?>"}}`),
		oldBERT.with("special_tokens_map.json", `{"mask_token": "<?>"}`),
		gapless.with("special_tokens_map.json", `{"additional_special_tokens": ["[NUM]"]}`).with("added_tokens.json", `{"[NUM]": 28}`),
		gapless.with(configFile, `{"mask_token": "[N]", "extra_special_tokens": {}}`).with("added_tokens.json", `{"[PAD]": 0, "[N]": 28}`),
		gapless.with(configFile, `{"added_tokens_decoder": {"28": {"content": "[N]", "special": true}}}`).with("added_tokens.json", `{"[N]": 28}`),
		oldBERT.edited("config.json", "}", `, "tokenizer_class": "BertJapaneseTokenizer"}`).with(configFile, `{"tokenizer_class": "BertTokenizer"}`),
		newBERT,
		newBERT.with(configFile, `{"do_lower_case": true}`),
		newBERT.with(configFile, `{"do_lower_case": false, "strip_accents": true}`),
		oldRoBERTa,
		oldRoBERTa.with(configFile, `{"add_prefix_space": true, "tokenizer_class": "RobertaTokenizerFast"}`),
		newRoBERTa,
	}
}

func TestFoldersAreReadAsTransformersReadsThem(t *testing.T) {
	t.Parallel()
	var requests []request
	for _, files := range layouts() {
		requests = append(requests, request{files.write(t), hostile(100)})
	}
	for _, model := range models {
		requests = append(requests, request{download(t, model), hostile(100)})
	}
	for i, answer := range ask[[][][]int](t, "transformers", requests) {
		t.Run("", func(t *testing.T) {
			got := restored(requests[i].Path)
			if specials := []int{got.Start, got.End, got.Unknown, got.Mask, got.Size()}; !slices.Equal(specials, answer[0]) {
				t.Errorf("the special tokens and the size are %v, want %v", specials, answer[0])
			}
			compareTokens(t, requests[i].Texts, got.encode, answer[1:])
		})
	}
}

func TestAnEditorsMarksChangeNothing(t *testing.T) {
	clean := oldBERT.with(configFile, `{"do_lower_case": false}`)
	saved := clean.with(configFile, "\ufeff"+clean[configFile]).with("vocab.txt", "\ufeff"+clean["vocab.txt"]+"\n")
	if got, want := must(LoadTokenizer(saved.write(t))), must(LoadTokenizer(clean.write(t))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLoadNamesWhatItCannotRead(t *testing.T) {
	for want, files := range map[string]files{
		"no vocab.json with merges.txt; choose a model with BERT's WordPiece or RoBERTa's byte BPE": {"vocab.json": "{}"},

		"SentencePiece (Unigram)":   {wholeFile: `{"model": {"vocab": [["a", -1.5]], "type": "Unigram"}}`},
		"tokenizer.json is damaged": newBERT.with(wholeFile, newBERT[wholeFile][:99]),
		"config.json is damaged":    oldBERT.with(configFile, `{"do_lower_case": "no"}`),
		"vocab.json is damaged":     oldRoBERTa.with("vocab.json", ""),
		"a BertJapaneseTokenizer":   oldBERT.with(configFile, `{"tokenizer_class": "BertJapaneseTokenizer"}`),
		`pre_tokenizer "Metaspace"`: newRoBERTa.edited(wholeFile, "ByteLevel", "Metaspace"),
		`normalizer "NFKC"`:         newRoBERTa.edited(wholeFile, "null", `{"type": "NFKC"}`),
		"use_regex":                 newRoBERTa.edited(wholeFile, `"use_regex": true`, `"use_regex": false`),
		"continuing_subword_prefix": newBERT.edited(wholeFile, `"##",`, `"@@",`),
		`word "<mask>" was added`:   newRoBERTa.edited(wholeFile, `"special": true`, `"special": false`),
		`word "apples" was added`:   oldBERT.with("added_tokens.json", `{"apples": 28}`),
		`word "pears" was added`:    oldBERT.with(configFile, `{"added_tokens_decoder": {"28": {"content": "pears", "special": false}}}`),
		"a BertweetTokenizer":       oldBERT.with("config.json", `{"tokenizer_class": "BertweetTokenizer"}`),
		"a RoFormerTokenizer":       newBERT.with(configFile, `{"tokenizer_class": "RoFormerTokenizerFast"}`),
		"lacks [CLS]":               oldBERT.with("vocab.txt", ""),
		"impossible id -1":          oldRoBERTa.edited("vocab.json", ":1,", ":-1,"),
		"impossible id 4000000":     oldRoBERTa.edited("vocab.json", ":1,", ":4000000,"),
		"two pieces have the id 2":  oldRoBERTa.edited("vocab.json", ":1,", ":2,"),
		"has no line with a merge":  oldRoBERTa.with("merges.txt", ""),
		`needs the piece "ab"`:      oldRoBERTa.with("merges.txt", "a b"),
	} {
		folder := files.write(t)
		if _, err := LoadTokenizer(folder); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), folder) {
			t.Errorf("error is %v, want one with the folder and %q", err, want)
		}
	}
}

func TestDamagedJSONIsRefused(t *testing.T) {
	for _, text := range []string{
		`null`, `[]`, `{"pieces": ["a"]}`, `{"wordpiece": {}}`,
		`{"pieces": ["a"], "wordpiece": {}, "byte_bpe": {}}`,
		`{"pieces": ["a"], "wordpiece": {}, "mask": 1}`,
		`{"pieces": ["a"], "wordpiece": {}, "start": -1}`,
		`{"pieces": ["a"], "byte_bpe": {"merges": ["a a"]}}`,
		`{"pieces": ["a", ""], "byte_bpe": {"merges": ["a"]}}`,
	} {
		if err := json.Unmarshal([]byte(text), new(Tokenizer)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s gives the error %v", text, err)
		}
	}
}
