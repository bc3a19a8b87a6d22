package numerals

// invisibleRules make every space a plain one, and drop what pasted text carries unseen, such as a byte order mark.
var invisibleRules = []rule{
	on("", `[^ \P{Z}]|[\p{Cc}\p{Cf}]`, write(" ", is("$0", `[\t-\r\x85\p{Z}]`)), write("")),
}

// digitRules rewrite what would otherwise be read as other values: 1,200 as two numbers, $.50 as fifty, ２５ as a word.
var digitRules = []rule{
	// A full-width comma belongs to a number only among full-width digits: 139，143 is a list.
	on(anyCharacter("０１２３４５６７８９"), `[０-９]+(?:，[０-９]{3})*`, write("$@0")),
	on("#．#", `．\d`, write("$@0", before(`\d`))),
	// After a word, a full stop ends a sentence instead.
	on(".#", `\.\d`, write("0$0", before(`[\n \p{Sc}]`))),
	on("#,###", `(\d+(?:,\d+)*)((?:[.,]\d+)*)`, write("$#1$2", is("$0", `^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`))),
}
