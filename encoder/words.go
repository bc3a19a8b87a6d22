package encoder

import (
	"slices"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/internal/layers"
)

// Words is the embeddings of words and their traits, for another encoder to begin with.
type Words struct {
	embedding nn.Embedding
	width     int
}

// NewWords takes the encoder's own builder, so that word vectors and train.init_from find the table by its name.
func NewWords(b nn.Builder, sizes Sizes) Words {
	return Words{nn.NewEmbedding(b.Under("embedding"), sizes.Words, sizes.Embedding), sizes.Embedding}
}

// Plan gives each token its embedding as a state. The rows go text after text.
func (w Words) Plan(texts []Text) Plan {
	rows := endToEnd(texts)
	embed, indices := w.in(rows, texts)
	return w.shownIn(NewPlan(rows, embed, indices...))
}

// shownIn gives a plan's memory the table of embeddings.
func (w Words) shownIn(p Plan) Plan {
	return Plan{p.Rows, p.Indices, func(s *cgo.Scope) Memory {
		memory := p.Run(s)
		memory.Embeddings = w.embedding.Table(s)
		return memory
	}}
}

// in plans the embeddings of the tokens in given rows. With traits, a token is the sum of a bag of ids.
func (w Words) in(rows [][]int, texts []Text) (embed func(*cgo.Scope) cgo.Tensor, indices []*cgo.Index) {
	ids := &cgo.Index{Values: byRow(rows, func(text, position int) int { return texts[text].Words[position] })}
	if slices.ContainsFunc(texts, func(t Text) bool { return t.Traits == nil }) {
		return func(s *cgo.Scope) cgo.Tensor { return w.embedding.Table(s).Rows(ids.Tensor) }, []*cgo.Index{ids}
	}
	bags, starts := &cgo.Index{}, &cgo.Index{}
	for row, traits := range byRow(rows, func(text, position int) []int { return texts[text].Traits[position] }) {
		starts.Add(bags.Len())
		bags.Add(ids.Values[row])
		bags.Add(traits...)
	}
	embed = func(s *cgo.Scope) cgo.Tensor { return w.embedding.Table(s).BagSums(bags.Tensor, starts.Tensor) }
	return embed, []*cgo.Index{bags, starts}
}

func endToEnd(texts []Text) [][]int {
	words := make([][]int, len(texts))
	for i, text := range texts {
		words[i] = text.Words
	}
	return layers.EndToEnd(words)
}

// byRow lists something of each token, in the order of the rows.
func byRow[T any](rows [][]int, of func(text, position int) T) []T {
	all := make([]T, len(slices.Concat(rows...)))
	for text := range rows {
		for position, row := range rows[text] {
			all[row] = of(text, position)
		}
	}
	return all
}

// WordsAlone is the encoder for a decoder that reads nothing but word vectors.
type WordsAlone struct{ Words }

// New declares the embeddings.
func (WordsAlone) New(b nn.Builder, sizes Sizes) Reader { return WordsAlone{NewWords(b, sizes)} }

// Width is that of an embedding.
func (w WordsAlone) Width() int { return w.width }
