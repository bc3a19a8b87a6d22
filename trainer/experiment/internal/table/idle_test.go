package table

import (
	"testing"

	"mathtree/internal/testkit"
)

const otherRow = "[rows.b]\nrecipe = 'seq2tree'\n"

func TestAKeyMustAffectTheRunsThatItIsFor(t *testing.T) {
	const key = "decoder.seq2tree.parent_feed"
	const idle = key + ` has no effect with decoder.name = "gts"`
	for _, c := range []struct{ text, override, want string }{
		{oneRow + "set." + key + " = false", "", "t.toml:3: in the row a, " + idle},
		{oneRow + "tune.values." + key + " = [true, false]", "", "t.toml:3: in the row a, " + idle},
		{otherRow + oneRow + "[tune.values]\n" + key + " = [true, false]", "", "t.toml:6: in the row a, " + idle},
		{otherRow + oneRow + "[sweep]\nkey = '" + key + "'\nvalues = [true, false]", "", "t.toml:7: in the row a, " + idle},
		{"set." + key + " = false\n" + oneRow, "", "t.toml:1: no row uses " + key},
		{oneRow, key + "=false", "--set " + key + "=false: no row uses " + key},
		{"sweep = { key = 'search.beam', values = [4, 1] }\nrows.a.recipe = 'fast'", "", "t.toml:2: the row a: search.prefer_round has nothing to choose from"},

		{"set." + key + " = false\n" + oneRow + otherRow, "", ""},
		{oneRow + otherRow, key + "=false", ""},
		{oneRow + "set." + key + " = false", "decoder.name=seq2tree", ""},
		{oneRow + "set.decoder.gts.dropout = 0", "decoder.name=seq2tree", ""},
		{oneRow + "tune.values.train = { optimiser = ['adam', 'muon'], muon.block_rows = [8, 16] }", "", ""},
	} {
		var overrides []string
		if c.override != "" {
			overrides = append(overrides, c.override)
		}
		table, err := load(t, c.text, false, overrides...)
		testkit.Check(t, err)
		if c.want == "" {
			testkit.Check(t, table.Refusal)
		} else {
			testkit.WantError(t, table.Refusal, c.want)
		}
	}
}
