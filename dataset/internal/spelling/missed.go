package spelling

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

var (
	inPlainDigits = miss(Unreadable, "write it as one number in plain digits, such as 2000, 2.5 or 3/4")
	commaAdvice   = miss(Unreadable, `write one number as 2.5 or 1200, and a list as 2, 5; for texts with decimal commas, set data.decimal_mark = ","`)
)

var unreadableRules = []rule{
	on(anyCharacter("⁰¹²³⁴⁵⁶⁷⁸⁹√∛‱"), `(?:\d+(?:\.\d+)?|\))⁻?[⁰¹²³⁴-⁹]+|[√∛] ?[\d.]*|\d+(?:\.\d+)? ?‱`, inPlainDigits),
	on("#e#|#e-#|#e+#", `\b\d+(?:\.\d+)?[eE][-+]?\d+\b`, inPlainDigits),
	on("frac|sqrt", `\\(?:[dt]?frac|sqrt)(?:\{[^{}]{0,20}\}){0,2}`, inPlainDigits),
	on("#십|#백|#천|#만|#억", `(?:\d+`+koreanScale+`+ ?)*\d+`+koreanScale+`+\d*`, inPlainDigits),
	on("#. #", `^ *\d{1,3}\. \d+`, miss(Unreadable, "if it is one number, drop the space; else drop the exercise's number")),
	// Several commas make a list, unless they may group an Indian number. So does one in brackets, between sums, or in Chinese with no unit.
	on("#,#", `\d+(?:\.\d+)*(?:,\d+(?:\.\d+)*)+|\d+(?:\.\d+)*`,
		keep(not(is("$0", `^[\d.]+,\d+$|^\d\d?(?:,\d\d)+,\d{3}$`)), allOf(before(`[(\[]`), after(`[)\]]`)), allOf(hasHan, not(after(hanUnit))),
			allOf(is("$0", `^\d{4,},\d{3}$`), after(`[*+=]`))),
		commaAdvice),
}

const (
	aboutTimes  = "times of day are not read, so give the time that passes, or write 8:30 as 8.5"
	aboutUnits  = "write it as one number in one unit, such as 2.5 hours"
	aboutDigits = "if the answer depends on it, write it in digits alone, such as 2, 0.5 or 30000"

	hanClock = `[\d一二两三四五六七八九十]{1,3}`
)

func inTwoUnits(large, small string) string {
	return `(?:` + large + `)s?\.? ?(?:and )?\d+ ?(?:` + small + `)s?\b`
}

// compoundRules find what is certainly not read as one number.
var compoundRules = []rule{
	on(":|：", `\b(?:[01]?\d|2[0-4]) ?[:：] ?[0-5]\d(?:\b|[ap]m\b)`,
		keep(before(`[.:：]`), textHas(`(?i)\bratio|\bscale\b|\bodds\b|比[是为例]|[的之]比|按照?\d+[:：]|配`)), miss("time of day", aboutTimes)),
	on("点|时|half|quarter", `(?i)`+hanClock+`[点时](?:半|[一三]刻|零?`+hanClock+`分|\d\d)|\b(?:half|quarter) (?:past|to) \d+`,
		miss("time of day", aboutTimes)),
	on("时|分|年|米|克|吨|斤|元|块|天",
		`(?:\d+|一)(?:小时零?\d+分钟?|分钟?零?\d+秒|年零?\d+个月|天零\d+小时|千米\d+米|米\d+[厘分毫]米|米[二三四五六七八九]|千克\d+克|吨\d+千克|斤\d两|[元块]零?\d+[角分毛])`,
		miss("two Chinese units", aboutUnits)),
	on("", `(?i)\b\d+ ?(?:`+strings.Join([]string{
		inTwoUnits(`hour|hr|h`, `minute|min|m`), inTwoUnits(`minute|min`, `second|sec|s`), inTwoUnits(`year`, `month`),
		inTwoUnits(`feet|foot|ft`, `inche?|in`), inTwoUnits(`pound|lb`, `ounce|oz`), inTwoUnits(`dollar|euro`, `cent`),
		inTwoUnits(`met(?:er|re)|m`, `centimet(?:er|re)|cm`), inTwoUnits(`kilomet(?:er|re)|km`, `met(?:er|re)|m`),
		inTwoUnits(`kilogram|kg`, `gram|g`), inTwoUnits(`lit(?:er|re)|l`, `millilit(?:er|re)|ml`), `h\d\d\b`, `' ?\d+"`,
	}, "|")+`)`, miss("two English units", aboutUnits)),
	on("万#|千#|亿#|trillion|lakh|crore", `(?i)`+numberPattern+`(?: ?(?:trillion|lakh|crore)|[亿万千]\d+[万千百]?)`,
		miss("scale", "write it in digits alone, such as 15000")),
	on("m#|m^#|ft#|ft^#", `(?:\d+(?:\.\d+)? ?)?(?:[cdkm]?m|ft)\^?[23]\b`,
		keep(allOf(is("$0", `^\D`), before(`[A-Za-z]`)), after(`\.\d`)), miss("power of a unit", "write the unit as m², or in words")),
}

var ambiguousRules = []rule{
	on("# ###|, #", `\b[1-9]\d{0,2}(?: \d{3})+\b|\b[1-9]\d? , \d00\b`,
		keep(before(`[./]`)), miss(Ambiguous, "if it is one number, write it without the space")),
	on("#.###", `\b[1-9]\d{0,2}\.\d{3}\b`, keep(under(DecimalComma), allOf(is("$0", `[^0]$`), anyOf(inEnglish, hasHan))),
		miss(Ambiguous, `it is read as a decimal; if it has thousands, drop the point, or set data.decimal_mark = ","`)),
	on(" -#| –#", `[-–]`+numberPattern, miss(Ambiguous,
		"it is read as a dash, since the model never saw a negative number; for a sign, write (-5)", under(NoNegatives), mayBeDash, not(afterOperand))),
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
