package numerals

// The number of an exercise, or of an item in a list, is no quantity. It is dropped if that is sure, or missed.

const (
	labelCues = "#.|#)|#:|#．|#）|#：|#、"
	itemLabel = `(?:[(（]\d{1,3}[)）]|\b\d{1,3}[.)．）、])`
	// A short word before a full stop may be an abbreviation, as in "Rs. 20."
	sentenceEnd = `(?:\n|(?:\pL{3}|[\d%])[.?!;] |\p{Han}[.．?!;]|[。？！；]) *`
	firstItem   = `(?:^ *|[:：] *|` + sentenceEnd + `)[(（]?1[.)．）、]`
	secondItem  = sentenceEnd + `[(（]?2[.)．）、]`
)

var (
	inBrackets = is("$0", `^ *[(（]`)
	// As in "(5) apples" and （5）个.
	mayCount = allOf(inBrackets, after(`\p{Ll}|`+hanMeasure))
)

// listRule must see the ends of lines.
var listRule = on(labelCues, itemLabel+` *`,
	keep(mayCount, not(after(`[\pL\p{Sc}]`))),
	write("", anyOf(before(sentenceEnd), allOf(before(`[:：] *`), is("$0", `^\D?1\D`))),
		textHas(`(?s)`+firstItem+`.*`+secondItem)))

// A label stays, and is missed, if a later number may be one of its kind.
var exerciseRule = on(labelCues,
	`^ *(?:`+itemLabel+`|(?i:q\.?|question|problem|exercise|example|#|例) ?\d{1,3}[.:)．：、]) *`,
	keep(after(hanDigit+`?(?:年级|班)`), mayCount, allOf(inBrackets, textHas(`\pL.*[(（]\d+[)）]`)),
		allOf(is("$0", `^ *1[.)]`), textHas(` 2[.)] \p{Lu}`))),
	write("", after(`[\pL\p{Sc}]`)))

var labelLeftRule = on(labelCues, itemLabel,
	keep(is("$0", `、`), after(`班`), not(after(` ?\pL| [\d\p{Sc}]`))),
	miss("list number", "if it numbers an item, drop it; else write it as a plain number, such as 5 or 2.5",
		anyOf(before(sentenceEnd), allOf(is("$0", `^\D?1[)）]`), textHas(`(?:^|[^\d+*/^-])1[)）].*[ (（]2[)）]`)))))
