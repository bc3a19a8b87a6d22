package numerals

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
