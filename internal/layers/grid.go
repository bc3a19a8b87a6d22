package layers

import "mathtree/cgo"

// A Grid spreads sequences over a padded [sequences, longest]. Only libtorch's attention needs one.
type Grid struct {
	toGrid, fromGrid     cgo.Index // the row in each cell, and the cell of each token
	columns, lastColumns cgo.Index
	lengths              []int
}

// EndToEnd gives each token of the sequences the next row.
func EndToEnd(sequences [][]int) [][]int {
	rows, next := make([][]int, len(sequences)), 0
	for i, sequence := range sequences {
		for range sequence {
			rows[i], next = append(rows[i], next), next+1
		}
	}
	return rows
}

// NewGrid takes each sequence's rows of a matrix.
func NewGrid(rows [][]int) *Grid {
	g := &Grid{}
	for _, own := range rows {
		for g.columns.Len() < len(own) {
			g.columns.Add(g.columns.Len())
		}
	}
	for _, own := range rows {
		for column := range g.columns.Len() {
			if column < len(own) {
				g.fromGrid.Add(g.toGrid.Len())
			}
			g.toGrid.Add(own[min(column, len(own)-1)])
		}
		g.lastColumns.Add(len(own) - 1)
		g.lengths = append(g.lengths, len(own))
	}
	return g
}

// Indices are what must be uploaded.
func (g *Grid) Indices() []*cgo.Index {
	return []*cgo.Index{&g.toGrid, &g.fromGrid, &g.columns, &g.lastColumns}
}

// spread turns [rows, width] into [sequences, heads, longest, width / heads].
func (g *Grid) spread(x cgo.Tensor, heads int) cgo.Tensor {
	return x.Rows(g.toGrid.Tensor).View(g.lastColumns.Len(), g.columns.Len(), heads, -1).Transpose(1, 2)
}

// attend lets each of g's sequences, which lie end to end, attend to the matching one of another grid.
func (g *Grid) attend(over *Grid, heads int, options cgo.AttentionOptions, queries, keys, values cgo.Tensor) cgo.Tensor {
	if over == g {
		if attended, ok := queries.SelfAttention(keys, values, g.lengths, heads, options); ok {
			return attended
		}
	}
	if !options.Causal { // which hides the padding already
		sequences, longest := over.lastColumns.Len(), over.columns.Len()
		mask := queries.Scope().Zeros(sequences, longest).MaskBeyond(over.columns.Tensor, over.lastColumns.Tensor)
		options.Mask = mask.View(sequences, 1, 1, longest)
	}
	for i, length := range g.lengths {
		options.Pairs += heads * length * over.lengths[i]
	}
	attended := g.spread(queries, heads).ScaledAttention(over.spread(keys, heads), over.spread(values, heads), options)
	return attended.Transpose(1, 2).Reshape(g.toGrid.Len(), -1).Rows(g.fromGrid.Tensor)
}
