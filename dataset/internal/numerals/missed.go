package numerals

import "strings"

// A Miss is a quantity that a model does not get the value of.
type Miss struct {
	Quantity string
	// Kind is Unreadable, Ambiguous, or what a model can learn to take as it stands, such as "time of day".
	Kind   string
	Advice string
}

// The kinds of Miss that no model learns.
const (
	Unreadable = "unreadable"
	Ambiguous  = "ambiguous" // it has its usual reading, which may be wrong
)

// An output that starts with missMark is a kind and an advice, with another between them.
const missMark = "|"

func miss(kind, advice string, tests ...test) branch {
	return write(missMark+kind+missMark+advice, tests...)
}

func missOf(quantity, output string) Miss {
	kind, advice, _ := strings.Cut(output[len(missMark):], missMark)
	return Miss{quantity, kind, advice}
}

// Missed lists the quantities that are left in a text after Quantities.
func (s Settings) Missed(text string) []Miss {
	text, misses := s.apply(missingAsSpaced, text)
	if s&Segmented != 0 {
		text = strings.ReplaceAll(text, " ", "")
	}
	_, more := s.apply(missing, text)
	return append(misses, more...)
}

var (
	// Segmented text then loses its spaces, so two numbers need something else between them.
	missingAsSpaced = []group{{typed, unreadableRules}, {under(Segmented), []rule{on("# #", `(\d) +`, write("$1，", after(`\d`)))}}}
	missing         = []group{{always, compoundRules}, {under(Doubting), ambiguousRules}}
)

var inPlainDigits = miss(Unreadable, "write it as one number in plain digits, such as 2000, 2.5 or 3/4")

var unreadableRules = []rule{
	on(anyCharacter("⁰¹²³⁴⁵⁶⁷⁸⁹√∛‰‱"), `(?:\d+(?:\.\d+)?|\))⁻?[⁰¹²³⁴-⁹]+|[⁰¹²³⁴-⁹]+/[₀-₉]+|[√∛] ?[\d.]*|\d+(?:\.\d+)? ?[‰‱]`, inPlainDigits),
	on("#e#|#e-#|#e+#", `\b\d+(?:\.\d+)?[eE][-+]?\d+`, inPlainDigits),
	on(`frac|sqrt|\over`, `\\(?:[a-z]{0,4}frac|sqrt|over\b)(?:\{[^{}]{0,20}\}){0,2}`, inPlainDigits),
	on("#십|#백|#천|#만|#억", `(?:\d+`+koreanScale+`+ ?)*\d+`+koreanScale+`+\d*`, inPlainDigits),
	// Chinese numerals that are partly in digits, as 两万5千 and 3万五 are. 双十二 and 八月十五 are dates.
	on("十|百|千|万|亿", `(`+hanNumeral+`亿?|\d+亿)\d+[万千百]?`,
		keep(is("$1", `^(?:[^十百千万亿]+|十一?)$`), before(`[第双月]`), is("$0", `^\d+亿\d+[万千百]$`)), inPlainDigits),
	on("#百|#千|#万|#亿", numberPattern+`[亿万千百](`+hanNumeral+`)`,
		keep(is("$1", `^[零一两]$`), allOf(is("$1", `^[一两]千$`), after(`[米克瓦]`))), inPlainDigits),
	// The numerals of cheques. 伍, 陆, 肆 and 拾 are also names and parts of words, such as 队伍 and 大陆.
	on(anyCharacter("壹贰貳叁肆伍陆柒捌玖拾"), `(?:[壹贰貳叁柒捌玖]|[肆伍陆](?:[拾佰仟百千万萬亿]|10\b)|[肆伍拾][元角万])[壹贰貳叁肆伍陆柒捌玖拾佰仟]*`,
		keep(allOf(before(`[队退入]`), is("$0", `^伍`)), allOf(before(`[大登着内]`), is("$0", `^陆`))), inPlainDigits),
	on("兩", `兩[百千萬億]`, inPlainDigits),
	// Several commas make a list, unless they may group an Indian number. So does one between sums.
	// A model can learn that it parts a pair in brackets, or ends a Chinese clause.
	on("#,#", `\d+(?:\.\d+)*(?:,\d+(?:\.\d+)*)+|\d+(?:\.\d+)*`,
		keep(not(is("$0", `^[\d.]+,\d+$|^\d\d?(?:,\d\d)+,\d{3}(?:\.\d+)?$`)),
			allOf(is("$0", `^\d{4,},\d{3}$`), after(`[*+=]`))),
		miss("comma between digits", aboutCommas, not(after(hanUnit)), anyOf(hasHan, allOf(before(`[(\[]`), after(`[)\]]`)))),
		miss(Unreadable, aboutCommas)),
}

