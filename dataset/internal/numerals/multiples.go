package numerals

const (
	scaleWords = "dozen|hundred|" + scales
	// As in "2 million 500 thousand", whose first half may be in digits by now.
	inTwoScales = `\d+ (?:hundred|` + scales + `) \d+\b(?: (?:hundred|` + scales + `))?|\d+(?:000000| million and| billion and) \d+ thousand|` +
		`\d+(?:000000000| billion and) \d+ million|\d+ hundred and \d\d?\b`
)

var (
	beforeAShare = after(` (?:of (?:the|them|his|her|their|what)|as|are|were)\b`)
	startsAName  = before(`(?i)\b(?:an?|the|his|her|their|ran|runs?|walk(?:s|ed)?) `)
)

// multipleRules read the English words that multiply or divide.
var multipleRules = []rule{
	on("half", `(?i)\b(\d+|an?)( (?:minute|hour|day|week|month|year|mile|cup|pound)s?)? and (?:a )?half\b`,
		keep(before(`[./]`), after(`-`), beforeAShare), write("$1(1/2)$2", is("$1", `\d`)), write("1(1/2)$2", has("$2"))),
	// "3 and 1/2 cups", but not "she ate 3 and 1/2 of the rest".
	on("# and (", `\b(\d+) and (\((\d+)/(\d+)\))`, keep(before(`[./]|between `), beforeAShare), write("$1$2", proper("$3", "$4"))),
	on("# and a quarter|# and # quarter", `\b(\d+) and ([a13]) quarters?\b`, keep(before(`[./]`), afterCurrency, beforeAShare), write("$1($=2/4)")),
	on("half", `(?i)\b(?:a )?half\b`,
		keep(before(`(?i)\b(?:first|second|last|other|each|every|1st|2nd|the|in) `), after(`(?i)[ -](?:past|time|(?:- )?dollar|brother|sister|marathon)`)),
		write("(1/2)")),
	on("thirds|ths", `\b(\d+)[ -](third|fourth|fifth|sixth|eighth|tenth)s\b`, keep(before(`\.`)), write("($1/$@2)")),
	// "Triple that" and "it doubled", but not "a double room".
	on("double|triple|quadruple|thrice", `(?i)\b(double|triple|quadruple|thrice)([sd]?)\b`,
		keep(startsAName, afterOperand),
		write("$@1 times", anyOf(is("$1", `(?i)thrice`), is("$2", `d`),
			after(`(?i) ?[.,;?]|\n| (?:\p{Sc}|\d|(?:the|that|this|it|as|what|his|her|its|my|our|their|your|in|each|every)\b|\w+ ?'s)`)))),
	on(scaleWords, `(?i)`+inTwoScales+`|(`+numberPattern+`)[ -]?(`+scaleWords+`)(?:[ -](`+scaleWords+`))?s?\b`,
		keep(not(has("$1")), after(`(?i)[ -]dollar (?:bill|note)`),
			countsBy("dozen"), countsBy("hundred"), countsBy("thousand"), countsBy("million"), countsBy("billion")),
		write("{$1*$@2*$@3}")),
	on("into dozens", `\binto dozens\b`, write("into groups of 12")),
	abbreviationRule("#k|#m|#bn"),
}

// countsBy keeps the 3 of "3 dozen" in a text that prices or counts by the dozen.
func countsBy(scale string) test {
	return allOf(is("$0", `(?i)`+scale), textHas(`(?:/|per |each |every |many )`+scale+`|in `+scale+`s`))
}

// abbreviationRule reads 1.5k and $2M, but neither "a 5k race" nor 2m, which is a length.
func abbreviationRule(cues string) rule {
	return on(cues, `(?i)(\b\d+(?:\.\d+)?)(k|m|bn)\b`, write("{$1*$@2}", anyOf(afterCurrency,
		not(is("$2", `[mM]`), startsAName, after(`(?i) (?:race|run|walk|tv|monitor|screen|video|gold)`)))))
}
