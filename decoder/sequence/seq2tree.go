package sequence

import (
	_ "embed" // for the TorchScript source

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/internal/script"
)

// Seq2Tree is the [decoder.seq2tree] table: the decoder of Liu, Guan, Li and Kawahara (2019). It adds to an [RNN] the
// feeds of Eq. 2 and the stack of Algorithm 1.
type Seq2Tree struct {
	ParentFeed   bool `toml:"parent_feed" default:"true"`
	SiblingFeed  bool `toml:"sibling_feed" default:"true"`
	PreviousFeed bool `toml:"previous_feed" default:"true"`
	// Terminator "eos" is the ablation of Table 4.
	Terminator string `toml:"terminator" default:"stack" oneof:"stack,eos"`
	RNN
}

// New declares the weights.
func (c Seq2Tree) New(b nn.Builder, sizes decoder.Sizes) decoder.Decoder {
	return c.RNN.New(b, sizes, cgo.LSTM, grammar(c))
}

type grammar Seq2Tree

func (g grammar) Marks() int {
	if g.Terminator == "eos" {
		return 1
	}
	return 0
}

// Feed is Eq. 2: the parent's state, the embedding of the left sibling's root, and that of the previous token.
func (g grammar) Feed(written []int) (feed Feed) {
	parent, sibling := stackAfter(written).vacancy()
	if g.ParentFeed {
		feed.States = []int{parent}
	}
	if g.SiblingFeed {
		feed.Tokens = []int{sibling}
	}
	if g.PreviousFeed {
		feed.Tokens = append(feed.Tokens, max(len(written)-1, Start))
	}
	return feed
}

func (grammar) Spell(template []int) []int { return template }

func (grammar) Order(template []int) (order []int) {
	for node := range template {
		order = append(order, node)
	}
	return order
}

func (grammar) Read(written []int) []int {
	if s := stackAfter(written); s.closed() && s[0].size == len(written) {
		return written
	}
	return nil
}

//go:embed seq2tree.tmpl
var seq2treeScript string

func (g grammar) Script() string {
	return script.Render(seq2treeScript, map[string]any{
		"Config": g, "Start": Start, "NoSibling": NoSibling,
	})
}
