package layers

import (
	"fmt"
	"math"

	"mathtree/cgo"
	"mathtree/cgo/nn"
)

// Convolution is the keys of ConvS2S's layers.
type Convolution struct {
	Span int `toml:"span" default:"3" min:"1" max:"64"` // the tokens that a convolution reads
}

// NewConvolutions declares a stack of them.
func NewConvolutions(b nn.Builder, c Convolution, s Sizes) *Stack {
	before := c.Span / 2
	if s.Decodes {
		before = c.Span - 1
	}
	var window []int
	for i := range c.Span {
		window = append(window, i-before)
	}
	return newStack(b, s, window, func(b nn.Builder, i int) layer {
		l := convolution{Sizes: s, span: c.Span, before: before, endsEncoder: !s.Decodes && i == s.Layers-1}
		if l.gated = nn.NewLinear(b.Under("gated"), c.Span*s.Width, 2*s.Width); s.Decodes {
			l.query, l.mix = nn.NewLinear(b.Under("query"), s.Width, s.Width), nn.NewLinear(b.Under("mix"), s.Width, s.Width)
		}
		return l
	})
}

// A convolution is one layer of Gehring et al. (2017).
type convolution struct {
	Sizes
	span, before      int
	endsEncoder       bool
	gated, query, mix nn.Linear
}

// join is a sum that keeps the variance.
func join(a, b cgo.Tensor) cgo.Tensor { return a.Add(b).Scale(math.Sqrt2 / 2) }

func (l convolution) over(text cgo.Tensor) func(x, input cgo.Tensor, b *Batch) cgo.Tensor {
	return func(x, input cgo.Tensor, b *Batch) cgo.Tensor {
		d := l.Width
		windows := cgo.Cat(0, x.Scope().Zeros(1, d), x.Dropout(l.LayerDropout)).Rows(b.windows.Tensor).View(-1, l.span*d)
		halves := l.gated.Apply(windows)
		h := halves.Narrow(1, 0, d).Mul(halves.Narrow(1, d, d).Sigmoid()) // the gated linear unit
		if l.Decodes {
			h = join(h, l.mix.Apply(b.own.attend(b.text, 1, cgo.AttentionOptions{}, join(l.query.Apply(h), input), text, text))) // Eq. 1, 2
		}
		if x = join(h, x); l.endsEncoder {
			return join(x, input) // z + e of Eq. 2
		}
		return x
	}
}

const gatedScript = `    windows = torch.constant_pad_nd(x, [0, 0, %[2]d, %[3]d]).unfold(0, %[4]d, 1).transpose(1, 2).flatten(1)
    h, gate = torch.linear(windows, %[1]s.gated.weight, %[1]s.gated.bias).chunk(2, 1)
    h = h * gate.sigmoid()
`

const contextScript = `    queries = (torch.linear(h, %[1]s.query.weight, %[1]s.query.bias) + projected) * 0.5 ** 0.5
    h = (h + torch.linear(torch.scaled_dot_product_attention(queries, text, text), %[1]s.mix.weight, %[1]s.mix.bias)) * 0.5 ** 0.5
`

func (l convolution) Script(name string) string {
	script := fmt.Sprintf(gatedScript, name, l.before, l.span-1-l.before, l.span)
	if l.Decodes {
		script += fmt.Sprintf(contextScript, name)
	}
	if script += "    x = (h + x) * 0.5 ** 0.5\n"; l.endsEncoder {
		script += "    x = (x + projected) * 0.5 ** 0.5\n"
	}
	return script
}
