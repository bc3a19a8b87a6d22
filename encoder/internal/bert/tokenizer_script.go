package bert

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"unicode"

	"mathtree/internal/script"
)

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.ParseFS(sources, "*.tmpl"))

// Script is TorchScript source whose method word(word) does what [Tokenizer.Word] does. Its module needs each of the
// lists as self.NAME, with the positions of its items as self.NAME_ids, and each of the integers as self.NAME.
// The slices are shared, and must not be changed.
func (t *Tokenizer) Script() (source string, lists map[string][]string, integers map[string][]int) {
	var name string
	var characters characterTable
	if t.WordPiece != nil {
		name, characters = "wordpiece.tmpl", t.WordPiece.table()
		lists = map[string][]string{"changed": characters.changed, "changes": characters.changes}
	} else {
		name, characters = "bytepairs.tmpl", runTable()
		lists = map[string][]string{
			"merges": distinct(t.BytePairs.Merges, t.BytePairs.ranks), "alphabet": alphabet[:], "contractions": contractions,
		}
	}
	lists["pieces"] = distinct(t.Pieces, t.ids)
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, name, map[string]any{
		"Unknown": t.Unknown, "Continuation": continuation, "LongestWord": longestWord,
		"Space": space, "Kept": kept, "Alone": alone, "Blank": blank,
	})
	if err != nil {
		panic(err) // no input reaches the templates but numbers
	}
	return script.Characters + "\n" + text.String(), lists, map[string][]int{"starts": characters.starts, "kinds": characters.kinds}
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