const (
	aboutTimes  = `times of day are not read, so give the time that passes, or write 8:30 as 8.5; or write "a ratio of 8:30"`
	aboutCommas = `write one number as 2.5 or 1200, and a list as 2, 5; for decimal commas, set data.decimal_mark = ","`
	aboutUnits  = "write it as one number in one unit, such as 2.5 hours"
	aboutScales = "write it in digits alone, such as 15000 or 5/16"
	aboutDigits = "if the answer depends on it, write it in digits alone, such as 2, 0.5 or 30000"

	hanClock = `[\d一二两三四五六七八九十]{1,3}`
)

// inTwoUnits matches a unit, what is between, and a smaller unit. Each ladder has its units from the largest, parted by spaces.
func inTwoUnits(between string, ladders ...string) string {
	var pairs []string
	for _, ladder := range ladders {
		units := strings.Fields(ladder)
		for i, large := range units[:len(units)-1] {
			pairs = append(pairs, `(?:`+large+`)`+between+`(?:`+strings.Join(units[i+1:], "|")+`)`)
		}
	}
	return `(?:` + strings.Join(pairs, "|") + `)`
}

var (
	twoChineseUnits = inTwoUnits(`零?\d+`, "年|岁 个月", "周|星期 天", "天 个?小时", "个?小时 分钟? 秒", "千米|公里 米 分米 厘米|cm 毫米",
		"吨 千克|公斤 克", "斤 两", "升 毫升", "元|块 角|毛 分")
	twoEnglishUnits = inTwoUnits(`s?\.?,? ?(?:and )?\d+ ?`, "year month", "week day", "day hour", "hour|hr|h minute|min|m second|sec|s",
		"mile yard|yd feet|foot|ft inche?|in", "pound|lb ounce|oz|pence", "gallon quart pint", "dollar|euro|rupee cent|paise",
		"kilomet(?:er|re)|km met(?:er|re)|m centimet(?:er|re)|cm millimet(?:er|re)|mm", "ton|tonne kilogram|kg gram|g", "lit(?:er|re)|l millilit(?:er|re)|ml")
	isClock = anyOf(is("$0", `[:：] ?00|m$`), after(`(?i) ?[ap]\.?m\b|[早晚提]`),
		before(`(?i)\b(?:at|from|until|till|before|after) |[上中下]午`), is("$1", `(?i)\b(?:time|clock|when|it is|it was)\b`))
	// A word of ratio counts only if it leads up to the numbers, or follows them at once.
	isRatio = anyOf(has("$1"), before(`(?:比(?:例尺?|值)?[是为]?|按照?)[:：]?|= ?`),
		after(`(?i) ?=| (?:ratio|scale|odds)\b|的?比[^赛]|的[药盐糖]|的[前后]项|配[制成]`))
)

const leadsToRatio = `(?i:\b(?:ratios?|scale|odds|proportion|score|dilut\w*|mix\w*|divided?)` +
	`(?:[^.,;?!\d]* (?:of|is|was|are|were|be|as|it|them))?:? )`

