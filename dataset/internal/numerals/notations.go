package numerals

// notationRules read LaTeX, the digits of other scripts, and the marks that other countries set in a number.
var notationRules = []rule{
	on("\x1b[", `\x1b\[[\d;]*m`, write("")), // a terminal's colours
	on("frac", `\\[dt]?frac ?(?:\{ ?(\d+) ?\} ?\{ ?(0*[1-9]\d*) ?\}|(\d)([1-9]))`, write("($1$3/$2$4)")),
	on(`{,}|,\!`, `\{,\}|,\\!`, write(",")),
	on(`\`, `\\([%$])`, write("$1")),
	on(`\`, `\\(?:(times|cdot)\b|(div)\b|[,;:])`, write("×", has("$1")), write("÷", has("$2")), write("\u202f")),
	on("#.#|#,#", `(\d+(?:\.\d+)*)(?:,(\d+))?((?:[.,]\d+)*)`,
		keep(has("$3")), // a list
		write("$#1.$2", has("$2"), anyOf(pointsGroup, is("$1", `^\d+$`)), anyOf(under(DecimalComma), commaIsDecimal)),
		write("$#1", not(has("$2")), pointsGroup, anyOf(under(DecimalComma), is("$1", `\..*\.`), wholeEuros))),
	on("", `[^\P{Nd}0-9０-９]|[٪٫٬]`, write("$@0")),
	on("#\u00a0#|#\u202f#|#\u2009#|#'#|#’#", `\b[1-9]\d{0,2}(?:[\xa0\x{202f}\x{2009}'’]\d{3})+\b`, keep(before(`\d\.`)), write("$#0")),
	// No number of a list starts with 0, so this is an Indian one.
	on("#,##,###", `\b[1-9]\d?(?:,\d\d){1,6},\d{3}\b`, keep(before(`\d[.,]`), after(`,\d`)), write("$#0", is("$0", `,0`))),
}

var (
	pointsGroup = is("$1", `^[1-9]\d{0,2}(?:\.\d{3})+$`)
	// No price has a third decimal of 0.
	wholeEuros = allOf(is("$1", `0$`), anyOf(before(`€[ \xa0]?`), after(`(?i)[ \xa0]?(?:€|eur)`)))
	inEnglish  = textHas(`(?i)\b(?:the|how|what|many|much|and|find|has|were|with|each|from|if|are|they|she|his|does)\b`)
	// The comma parts neither thousands nor a list. In English it may lack its space, as in "of the 20,15 are girls".
	commaIsDecimal = allOf(
		not(is("$0", `^[1-9]\d*,\d{3,}$`), hasHan, textHas(`\d\.\d\d?\b|[1-9]\d{0,2},\d{3}\b`), before(`[(\[]|\d, `)),
		anyOf(after(`[ \xa0]?(?:%|€|[kcm]?[mgl]\b)`), allOf(not(inEnglish), anyOf(after(`[ \xa0]?[\pL\p{Sc}]`), before(`\p{Sc}[ \xa0]?`)))),
	)
)

const koreanScale = `[십백천만억]`

// foreignRules read the amounts that the Chinese and English rules lack.
var foreignRules = []rule{
	on("#分の#|#分之#|#분의", `(0*[1-9]\d*)(?:分の|分之|분의 ?)(\d+)`, keep(before(`\d\.`), after(`[./]\d`)), write("($2/$1)")),
	on("千分之|万分之", `([千万])分之(`+hanNumeral+`|\d+)`, keep(before(`[\d零一二两三四五六七八九十百千]`), after(`[./]\d`), is("$2", `点`)), write("($=2/$@1)")),
	on("and a half", `(?i)\b(a|\d+|`+belowHundred+`) (dozen|`+scales+`) and a half\b`,
		keep(before(`[.,/]|hundred (?:and )?`), beforeAShare), write("$=1.5 $2")),
	on("half a ", `(?i)\bhalf a (hundred|`+scales+`)\b`, write("0.5 $1")),
	on("‰", `(\d+(?:\.\d+)?) ?‰`, write("{$1*0.1}%")),
	on("#백|#천|#만|#억", `(\d+(?:\.\d+)?)([백천만억])`, keep(before(koreanScale+` ?|\d,`), after(koreanScale+`| ?\d`)), write("{$1*$@2}")),
}
