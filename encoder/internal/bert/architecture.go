package bert

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

var kinds = []string{"bert", "roberta"}

// An Architecture is what Hugging Face's config.json says of a model's shape.
type Architecture struct {
	Kind       string  `json:"model_type"`
	Pieces     int     `json:"vocab_size"`
	Width      int     `json:"hidden_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Inner      int     `json:"intermediate_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Epsilon    float64 `json:"layer_norm_eps"`
	PaddingID  int     `json:"pad_token_id"`
	Activation string  `json:"hidden_act"`
	Placing    string  `json:"position_embedding_type"`
	Causal     bool    `json:"is_decoder"`
}

// UnmarshalJSON takes transformers' defaults for the keys that old files lack, and refuses what [Model] does not compute.
func (a *Architecture) UnmarshalJSON(data []byte) error {
	type plain Architecture // without this method
	*a = Architecture{Positions: 512, Segments: 2, Epsilon: 1e-12, PaddingID: 1, Activation: "gelu", Placing: "absolute"}
	switch err := json.Unmarshal(data, (*plain)(a)); {
	case a.Kind == "" && err == nil: // a download would undo an edit in the cache
		return errors.New(`it has no model_type; if it is a BERT or a RoBERTa, copy its folder with "cp -rL", ` +
			`set model_type to "bert" or "roberta" in the copy, and name that folder`)
	case !slices.Contains(kinds, a.Kind): // first, since another kind's keys may have other types
		return fmt.Errorf("its model_type is %q; choose a model whose type is bert or roberta", a.Kind)
	case err != nil:
		return err
	case a.Activation != "gelu" || a.Placing != "absolute" || a.Causal:
		return fmt.Errorf("it has hidden_act %q, position_embedding_type %q and is_decoder %t; choose a model with gelu, absolute and false",
			a.Activation, a.Placing, a.Causal)
	}
	return a.checkSizes()
}

func (a *Architecture) checkSizes() error {
	least := min(a.Pieces, a.Width, a.Layers, a.Heads, a.Inner, a.Positions, a.Segments, a.Longest()-2, a.firstPosition()+1)
	if least < 1 || a.Width%a.Heads != 0 || a.Epsilon <= 0 {
		return errors.New("its sizes are missing or do not fit together; use the config.json that came with the weights")
	}
	return nil
}

// firstPosition is the row of the position table that a text starts at. RoBERTa counts on from its padding's id.
func (a *Architecture) firstPosition() int {
	if a.Kind == "roberta" {
		return a.PaddingID + 1
	}
	return 0
}

// Longest is the most pieces that a text may have, with those that start and end it.
func (a *Architecture) Longest() int { return a.Positions - a.firstPosition() }
