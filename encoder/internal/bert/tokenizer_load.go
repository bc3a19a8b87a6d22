package bert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// LoadTokenizer reads a model's tokenizer.json, or else its vocab.txt, or else its vocab.json and merges.txt.
// As in transformers, tokenizer_config.json has the last word on the settings that it states.
func LoadTokenizer(path string) (*Tokenizer, error) {
	f := folder{path: path}
	t, err := f.tokenizer()
	if err = cmp.Or(f.err, err); err != nil {
		return nil, fmt.Errorf("the tokenizer in %s: %w", path, err)
	}
	return t, nil
}

// A folder keeps the first failure to read a file that it has.
type folder struct {
	path string
	err  error
}

func (f *folder) read(name string) (content []byte, found bool) {
	content, err := os.ReadFile(filepath.Join(f.path, name))
	if found = !errors.Is(err, fs.ErrNotExist); found {
		f.err = cmp.Or(f.err, err)
	}
	return bytes.TrimPrefix(content, []byte("\ufeff")), found
}

func (f *folder) decode(name string, into any) (found bool) {
	content, found := f.read(name)
	if err := json.Unmarshal(content, into); found && err != nil {
		f.err = cmp.Or(f.err, fmt.Errorf("%s is damaged (%w); download it again", name, err))
	}
	return found
}

func (f *folder) lines(name string) (lines []string, found bool) {
	content, found := f.read(name)
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, found
}

func (f *folder) tokenizer() (*Tokenizer, error) {
	var d description
	whole := f.decode("tokenizer.json", &d)
	var err error
	if !whole {
		err = d.fromOlderFiles(f)
	} else if err = d.check(); d.Model.Type == "Unigram" { // whose vocabulary has another shape, and is not damaged
		f.err = unsupported("it is a SentencePiece (Unigram) model")
	}
	config := settings{
		Lowercase: d.Normalizer.Lowercase, StripAccents: d.Normalizer.StripAccents,
		SplitChinese: d.Normalizer.SplitChinese, PrefixSpace: d.PreTokenizer.PrefixSpace,
	}
	if err := cmp.Or(err, config.read(f)); err != nil {
		return nil, err
	}
	t, specials := &Tokenizer{}, []token{"<s>", "</s>", "<unk>", "<mask>", "<pad>"}
	if d.PreTokenizer.Type == bertSplit {
		t.WordPiece = &wordPiece{config.Lowercase, *cmp.Or(config.StripAccents, &config.Lowercase), config.SplitChinese}
		specials = []token{"[CLS]", "[SEP]", cmp.Or(d.Model.Unknown, "[UNK]"), "[MASK]", "[PAD]"}
	} else {
		t.BytePairs = &bytePairs{Merges: d.Model.Merges, PrefixSpace: config.PrefixSpace}
	}
	if !whole {
		d.Added = config.additions(f, specials)
	}
	var ids map[string]int
	if t.Pieces, ids, err = d.vocabulary(); err != nil {
		return nil, err
	}
	stated := []token{config.Start, config.End, config.Unknown, config.Mask}
	for i, id := range []*int{&t.Start, &t.End, &t.Unknown, &t.Mask} {
		name, found := string(cmp.Or(stated[i], specials[i])), false
		if *id, found = ids[name]; !found {
			return nil, fmt.Errorf(`the vocabulary lacks %s; copy the folder with "cp -rL", and in the copy's `+
				"tokenizer_config.json name the token that stands for it", name)
		}
	}
	return t, t.index()
}

const bertSplit, byteSplit = "BertPreTokenizer", "ByteLevel"

// A description is what we use of tokenizer.json.
type description struct {
	Added      []added `json:"added_tokens"`
	Normalizer struct {
		Type         string `json:"type"`
		Clean        bool   `json:"clean_text"`
		Lowercase    bool   `json:"lowercase"`
		StripAccents *bool  `json:"strip_accents"`
		SplitChinese bool   `json:"handle_chinese_chars"`
	} `json:"normalizer"`
	PreTokenizer struct {
		Type        string `json:"type"`
		PrefixSpace bool   `json:"add_prefix_space"`
		Runs        *bool  `json:"use_regex"`
	} `json:"pre_tokenizer"`
	Model struct {
		Type         string         `json:"type"` // old files have none
		Vocabulary   map[string]int `json:"vocab"`
		Merges       merges         `json:"merges"`
		Unknown      token          `json:"unk_token"`
		Prefix       string         `json:"continuing_subword_prefix"`
		Suffix       string         `json:"end_of_word_suffix"`
		LongestWord  int            `json:"max_input_chars_per_word"`
		IgnoreMerges bool           `json:"ignore_merges"`
	} `json:"model"`
}

