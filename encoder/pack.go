package encoder

import (
	"cmp"
	"errors"
	"slices"

	"mathtree/cgo"
)

// A Batch lays texts out time step by time step, longest text first, as recurrent layers read them.
type Batch struct {
	Rows [][]int // as in [Memory]

	words      cgo.Index
	batchSizes []int
	// Where each text ends going forward and going backward, in a layer's results cut into rows of one direction.
	finalStates, finalCells cgo.Index
	// With traits, a token is a bag of embeddings: the stretch of bags from its start to the next.
	bags, bagStarts cgo.Index
}

// Pack lays out texts of word ids, none of them empty. It touches no tensor.
func Pack(texts [][]int) *Batch {
	p := &Batch{Rows: make([][]int, len(texts))}
	order, tokens := make([]int, len(texts)), 0
	for i, text := range texts {
		if len(text) == 0 {
			panic(errors.New("cannot encode an empty text"))
		}
		order[i], p.Rows[i], tokens = i, make([]int, 0, len(text)), tokens+len(text)
	}
	p.words.Values = make([]int, 0, tokens)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(texts[b]), len(texts[a])) })

	for position := range texts[order[0]] {
		for len(texts[order[len(order)-1]]) <= position {
			order = order[:len(order)-1]
		}
		for _, i := range order {
			p.Rows[i] = append(p.Rows[i], p.words.Len())
			p.words.Add(texts[i][position])
		}
		p.batchSizes = append(p.batchSizes, len(order))
	}
	for _, rows := range p.Rows {
		p.finalStates.Add(2*rows[len(rows)-1], 2*rows[0]+1)
		p.finalCells.Add(rows[0], len(texts)+rows[0])
	}
	return p
}

// SetTraits names further embeddings to add to each word's own, as traits[text][position].
func (p *Batch) SetTraits(traits [][][]int) {
	byRow, ids := make([][]int, p.words.Len()), p.words.Len()
	for text, rows := range p.Rows {
		for position, row := range rows {
			byRow[row] = traits[text][position]
			ids += len(byRow[row])
		}
	}
	p.bags, p.bagStarts = cgo.Index{Values: make([]int, 0, ids)}, cgo.Index{Values: make([]int, 0, len(byRow))}
	for row, word := range p.words.Values {
		p.bagStarts.Add(p.bags.Len())
		p.bags.Add(word)
		p.bags.Add(byRow[row]...)
	}
}

func (p *Batch) takeTraits(texts []Text) {
	traits := make([][][]int, len(texts))
	for i, text := range texts {
		if traits[i] = text.Traits; text.Traits == nil {
			return
		}
	}
	p.SetTraits(traits)
}

func (p *Batch) indices() []*cgo.Index {
	return []*cgo.Index{&p.words, &p.finalStates, &p.finalCells, &p.bags, &p.bagStarts}
}

// embedded is each token's input to the first layer.
func (p *Batch) embedded(table cgo.Tensor) cgo.Tensor {
	if p.bags.Len() == 0 {
		return table.Rows(p.words.Tensor)
	}
	return table.BagSums(p.bags.Tensor, p.bagStarts.Tensor)
}
