package numerals

var afterCurrency = before(`\p{Sc} ?`)

// spaceRules close the spaces inside a number: 5 1 / 4, 6 (3/4), $65 000.
var spaceRules = []rule{
	// A division is left alone: one that is not below 1, is part of a sum, or stands bare in Chinese.
	on("# / #", `(\( )?(\d+) / (\d+)( \))?`,
		keep(not(proper("$2", "$3"))),
		write("($2/$3)", has("$1"), has("$4")),
		keep(before(`(?:[/*+=^×÷−.（]|\d ?-) ?(?:\d+ )?`), after(` ?[/*+=^×÷−]| ?- ?\d|\.\d`), hasHan),
		write("$1$2/$3$4")),
	on("# (#", `(\b\d{1,3}) (\((\d+)/(\d+)\))`, keep(before(`[./]`)), write("$1$2", proper("$3", "$4"))),
	// It takes a sign that the groups are no list, as they may be in "2 500 ml bottles" and "12 , 500".
	on("# ###|, ###", `\b[1-9]\d{0,2}(?:(?: \d{3})+|(?: , \d{3})+|(?:, \d{3})+)\b`,
		keep(before(`[./:]`), after(`[%/-]| times`)),
		write("$#0", anyOf(allOf(afterCurrency, not(is("$0", `^\d+,`))), is("$0", `^\d\d?(?: \d{3}){2}| 0`)))),
	// A later rule would make a second number of this price's unit.
	on("# a dozen", `(\p{Sc} ?[\d.]+) a dozen\b`, write("$1 per dozen")),
}
