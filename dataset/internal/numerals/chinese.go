package numerals

const (
	hanDigit   = `[一二三四五六七八九]`
	hanNumeral = `[零一二两三四五六七八九十][零一二两三四五六七八九十百千万]{0,15}(?:点[零一二三四五六七八九]+)?`
	hanCues    = "零|一|二|两|三|四|五|六|七|八|九|十"
	roughCount = `^[两一二三四五六七八九]{2}$` // 七八个 is seven or eight
)

// 折 also means to fold.
var meansDiscount = anyOf(before(`打`),
	not(allOf(textHas(`[绳线丝纸布带井叠]`), not(textHas(`[元价售卖买购钱费惠销]`))), before(`[波第]`), after(`[叠扇痕线]`)))

func meansTenths(secondDigit string) test {
	return allOf(not(before(`[第统周期]`)), anyOf(has(secondDigit), not(after(`[不人功员品年本绩都长群双对]`))))
}

// chineseRules read large numerals, fractions and discounts.
var chineseRules = []rule{
	largeNumeralRule,
	on("分之", `(百|`+hanNumeral+`)分之(`+hanNumeral+`|\d+(?:\.\d+)?)`, write("$=2%", is("$1", `^百`)), write("($=2/$=1)")),
	on("折", `(`+hanDigit+`)点?(`+hanDigit+`?)折`, keep(not(meansDiscount)), write("$@1$@2%折", has("$2")), write("$@10%折")),
	on("成", `(`+hanDigit+`)成(`+hanDigit+`?)`, keep(not(meansTenths("$2"))), write("$@1$@2%成", has("$2")), write("$@10%成")),
}

// Other numerals are mostly parts of words, as in 一共 and 两地, and the data sets leave them so. numeralRule is for a text that
// would otherwise have no number. Its first two groups are a numeral and a unit whose 千 means kilo.
var numeralRule = on(hanCues, `(`+hanNumeral+`)(千[米克瓦])|(`+hanNumeral+`)`,
	keep(before(`[第周期]`), is("$2$>", `^(?:月|年级|角形|边形)`), is("$1$3", `^[一零]$|`+roughCount)), write("$=1$2$=3"))

const hanBelow10000 = `(?:十` + hanDigit + `?|[一二两三四五六七八九](?:[十百千]零?[一二两三四五六七八九]?){0,3})`

// largeNumeralRule reads 一亿二千万 whole. Beside an amount or a question in 万 or 亿 its unit is in doubt, so it is left to be refused.
var largeNumeralRule = on("亿", hanBelow10000+`亿(?:零?`+hanBelow10000+`万(?:零?`+hanBelow10000+`)?|零`+hanBelow10000+`)`,
	keep(not(typed), textHas(`(?:多少|几|\d[百千]?)万|亿(?:[^零一二两三四五六七八九十]|$)`), before(`[\d点万一二两三四五六七八九]`),
		after(`[\d点万亿一二两三四五六七八九十]|分之`), allOf(is("$0", `千$`), after(`[米克瓦]`)), is("$0", `万[一二两三四五六七八九十]$`)),
	write("$=0"))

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
