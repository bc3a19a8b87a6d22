package bert

import (
	"encoding/json"
	"errors"
	"fmt"
)

// A Tokenizer cuts text into the pieces of a BERT (WordPiece) or a RoBERTa (byte BPE). It comes from [LoadTokenizer]
// or from its own JSON. It never changes, so goroutines can share it.
type Tokenizer struct {
	Start   int      `json:"start"`
	End     int      `json:"end"`
	Unknown int      `json:"unknown"`
	Mask    int      `json:"mask"`
	Pieces  []string `json:"pieces"` // by id; empty where no text has that id

	// One of these is set.
	WordPiece *wordPiece `json:"wordpiece,omitempty"`
	BytePairs *bytePairs `json:"byte_bpe,omitempty"`

	ids map[string]int
}

// Size is the highest id plus one.
func (t *Tokenizer) Size() int { return len(t.Pieces) }

// encode gives the ids of a text, without Start and End. A "[SEP]" or "<s>" in it is text like any other.
func (t *Tokenizer) encode(text string) []int {
	if t.WordPiece != nil {
		return t.WordPiece.encode(text, t.ids, t.Unknown)
	}
	return t.BytePairs.encode(text, t.ids)
}

// Word gives the ids of a word that follows a space: at least one.
func (t *Tokenizer) Word(word string) []int {
	if ids := t.encode(" " + word); len(ids) > 0 {
		return ids
	}
	return []int{t.Unknown}
}

// UnmarshalJSON refuses a tokenizer whose parts do not fit together.
func (t *Tokenizer) UnmarshalJSON(data []byte) error {
	type fields Tokenizer
	*t = Tokenizer{}
	err := json.Unmarshal(data, (*fields)(t))
	if err == nil {
		err = t.index()
	}
	if err != nil {
		return fmt.Errorf("the tokenizer is damaged: %w", err)
	}
	return nil
}

// index checks the fields, and builds the maps that encoding needs.
func (t *Tokenizer) index() error {
	if (t.WordPiece == nil) == (t.BytePairs == nil) {
		return errors.New("it must be either WordPiece or byte BPE")
	}
	for _, id := range []int{t.Start, t.End, t.Unknown, t.Mask} {
		if id < 0 || id >= t.Size() {
			return fmt.Errorf("a special token has the id %d, but there are %d pieces", id, t.Size())
		}
	}
	t.ids = positions(t.Pieces)
	if t.BytePairs != nil {
		return t.BytePairs.index(t.ids)
	}
	return nil
}

// positions gives the last place of each item.
func positions(items []string) map[string]int {
	places := make(map[string]int, len(items))
	for i, item := range items {
		places[item] = i
	}
	return places
}
