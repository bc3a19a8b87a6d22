package bert

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// settings is what we use of tokenizer_config.json and special_tokens_map.json.
type settings struct {
	Class        string `json:"tokenizer_class"`
	Lowercase    bool   `json:"do_lower_case"`
	StripAccents *bool  `json:"strip_accents"` // nil follows Lowercase
	SplitChinese bool   `json:"tokenize_chinese_chars"`
	PrefixSpace  bool   `json:"add_prefix_space"`

	Start   token `json:"cls_token"`
	End     token `json:"sep_token"`
	Unknown token `json:"unk_token"`
	Mask    token `json:"mask_token"`

	// These matter only for which of the added tokens are special.
	Padding    token         `json:"pad_token"`
	Opening    token         `json:"bos_token"`
	Closing    token         `json:"eos_token"`
	Additional tokens        `json:"additional_special_tokens"`
	Extra      tokens        `json:"extra_special_tokens"`
	Added      map[int]added `json:"added_tokens_decoder"`
}

// plainClasses do what their files say. Others, such as the Japanese one, keep rules in their code.
var plainClasses = strings.Fields(`PreTrainedTokenizer TokenizersBackend
	BertTokenizer ConvBertTokenizer DistilBertTokenizer ElectraTokenizer MobileBertTokenizer MPNetTokenizer
	RobertaTokenizer BartTokenizer GPT2Tokenizer LongformerTokenizer`)

// read lets a folder's files overrule the settings, and refuses a class that is not plain.
func (s *settings) read(f *folder) error {
	var model struct {
		Class string `json:"tokenizer_class"`
	}
	f.decode("config.json", &model)
	f.decode("special_tokens_map.json", s)
	f.decode("tokenizer_config.json", s)
	class := strings.TrimSuffix(cmp.Or(s.Class, model.Class), "Fast")
	if class != "" && !slices.Contains(plainClasses, class) {
		return unsupported("it is a " + class)
	}
	return nil
}

// additions lists the tokens that were added to a tokenizer with no tokenizer.json. The usual ones are special.
func (s *settings) additions(f *folder, usual []token) (all []added) {
	ids, special := map[token]int{}, map[token]bool{}
	for id, a := range s.Added {
		ids[token(a.Content)], special[token(a.Content)] = id, a.Special
	}
	named := tokens{s.Start, s.End, s.Unknown, s.Mask, s.Padding, s.Opening, s.Closing}
	usual = slices.Concat(usual, named, s.Additional, s.Extra)
	f.decode("added_tokens.json", &ids)
	for _, t := range slices.Sorted(maps.Keys(ids)) {
		all = append(all, added{ids[t], string(t), special[t] || slices.Contains(usual, t)})
	}
	return all
}

// An added token is one that the vocabulary was given later.
type added struct {
	ID      int    `json:"id"`
	Content string `json:"content"`
	Special bool   `json:"special"`
}

// A token is written as a string, or as an object with that content.
type token string

func (t *token) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct{ Content *string }{(*string)(t)})
	}
	return json.Unmarshal(data, (*string)(t))
}

// tokens are written as a list, or as an object that names each. Those of several files add up.
type tokens []token

func (t *tokens) UnmarshalJSON(data []byte) (err error) {
	var listed []token
	var named map[string]token
	if data[0] == '{' {
		err = json.Unmarshal(data, &named)
	} else {
		err = json.Unmarshal(data, &listed)
	}
	*t = slices.AppendSeq(append(*t, listed...), maps.Values(named))
	return err
}