// fromOlderFiles reads those that came before tokenizer.json.
func (d *description) fromOlderFiles(f *folder) error {
	if lines, found := f.lines("vocab.txt"); found {
		d.PreTokenizer.Type, d.Normalizer.Lowercase, d.Normalizer.SplitChinese = bertSplit, true, true
		d.Model.Vocabulary = positions(lines)
		return nil
	}
	lines, found := f.lines("merges.txt")
	for _, line := range lines {
		if line != "" && !strings.HasPrefix(line, "#version") {
			d.Model.Merges = append(d.Model.Merges, line)
		}
	}
	if !found || !f.decode("vocab.json", &d.Model.Vocabulary) {
		return unsupported("there is no tokenizer.json, no vocab.txt, and no vocab.json with merges.txt")
	} else if len(d.Model.Merges) == 0 {
		return errors.New("merges.txt has no line with a merge; download it again")
	}
	return nil
}

// check refuses what would get other ids from us than from Hugging Face.
func (d *description) check() error {
	normalizer, split, model := d.Normalizer, d.PreTokenizer, d.Model
	switch {
	case normalizer.Type == "BertNormalizer" && split.Type == bertSplit && cmp.Or(model.Type, "WordPiece") == "WordPiece":
		if !normalizer.Clean || model.Prefix != continuation || model.LongestWord != longestWord {
			return unsupported("it changes clean_text, continuing_subword_prefix or max_input_chars_per_word")
		}
	case normalizer.Type == "" && split.Type == byteSplit && cmp.Or(model.Type, "BPE") == "BPE":
		if split.Runs != nil && !*split.Runs || model.Prefix+model.Suffix != "" || model.IgnoreMerges {
			return unsupported("it changes use_regex, continuing_subword_prefix, end_of_word_suffix or ignore_merges")
		}
	default:
		return unsupported(fmt.Sprintf("it has the normalizer %q, the pre_tokenizer %q and the model %q",
			normalizer.Type, split.Type, model.Type))
	}
	return nil
}

func unsupported(cause string) error {
	return fmt.Errorf("%s; choose a model with BERT's WordPiece or RoBERTa's byte BPE, the two that are supported", cause)
}

// vocabulary gives the pieces that text can be cut into, by id, and the ids of those and of the special tokens.
func (d *description) vocabulary() (pieces []string, ids map[string]int, err error) {
	ids = map[string]int{}
	maps.Copy(ids, d.Model.Vocabulary)
	for _, added := range d.Added {
		if !added.Special {
			return nil, nil, unsupported(fmt.Sprintf("the word %q was added to it", added.Content))
		}
		ids[added.Content] = added.ID
	}
	delete(ids, "")            // a blank line of vocab.txt
	const mostUnused = 1 << 16 // ids; or a small file could take much memory
	for piece, id := range ids {
		if id < 0 || id >= len(ids)+mostUnused {
			return nil, nil, fmt.Errorf("%q has the impossible id %d; download the model again", piece, id)
		}
		pieces = append(pieces, make([]string, max(0, id+1-len(pieces)))...)
		if _, ok := d.Model.Vocabulary[piece]; ok {
			if pieces[id] != "" {
				return nil, nil, fmt.Errorf("two pieces have the id %d; download the model again", id)
			}
			pieces[id] = piece
		}
	}
	return pieces, ids, nil
}

// merges are each written as "left right", or as a list of the two.
type merges []string

func (m *merges) UnmarshalJSON(data []byte) error {
	var pairs [][]string
	if json.Unmarshal(data, &pairs) != nil {
		return json.Unmarshal(data, (*[]string)(m))
	}
	for _, pair := range pairs {
		*m = append(*m, strings.Join(pair, " "))
	}
	return nil
}
