package encoder

import (
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/encoder/internal/bert"
)

// Pretrained is the [encoder.pretrained] table: a BERT or a RoBERTa. A token has the state of its first piece.
type Pretrained struct {
	Model string `toml:"model" default:""` // a Hugging Face name, or a folder
	// TunedLayers counts from the top. -1 is all of them, and the embeddings too.
	TunedLayers    int     `toml:"tuned_layers" default:"-1" min:"-1" max:"1000"`
	LearningRate   float64 `toml:"learning_rate" default:"2e-5" above:"0" max:"1e30"`
	Dropout        float64 `toml:"dropout" default:"0.1" min:"0" below:"1"`
	CacheMegabytes int     `toml:"cache_megabytes" default:"4000" min:"0" max:"10000000"`

	// Numbers "mask" shows each as the model's mask piece, and "digits" as it is written.
	Numbers   string `toml:"numbers" default:"mask" oneof:"mask,digits"`
	LowerCase bool   `toml:"lower_case" default:"true"`
	// OwnWords joins each state with the embedding of its word, on which [preprocess] acts.
	OwnWords bool `toml:"own_words" default:"false"`
	// Recurrent puts the layers of [encoder] on top, in place of one linear map.
	Recurrent bool `toml:"recurrent" default:"false"`
}

const bertName = "bert"

type pretrained struct {
	Pretrained
	source *Source
	top    Config

	bert       *bert.Model
	words      Words
	layers     *recurrent
	projection nn.Linear
	summary    nn.Linear // of the state at [CLS]
}

// New declares the weights. [Sizes.Shared] gives the width, and the dropout on the source's states.
func (p Pretrained) New(b nn.Builder, sizes Sizes) Reader {
	e := pretrained{Pretrained: p, source: sizes.Source, top: sizes.Shared}
	if err := e.source.check(p); err != nil {
		cgo.Fail(err)
	}
	e.bert = bert.New(b.Under(bertName).Pretrained(p.LearningRate), e.source.Architecture, bert.Tuning{
		Layers: p.TunedLayers, Dropout: p.Dropout, Pieces: e.source.Tuned, CacheBytes: p.CacheMegabytes * 1e6,
	})
	input := e.bert.Width // of what the top reads
	if p.OwnWords {
		e.words, input = NewWords(b, sizes), input+sizes.Embedding
	}
	if p.Recurrent {
		e.layers = &recurrent{Config: e.top, layers: e.top.newLayers(b, input)}
	} else {
		e.projection = nn.NewLinear(b.Under("projection"), input, e.Width())
		e.summary = nn.NewLinear(b.Under("summary"), e.bert.Width, e.Width())
	}
	return e
}

func (p pretrained) Width() int { return p.top.Width() }

func (p pretrained) cut(text Text) (pieces, firsts []int) {
	if p.Numbers == "digits" {
		return p.source.cut(text.Tokens, nil)
	}
	return p.source.cut(text.Tokens, text.Numbers)
}

func (p pretrained) Plan(texts []Text) Plan {
	var starts cgo.Index // of the texts, among the batch's pieces
	pieces, firsts, count := make([][]int, len(texts)), make([][]int, len(texts)), 0
	for i, text := range texts {
		pieces[i], firsts[i] = p.cut(text)
		starts.Add(count)
		count += len(pieces[i])
	}
	packed := packing{rows: endToEnd(texts)}
	if p.Recurrent {
		packed = pack(texts)
	}
	batch, rows := p.bert.Plan(pieces), packed.rows
	tokens := cgo.Index{Values: byRow(rows, func(i, token int) int { return starts.Values[i] + firsts[i][token] })}
	embed, indices := p.words.in(rows, texts)
	indices = slices.Concat(batch.Indices(), indices, []*cgo.Index{&starts, &tokens})
	inputs := func(states cgo.Tensor) cgo.Tensor { // [pieces, its width] to [tokens, input]
		if p.OwnWords {
			return cgo.Cat(1, states.Rows(tokens.Tensor), embed(states.Scope()))
		}
		return states.Rows(tokens.Tensor)
	}
	if p.Recurrent {
		return p.layers.over(packed, func(s *cgo.Scope) cgo.Tensor { return inputs(p.bert.States(s, batch)) }, indices)
	}
	return Plan{rows, indices, func(s *cgo.Scope) Memory {
		states := p.bert.States(s, batch)
		return Memory{
			Rows: rows, States: p.projection.Apply(inputs(states).Dropout(p.top.EmbeddingDropout)),
			summary: settled(p.summary.Apply(states.Rows(starts.Tensor).Dropout(p.top.EmbeddingDropout))),
		}
	}}
}

// Free empties the cache of the frozen layers' states.
func (p pretrained) Free() { p.bert.Free() }
