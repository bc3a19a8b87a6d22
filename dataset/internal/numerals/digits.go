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

const fractionGlyphs = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

var fractionRules = []rule{
	on(" %|％|cent", `(\d) *(?:[%％]|(?i:per ?cent\b))`, write("$1%")),
	on(anyCharacter(fractionGlyphs), `(?:(\d) )?([`+fractionGlyphs+`])`, write("$1($@2)")),
	on("／|⁄|∕", `[／⁄∕]`, write("/")),
	on("((#", `\(\((\d+)\)/\((0*[1-9]\d*)\)\)`, write("($1/$2)")),
	// A percentage holds no fraction, so 12 1/2% is 0.125.
	on("/#%|/#)%", `(?:(\b\d{1,3})(?: \(?|\()|\(?)(\d)/([1-9])\)?%`,
		write("{$1($2/$3)*0.01}", typed, proper("$2", "$3"), is("$0", `^[^()]*$|\(.*\)`), not(before(`[/.\d]`)))),
	// The groups are a whole part, an opening bracket, the numerator, the denominator and a closing bracket.
	on("#/#", `(\b\d{1,3} )?([(（]?)(\d+)/(0*[1-9]\d*)([)）]?)`,
		write("$1($3/$4)", has("$2"), has("$5")),
		keep(before(`[/*+=^×÷−.\d]|\d-`), after(`[/*+=^×÷−%]|[.-]\d`)), // part of a sum or a date
		// Chinese writes ÷ as a slash too, but gives a division no measure word.
		keep(allOf(hasHan, anyOf(after(`的商|所得`), not(proper("$3", "$4"), allOf(typed, after(hanMeasure)))))),
		write("$#1($3/$4)$5", proper("$3", "$4"), not(has("$2"))),
		write("$1$2($3/$4)$5")),
	// Operators come last, because 3÷4 is a division and 3/4 may be a fraction.
	on("×|÷|−", `[×÷−]`, write("$@0")),
}
