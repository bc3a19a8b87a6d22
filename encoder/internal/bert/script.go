package bert

import (
	_ "embed" // for the TorchScript source
	"slices"
	"strconv"
	"sync"
	"unicode"

	"mathtree/internal/layers"
	"mathtree/internal/script"
)

const modelScript = `
def run(self, pieces: List[int]) -> Tensor:
    assert len(pieces) <= {{.Longest}}, "the text has more than the {{.Longest}} word pieces that the model reads; shorten it"
    shifts = pieces[:0]
    for piece in pieces:
        shifts.append(self.tuned_pieces.index(piece) + 1 if piece in self.tuned_pieces else 0)
    x = self.pieces.weight[pieces] + self.shifts.weight[shifts] + self.positions.weight[{{.First}}:{{.First}} + len(pieces)]
    x = torch.layer_norm(x + self.segments.weight[0], [x.size(1)], self.norm.weight, self.norm.bias, {{printf "%e" .Epsilon}})
{{range .Layers}}{{.}}{{end}}    return x
`

// Script defines run(pieces), which is States for one text.
func (m *Model) Script() script.Script {
	var statements []string
	for i, layer := range slices.Concat(m.frozen, m.tuned) {
		statements = append(statements, layer.Script("self."+layers.Name(i)))
	}
	source := script.Render(modelScript, map[string]any{
		"Longest": m.Longest(), "First": m.firstPosition(), "Epsilon": m.Epsilon, "Layers": statements,
	})
	return script.Script{Source: source, Integers: map[string][]int{"tuned_pieces": m.Tuning.Pieces}}
}

//go:embed tokenizer.tmpl
var tokenizerScript string

// Script defines word(word), which is [Tokenizer.Word].
func (t *Tokenizer) Script() script.Script {
	lists := map[string][]string{"pieces": distinct(t.Pieces, t.ids)}
	indexes := map[string]string{"pieces_ids": "pieces"}
	var characters characterTable
	if t.WordPiece != nil {
		characters, indexes["changed_ids"] = t.WordPiece.table(), "changed"
		lists["changed"], lists["changes"] = characters.changed, characters.changes
	} else {
		characters, indexes["merges_ids"] = runTable(), "merges"
		lists["merges"] = distinct(t.BytePairs.Merges, t.BytePairs.ranks)
		lists["alphabet"], lists["contractions"] = alphabet[:], contractions
	}
	source := script.Render(script.Characters+tokenizerScript, map[string]any{
		"WordPiece": t.WordPiece != nil, "Unknown": t.Unknown, "Continuation": continuation, "LongestWord": longestWord,
		"Space": space, "Kept": kept, "Alone": alone, "Blank": blank,
	})
	integers := map[string][]int{"starts": characters.starts, "kinds": characters.kinds}
	return script.Script{Source: source, Lists: lists, Indexes: indexes, Integers: integers}
}

// distinct replaces each item that comes again later by one that no text can match, since an index needs them all to differ.
func distinct(items []string, last map[string]int) []string {
	items = slices.Clone(items)
	for i, item := range items {
		if last[item] != i {
			items[i] = "  " + strconv.Itoa(i)
		}
	}
	return items
}

// A characterTable holds what the Go code makes of every character, so that the script has no rules of its own for them.
type characterTable struct {
	starts, kinds    []int    // ranges of code points of one kind
	changed, changes []string // the exceptions, and what each becomes
}

func (c *characterTable) fill(kindOf func(rune) int) {
	for r := range rune(unicode.MaxRune + 1) {
		if kind := kindOf(r); r == 0 || kind != c.kinds[len(c.kinds)-1] {
			c.starts, c.kinds = append(c.starts, int(r)), append(c.kinds, kind)
		}
	}
}

var runTable = sync.OnceValue(func() (table characterTable) {
	table.fill(kindOf)
	return table
})

// What WordPiece's tidying does to most characters.
const (
	kept = iota
	alone
	blank
	dropped
)

var tidyTables sync.Map // of characterTable, by wordPiece

func (w wordPiece) table() (table characterTable) {
	if known, ok := tidyTables.Load(w); ok {
		return known.(characterTable)
	}
	var tidy []byte
	table.fill(func(r rune) int {
		tidy = w.appendTidy(tidy[:0], r)
		switch string(tidy) {
		case string(r):
			return kept
		case " " + string(r) + " ":
			return alone
		case " ":
			return blank
		case "":
			return dropped
		}
		table.changed, table.changes = append(table.changed, string(r)), append(table.changes, string(tidy))
		return kept
	})
	tidyTables.Store(w, table)
	return table
}