// compoundRules find what is certainly not read as one number.
var compoundRules = []rule{
	labelLeftRule,
	on(":|：", `(`+leadsToRatio+`)?\b(?:[01]?\d|2[0-4]) ?[:：] ?[0-5]\d(?:\b|[ap]m\b)`,
		keep(before(`\d[.:：]`), allOf(isRatio, not(isClock))), miss("time of day", aboutTimes)),
	on("点|时|past|half|quarter|#.##", `(?i)`+hanClock+`[点时](?:半|[一三]刻|零?`+hanClock+`分|\d\d)|\b(?:half|quarter) (?:past|to) \d+|`+
		`\b\d+ (?:minutes )?past \d\d?\b|\b\d\d?\.[0-5]\d ?[ap]\.?m\b`,
		miss("time of day", aboutTimes)),
	on(anyCharacter("时分年岁天米克吨斤升元块"), `(?:\d+(?:\.\d+)?|一)(?:`+twoChineseUnits+`|米[二三四五六七八九])`, miss("two Chinese units", aboutUnits)),
	on("#米#", `\d米\d\d?`, miss("two Chinese units", aboutUnits, anyOf(endsClause, after(`[高长的]`)))),
	on("", `(?i)\b(?:\d+(?:\.\d+)? ?|an? )`+twoEnglishUnits+`s?\b|\$\d+ and \d+ cents|\b\d+ ?h\d\d\b|\b\d[ -]foot[ -]\d\d?\b|\b\d+['′] ?\d+["″]`,
		keep(allOf(is("$0", `(?i)day`), after(`(?i) (?:a|per|each|every) `))), // 5 days, 8 hours a day
		miss("two English units", aboutUnits)),
	on("hr #|hrs #|hour #|hours #", `(?i)\b\d+ ?h(?:ou)?rs? [0-5]\d\b`, miss("two English units", aboutUnits, after(` ?(?:[.,;?!](?:\s|$)|$)| (?:to|on|in|and) `))),
	on("万|千|百|亿", numberPattern+`(?:[亿万千百]零?\d+[万千百]?|[亿万] \d[千百])`, miss("scale", aboutScales)),
	on("", `(?i)`+inTwoScales+`|\p{Sc}[\d.]+ ?(?:[kmb]|mil)\b|`+numberPattern+
		`[ -]?(?:trillion|lakh|crore|bn\b|mln\b|(?:[a-z]+teen|[a-z]+tie|hundred|thousand|seven|nin|eleven|twelf)ths)`, keep(after(`&`)), miss("scale", aboutScales)),
	on("萬|億|#点#", numberPattern+`[萬億]|\d+点\d(?:`+hanMeasure+`)`, miss("scale", aboutScales)),
	on("# grand", numberPattern+` grand\b`, keep(after(`(?i)[ -](?:child|kid|son|daughter|parent|piano|prize|slam)`)), miss("scale", aboutScales)),
	on("m#|^#|ft#|in#|yd#", `(?:\d+(?:\.\d+)? ?)?(?:[cdkm]?m|ft|in|yd)\^?[23]\b`,
		keep(allOf(is("$0", `^\D`), before(`[A-Za-z]`)), after(`\.\d`)), miss("power of a unit", "write the unit as m², or in words")),
}

var ambiguousRules = []rule{
	on("# ###|, #", `\b[1-9]\d{0,2}(?: \d{3})+\b|\b[1-9]\d? , \d00\b`,
		keep(before(`[./]`)), miss(Ambiguous, "if it is one number, write it without the space")),
	on("#.###", `\b[1-9]\d{0,2}\.\d{3}\b`, keep(under(DecimalComma), allOf(is("$0", `[^0]$`), anyOf(inEnglish, hasHan))),
		miss(Ambiguous, `it is read as a decimal; if it has thousands, drop the point, or set data.decimal_mark = ","`)),
	on(" -#| –#", `[-–]`+numberPattern, miss(Ambiguous,
		"it is read as a dash, since the model never saw a negative number; for a sign, write (-5)", under(NoNegatives), mayBeDash, not(afterOperand))),
	on("#-#/#", `\b\d+-\d/\d+ [a-z]{2,}`, miss(Ambiguous, "it is read as a difference; if it is one number, write it as 1 1/2")),
	on("half|halve|#k|打", `(?i)\bin half\b|\bhalve[sd]?\b|\b\d+k\b|`+numberPattern+`打`, miss(Ambiguous, aboutDigits)),
	on("万|亿", numberPattern+`[万亿](`+hanMeasure+`)`, miss(Ambiguous, aboutDigits, outlineSays("#$1"))),
	on("半|打|一倍|两成", `半[个天年价箱瓶袋桶杯]|[一两]打|打对折|一倍|两[成半]|克半`, keep(before(`[上下前后另]`)), miss(Ambiguous, aboutDigits)),
	// Ordinals and names count nothing, nor does the 一 or 两 that is likelier a word than an amount.
	// The empty groups put the numeral and the measure where a count has them.
	on(hanCues, `([一二三四五六七八九十]{0,3}[一二两三四五六七八九十])()()([几多大小]?(?:[时楼口]|`+hanMeasure+`))`,
		keep(isName, allOf(is(numeral, `^一$`), anyOf(not(before(`[了吃用剩走去掉]`)), not(outlineSays("#"+measure)), hasRate)),
			allOf(is(numeral, `^[两二]$`), not(before(`[了买卖吃用剩走来去掉出给]`), endsClause))),
		miss(Ambiguous, aboutDigits)),
	on("#折|#成|半|-#", `\d+(?:\.\d+)?[折成]|一半|[是为到至]-\d+`,
		miss(Ambiguous, "Chinese with spaces between its words is taken as it stands, so type it without them", under(Segmented))),
}
