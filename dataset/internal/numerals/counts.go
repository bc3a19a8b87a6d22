package numerals

const (
	hanUnit    = `(?:个?小时|分钟|[千厘分毫]?米|[千毫]?克|毫?升|公[斤里顷]|平方|立方|摄氏度|[元角毛吨斤岁倍页秒年度亩℃])`
	hanMeasure = `(?:` + hanUnit + `|[个人天周本棵只名台箱套张辆袋件次段筐支盒条块根朵行瓶位层排枝份头包道盆节双把圈册枚户颗粒组篇题` +
		`幅杯盏片株桶束间捆堆艘架场碗盘分车种队列面批集幢栋步部匹趟副尾所筒门顶下])`
	hanWhole = `(\d{1,12}|` + hanNumeral + `)`

	// A count is a numeral with the measure word after it, if it has one. The 千 of 千米 is part of the measure.
	count            = `(` + hanNumeral + `)(千[米克])|(` + hanNumeral + `)(` + hanMeasure + `)?`
	numeral, measure = "$1$3", "$2$4"
)

// countRules read Chinese numerals in a text that has digits too.
var countRules = []rule{
	on("又(", hanWhole+`又(\(\d+/\d+\))`, write("$=1$2")),
	on("半", hanWhole+`(个|小时|分钟?|[年天岁斤米吨倍圈元块])半(小时)?`,
		keep(before(`[.第]`), after(`[圆径球岛价成导场]`), is("$1", `点`)), write("$=1.5$3", has("$3")), write("$=1.5$2")),
	on("半", `一半|半个?(小时|分钟|公?斤|千克|[米吨升])`, keep(before(`[前后另这那\d]`)), write("0.5$1", has("$1")), write("(1/2)")),
	// 一 and 两 need more evidence. They mostly mean "a" and "both", and models have learnt them as words.
	on(hanCues, count,
		keep(isName, is(numeral, roughCount), isPartOfANumber, not(before(`负|零下`), afterNumeral(`[亿億萬]`), isBareNumber, allOf(has(measure), anyOf(
			not(is(numeral, `^[一两二]$`)), allOf(changesACount, endsClause), allOf(is(numeral, `[两二]`), twoIsCounted))),
		)),
		write("{$=1$=3*0.0001}万"+measure, is(numeral, `万$`), textHas(`多少万|几万`)),
		write("$=1$=3"+measure)),
}

func afterNumeral(pattern string) test { return is(measure+"$>", `^(?:`+pattern+`)`) }

var (
	endsClause        = after(`[\n，。；;？?！!后]|[,.．]\D`)
	afterCountingVerb = before(`[了有买卖吃用剩走来去掉出给多少加]`)
	hasRate           = outlineSays("每" + measure)
	// 两万5千 is not 200005千, and 3万五千 is not 3万5000.
	isPartOfANumber = anyOf(afterNumeral(`亿?\d`), allOf(before(`[\d一二两三四五六七八九十][万亿]`), is(numeral, `[十百千万]`)))
	// As 吃了两个 does in a text that counts 个 elsewhere.
	changesACount = allOf(afterCountingVerb, anyOf(outlineSays("#"+measure), hasRate))

	isName = anyOf(
		before(`[第初几《.\d]|[^每]星期`), allOf(before(`[周期]`), not(afterNumeral(`[天次年]`))),
		afterNumeral(`年级|年.?.?.?班|角[形板尺星]|位小?数|人数|分之|月|世纪|届|台山`),        // 四年级, 五年二班, 三角形, 两位数, 十二月
		allOf(afterNumeral(`[组队排行层车][有的比和与是]`), not(afterCountingVerb)), // 三组有12人 is the third group, and 三组各有12人 three of them
		allOf(is("$0", `^四周$`), not(textHas(`每周|天`))), allOf(is("$0", `^十分$`), not(endsClause)), is(numeral, `^零$`),
	)
	// A numeral needs no measure word if it is long, as 二十五 is, or an operand, as in 加三 and 八的3倍 but not in 张三的.
	isBareNumber = allOf(not(has(measure)), anyOf(
		allOf(is(numeral, `..`), is(numeral, `[十百千万点]`), not(is(numeral, `^十一$`), after(`十`))),
		allOf(is(numeral, `^.$`), before(`[加减乘除以上去是为于多少]`), endsClause),
		allOf(is(numeral, `^[^一]$`), after(`[的与和加减乘除]`), not(before(`[^\P{Han}加减乘除以上去是为于比把求用与和的]`))),
	))
	twoIsCounted = anyOf(
		allOf(is(measure, `^`+hanUnit), not(before(`[这那]`))),
		before(`提前`),
		// A text that tells its things apart, one by one, does not count them. 两个数 and 两个因数 name the operands of a sum.
		allOf(not(before(`[这那前后同每邻]`), textHas(`第[一二]|另一|其中|分别|[这那]两|[甲AB]`), after(`.?数`)), anyOf(changesACount,
			// 两人 and 两车 are mostly the two sides of a story.
			allOf(not(is(measure, `^[人车种队列面]$`)), anyOf(hasRate, not(textHas(`\d[^\d./(].*\d`)))))),
	)
)
