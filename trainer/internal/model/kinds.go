package model

import (
	"mathtree/decoder"
	"mathtree/decoder/deductive"
	"mathtree/decoder/gts"
	"mathtree/decoder/sequence"
	"mathtree/decoder/stack"
	"mathtree/decoder/template"
	"mathtree/decoder/trnn"
	"mathtree/encoder"
	"mathtree/internal/settings"
)

// Encoders is the [encoder] table. The recurrent encoder's keys stand directly in it, and any other has a table inside.
type Encoders struct {
	settings.Choice `default:"rnn"`
	encoder.Config

	Pretrained  encoder.Pretrained  `toml:"pretrained"`
	Transformer encoder.Transformer `toml:"transformer"`
	ConvS2S     encoder.ConvS2S     `toml:"convs2s"`
	Graph       encoder.Graph       `toml:"graph" choice:"-"`
}

func (c Config) encoderKind() encoder.Kind {
	if !c.Learns() {
		return encoder.WordsAlone{}
	} else if own, hasTable := settings.Chosen(c.Encoder).(encoder.Kind); hasTable {
		return own
	}
	return c.Encoder.Config
}

// IsPretrained says whether [encoder.pretrained] is in use.
func (e Encoders) IsPretrained() bool { return e.Name == "pretrained" }

// Source is nil unless the encoder is pretrained; see [encoder.Pretrained.Open].
func (e Encoders) Source(parent *encoder.Source) (*encoder.Source, error) {
	if !e.IsPretrained() {
		return nil, nil
	}
	return e.Pretrained.Open(parent)
}

// Decoders is the [decoder] table. Each field after the first is a shipped model, and its own table of settings.
type Decoders struct {
	settings.Choice `default:"gts"`

	GTS         gts.Config           `toml:"gts"`
	Seq2Tree    sequence.Seq2Tree    `toml:"seq2tree"`
	Sequence    sequence.Config      `toml:"sequence"`
	Transformer sequence.Transformer `toml:"transformer"`
	ConvS2S     sequence.ConvS2S     `toml:"convs2s"`
	TRNN        trnn.Config          `toml:"t-rnn"`
	Stack       stack.Config         `toml:"stack"`
	Deductive   deductive.Config     `toml:"deductive"`
	Template    template.Config      `toml:"template"`
	Retrieval   template.Retrieval   `toml:"retrieval"`
}

func (d Decoders) chosen() decoder.Config { return settings.Chosen(d).(decoder.Config) }
