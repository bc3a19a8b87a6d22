package bert

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

func checkIDs(t *testing.T, tokenizer *Tokenizer, word string) {
	t.Helper()
	ids := tokenizer.Word(word)
	if len(ids) == 0 || slices.Min(ids) < 0 || slices.Max(ids) >= tokenizer.Size() {
		t.Errorf("%+q gives %v, among %d pieces", word, ids, tokenizer.Size())
	}
}

// Byte BPE loses no byte, and WordPiece cuts the words on each side of a space as it would alone.
func FuzzEncode(f *testing.F) {
	for _, text := range hostile(0) {
		f.Add(text, "it's")
	}
	all := slices.Concat(bytePieces, alphabet[:10])
	bytewise := must(LoadTokenizer(oldRoBERTa.with("vocab.json", vocabularyJSON(all)).write(f)))
	wordwise := []*Tokenizer{must(LoadTokenizer(oldBERT.write(f))), must(LoadTokenizer(newBERT.write(f)))}
	f.Fuzz(func(t *testing.T, left, right string) {
		var got, want strings.Builder
		for _, id := range bytewise.encode(left + right) {
			got.WriteString(all[id])
		}
		for _, b := range []byte(left + right) {
			want.WriteString(alphabet[b])
		}
		if got.String() != want.String() {
			t.Errorf("the pieces spell %q, want %q", &got, &want)
		}
		for _, w := range wordwise {
			checkIDs(t, w, left)
			if got, want := w.encode(left+" "+right), append(w.encode(left), w.encode(right)...); !slices.Equal(got, want) {
				t.Errorf("together they give %v, and apart %v", got, want)
			}
		}
	})
}

// One file of a folder is replaced. A tokenizer that loads gives ids within its size, and the same from a checkpoint.
func FuzzLoad(f *testing.F) {
	type place struct {
		folder files
		name   string
	}
	var places []place
	for _, folder := range layouts() {
		for _, name := range slices.Sorted(maps.Keys(folder)) {
			if !slices.ContainsFunc(places, func(p place) bool { return p.folder[p.name] == folder[name] }) {
				f.Add(uint8(len(places)), folder[name])
				places = append(places, place{folder, name})
			}
		}
	}
	text := strings.Join(hostile(0)[:12], " ")
	f.Fuzz(func(t *testing.T, i uint8, content string) {
		p := places[int(i)%len(places)]
		folder := p.folder.with(p.name, content).write(t)
		loaded, err := LoadTokenizer(folder)
		if err != nil {
			if !strings.Contains(err.Error(), folder) {
				t.Errorf("%v does not name the folder", err)
			}
			return
		}
		checkIDs(t, loaded, text)
		if got, want := restored(folder).Word(text), loaded.Word(text); !slices.Equal(got, want) {
			t.Errorf("restored, it gives %v for %v", got, want)
		}
	})
}

// This is how a checkpoint holds a tokenizer.
func FuzzUnmarshalJSON(f *testing.F) {
	f.Add(`{"pieces": ["", "a", "##a"], "wordpiece": {"lowercase": true}, "mask": 2}`, "Aa é")
	f.Add(`{"pieces": ["a", "aa", "Ġ"], "byte_bpe": {"merges": ["a a"], "prefix_space": true}, "unknown": 1}`, "aaa b")
	f.Fuzz(func(t *testing.T, stored, word string) {
		if tokenizer := new(Tokenizer); json.Unmarshal([]byte(stored), tokenizer) == nil {
			checkIDs(t, tokenizer, word)
		}
	})
}
