package numerals

// amountRules read the Chinese words that change the value of the digits before them.
var amountRules = []rule{
	// 8折 and 8成 are 80%. 85折, 8.5折 and 8成5 are 85%.
	on("#折|#成", `(\d+(?:\.\d+)?)(?:(折)|(成))(\d?)`,
		keep(allOf(has("$3"), anyOf(is("$1", `..`), not(meansTenths("$4")))), allOf(has("$2"), not(meansDiscount)), is("$1", `^0*[1-9]\d\d`)),
		write("$1$4%成", has("$3"), has("$4")),
		write("{$1*10}%$2$3$4", is("$1", `^0*(?:\d(?:\.\d+)?|10(?:\.0+)?)$`)),
		write("$1%折$4")),
	// 3万元 is 30000 only beside plain 元, since the data sets keep 万 in the unit.
	on("#百|#千|#万|#亿", `(`+numberPattern+`)([百千万亿])(`+hanMeasure+`)`,
		keep(is("$2$3", `^千[米克]$`), outlineSays("多少$2$3"), outlineSays("几$2"), before(`[万千]`),
			allOf(is("$2", `[万亿]`), anyOf(not(outlineSays("#$3")), outlineSays("多少万")))),
		write("{$1*$@2}$3")),
	abbreviationRule("#k"),
}

const tenth = `([\d一二两三四五六七八九])`

// moneyRules read 3元5角, 三块五 and 5角 in 元, unless the text asks for 角 or has no 元.
var moneyRules = []rule{
	on("角|毛|块|元#", `(?:`+hanWhole+`[元块])?`+tenth+`(?:([角毛])(?:`+tenth+`分)?)?`,
		keep(not(has("$1$3")), before(`[.\d]`), textHas(`多少角|几角`),
			allOf(not(has("$3")), anyOf(is("$2", `一`), not(endsClause, after(`[钱一]`))))),
		write("$=1.$=2$=4元", has("$1")),
		write("0.$=2$=4元", not(before(`十`), after(`[形板尺星]`)), outlineSays("元"))),
}
