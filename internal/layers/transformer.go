package layers

import (
	"fmt"

	"mathtree/cgo"
	"mathtree/cgo/nn"
)

// Attention is the keys of a Transformer's layers.
type Attention struct {
	Heads      int `toml:"heads" default:"16" min:"1" max:"256"`
	KeyWidth   int `toml:"key_width" default:"12" min:"1" max:"1024"`
	ValueWidth int `toml:"value_width" default:"32" min:"1" max:"1024"`
	Expansion  int `toml:"expansion" default:"4" min:"1" max:"64"` // the feed-forward layer's width, in widths of a state
}

// NewTransformers declares a stack of them.
func NewTransformers(b nn.Builder, a Attention, s Sizes) *Stack {
	shape := Shape{
		Width: s.Width, Inner: a.Expansion * s.Width, Heads: a.Heads, Keys: a.Heads * a.KeyWidth, Values: a.Heads * a.ValueWidth,
		Epsilon: 1e-5, Dropout: s.LayerDropout, decodes: s.Decodes,
	}
	return newStack(b, s, nil, func(b nn.Builder, _ int) layer { return NewTransformer(b, shape) })
}

// A Shape is that of a [Transformer]. Keys and Values are widths over all heads.
type Shape struct {
	Width, Inner, Heads, Keys, Values int
	Epsilon, Dropout                  float64
	BERT                              bool // GELU for ReLU, and dropout on the attention's weights too

	decodes bool
}

// A Transformer is one layer of Vaswani et al. (2017): x ← norm(x + attention(x)), in a decoder the same over the text,
// and then x ← norm(x + W₂ ReLU(W₁ x)).
type Transformer struct {
	Shape
	own, text        attention
	expand, contract nn.Linear
	norm             nn.LayerNorm
}

type attention struct {
	query, value, mix nn.Linear
	key               cgo.Tensor // its bias would add the same to all of a query's scores, and so is left out
	norm              nn.LayerNorm
}

// NewTransformer declares the weights.
func NewTransformer(b nn.Builder, s Shape) *Transformer {
	newAttention := func(b nn.Builder) attention {
		return attention{
			query: nn.NewLinear(b.Under("query"), s.Width, s.Keys), key: b.Uniform("key.weight", s.Width, s.Keys, s.Width),
			value: nn.NewLinear(b.Under("value"), s.Width, s.Values), mix: nn.NewLinear(b.Under("mix"), s.Values, s.Width),
			norm: nn.NewLayerNorm(b.Under("mix_norm"), s.Width, s.Epsilon),
		}
	}
	t := &Transformer{Shape: s, own: newAttention(b)}
	if s.decodes {
		t.text = newAttention(b.Under("text"))
	}
	t.expand, t.contract = nn.NewLinear(b.Under("expand"), s.Width, s.Inner), nn.NewLinear(b.Under("contract"), s.Inner, s.Width)
	t.norm = nn.NewLayerNorm(b.Under("norm"), s.Width, s.Epsilon)
	return t
}

// Apply is an encoder's layer. x: [tokens, width].
func (t *Transformer) Apply(x cgo.Tensor, g *Grid) cgo.Tensor {
	return t.feedForward(t.attendToSelf(x, g))
}

func (t *Transformer) over(text cgo.Tensor) func(x, _ cgo.Tensor, b *Batch) cgo.Tensor {
	if !t.decodes {
		return func(x, _ cgo.Tensor, b *Batch) cgo.Tensor { return t.Apply(x, b.own) }
	}
	keys, values := text.Linear(t.text.key, cgo.Tensor{}), t.text.value.Apply(text)
	return func(x, _ cgo.Tensor, b *Batch) cgo.Tensor {
		x = t.attendToSelf(x, b.own)
		return t.feedForward(t.mixIn(t.text, x, b.own.attend(b.text, t.Heads, cgo.AttentionOptions{}, t.text.query.Apply(x), keys, values)))
	}
}

func (t *Transformer) attendToSelf(x cgo.Tensor, g *Grid) cgo.Tensor {
	a, options := t.own, cgo.AttentionOptions{Causal: t.decodes}
	if t.BERT {
		options.Dropout = t.Dropout
	}
	return t.mixIn(a, x, g.attend(g, t.Heads, options, a.query.Apply(x), x.Linear(a.key, cgo.Tensor{}), a.value.Apply(x)))
}

func (t *Transformer) mixIn(a attention, x, attended cgo.Tensor) cgo.Tensor {
	return a.norm.Apply(x.Add(a.mix.Apply(attended).Dropout(t.Dropout)))
}

func (t *Transformer) feedForward(x cgo.Tensor) cgo.Tensor {
	activate := cgo.Tensor.ReLU
	if t.BERT {
		activate = cgo.Tensor.GELU
	}
	return t.norm.Apply(x.Add(t.contract.Apply(activate(t.expand.Apply(x))).Dropout(t.Dropout)))
}

const attentionScript = `    queries = torch.linear(x, %[1]s.query.weight, %[1]s.query.bias).unflatten(1, [%[3]d, -1]).transpose(0, 1)
    keys = torch.linear(%[2]s, %[1]s.key.weight).unflatten(1, [%[3]d, -1]).transpose(0, 1)
    values = torch.linear(%[2]s, %[1]s.value.weight, %[1]s.value.bias).unflatten(1, [%[3]d, -1]).transpose(0, 1)
    attended = torch.scaled_dot_product_attention(queries, keys, values, is_causal=%[4]s).transpose(0, 1).flatten(1)
    x = x + torch.linear(attended, %[1]s.mix.weight, %[1]s.mix.bias)
    x = torch.layer_norm(x, [x.size(1)], %[1]s.mix_norm.weight, %[1]s.mix_norm.bias, %[5]e)
`

const feedForwardScript = `    expanded = torch.%[2]s(torch.linear(x, %[1]s.expand.weight, %[1]s.expand.bias))
    x = x + torch.linear(expanded, %[1]s.contract.weight, %[1]s.contract.bias)
    x = torch.layer_norm(x, [x.size(1)], %[1]s.norm.weight, %[1]s.norm.bias, %[3]e)
`

// Script is statements that put x through the layer whose weights have that name.
func (t *Transformer) Script(name string) string {
	attention, activation := fmt.Sprintf(attentionScript, name, "x", t.Heads, "False", t.Epsilon), "relu"
	if t.decodes {
		attention = fmt.Sprintf(attentionScript, name, "x", t.Heads, "True", t.Epsilon) +
			fmt.Sprintf(attentionScript, name+".text", "text", t.Heads, "False", t.Epsilon)
	}
	if t.BERT {
		activation = "gelu"
	}
	return attention + fmt.Sprintf(feedForwardScript, name, activation, t.Epsilon)
}
