package numerals

const (
	units  = `one|two|three|four|five|six|seven|eight|nine`
	teens  = `ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen`
	tens   = `twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety`
	scales = `thousand|million|billion`
	parts  = `half|third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth|twelfth`

	gap          = `(?:-| +)`
	gapOrAnd     = gap + `(?:and` + gap + `)?`
	belowHundred = `(?:(?:` + tens + `)(?:` + gap + `(?:` + units + `))?|zero|` + teens + `|` + units + `)\b`
	hundreds     = gap + `hundred\b(?:` + gapOrAnd + belowHundred + `)?`
	belowScale   = belowHundred + `(?:` + hundreds + `)?`
	scaled       = gap + `(?:` + scales + `)\b`
	cardinal     = `\b(?:` + belowScale + `|a` + hundreds + `|a` + scaled + `(?:` + gapOrAnd + belowScale + `)?)(?:` + scaled + `(?:` + gapOrAnd + belowScale + `)?)*`
	decimals     = `(?:` + gap + `point(?:` + gap + `(?:zero|` + units + `)\b)+)?`

	// stop marks where a numeral ends, for as long as these rules run. No text has one of its own.
	stop = "\x01"
)

var (
	insideAWord = anyOf(before(`\pL`), after(`\pL`)) // \b knows only ASCII, and would find "ten" in "tenía"
	// After these, "one" and "half" name a thing and not an amount: each one, the first half.
	pointedAt = before(`(?i)[^\pL\d](?:a|another|any|each|every|first|last|no|other|second|that|the|this|which)` + gap)
)

func afterWord(words string) test { return after(`(?i)` + gap + `(?:` + words + `)\b`) }

func beforeScale(scales string) test {
	return after(`(?i)` + gapOrAnd + belowScale + gap + `(?:` + scales + `)\b`)
}

// englishRules write number words in digits.
var englishRules = []rule{
	on("", `[！-￮‘’“”]`, write("$@0")),
	// The English sets went through a treebank tokeniser, and a user's text does not.
	on(" n't|``|''", " n't|``|''", write("$@0")),

	// Each of these holds two numbers: "twenty five-dollar bills", "one hundred and two hundred", "two thousand three million".
	on("ty ", `(?i)\b(?:`+tens+`)`, write("$0"+stop, after(`(?i) +(?:`+units+`)-[\pL\d]`))),
	on("hundred", `(?i)\bhundred`, write("$0"+stop, after(`(?i)`+gapOrAnd+belowHundred+gap+`hundred\b`))),
	on(scales, `(?i)\b(?:(thousand)|(million)|billion)`, write("$0"+stop, anyOf(afterWord(scales),
		allOf(has("$1"), beforeScale(scales)), allOf(has("$2"), beforeScale(`million`)), beforeScale(`billion`)))),
	on("_", `_+`, write(stop+"$0"+stop)), // which \b takes for a letter

	// "Three quarters" may be coins, and "a fifth" a grader. Other numerals are matched only to be passed over whole.
	on(parts, `(?i)(?:(`+cardinal+`)`+gap+`and`+gap+`)?\b(a|`+teens+`|`+units+`)(`+gap+`)(`+parts+`)(s?)\b|`+cardinal+decimals,
		keep(not(has("$2")), insideAWord),
		write("$=1($=2/$@4)", anyOf(afterWord(`of|as`), is("$3", `-`), allOf(has("$5"), not(is("$4", `(?i)quarter`))),
			allOf(is("$4", `(?i)half`), anyOf(has("$1"), is("$2", `(?i)one`)))))),
	on("dozen", `(?i)\b(?:(a`+gap+`)?half`+gap+`(a`+gap+`)?|a`+gap+`)dozen\b`,
		keep(insideAWord, allOf(has("$1"), not(has("$2")), before(`(?i)\band`+gap))),
		write("$1"+"6", has("$2")), write("6", is("$0", `(?i)half`)), write("12")),
	on("half", `(?i)\bhalf\b`, keep(insideAWord, pointedAt), write("(1/2)", afterWord(`of|as|an?|the|his|her|its|my|our|their|your`))),
	on("twice", `(?i)\btwice\b`, keep(insideAWord, before(`\d`+gap)), write("2 times")), // MAWPS writes "2 twice"
	on("zero|hundred|"+scales+"|"+tens+"|"+teens+"|"+units, `(?i)`+cardinal+decimals,
		keep(insideAWord, allOf(is("$0", `(?i)^one$`), anyOf(pointedAt, afterWord(`another`)))), write("$=0")),
	on(stop, stop, write("")),
}
