package spelling

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// A Portable rule is one that an exported model follows. It is data alone, so an exception is an earlier alternative of its
// pattern: a match in which no group takes part is left as it is.
type Portable struct {
	When    int
	Pattern string
	Output  string // $1 is a group, and $@1 its entry in the dictionary, or else those of its characters
}

// The conditions of a rule. The script has the same numbers.
const (
	always    = 0
	inChinese = 1
	inEnglish = 2
	ifRaw     = 4  // the text is not segmented
	ifProper  = 8  // the second group is less than the third
	doubt     = 16 // The rule changes nothing. Its first group is a quantity that Go may read, and the script does not.
	toCut     = 32 // the text is raw, or the model reads single characters
)

const (
	denominator = `(0*[1-9]\d*)`
	// An a/b that touches an operator is part of a sum or a date.
	noFraction  = `(?:[/*+=^×÷−.]|\d-)(?:\d{1,3} )?[(（]?\d+/\d+|\(\d+/\d+\)|\d+/\d+[)）]?(?:[/*+=^×÷−%]|[.-]\d)(?:\d \d+/|[\d./*+=^×÷−%-])*`
	hanBelow100 = `(?:[二三四五六七八九]?十` + hanDigit + `?|` + hanDigit + `)`
	hanName     = `(?:[第初几《.\d]|星期)` + hanNumeral + `|[周期]` + hanNumeral + `[^天次年]|` + hanNumeral +
		`(?:年级|年.?.?.?班|角[形板尺星]|位小?数|人数|月|世纪|届|台山|[组队排行层车][有的比和与是])`
	hanClause = `(?:[，。；;？?！!后,.．]|$)`
)

// PortableRules does the most common part of what Joined, Plain and Quantities do, in their order, and doubts the rest. Then it
// puts spaces around the tokens, and spells a negative number as a token does.
func PortableRules() (_ []Portable, dictionary map[string]string) {
	dictionary, folded := portableDictionary()
	anyOf := func(words []string) string { return "(?:" + strings.Join(words, "|") + ")" }
	tens, units, small := anyOf(fromTwenty), anyOf(belowTwenty[1:10]), anyOf(belowTwenty[1:])
	part, number := anyOf(slices.Sorted(maps.Keys(parts))), `(?:\d*\(\d+/0*[1-9]\d*\)|\d+(?:\.\d+)?%?)`
	doubted := func(when int, pattern string) Portable { return Portable{When: when | doubt, Pattern: pattern} }
	rules := []Portable{
		{always, `([\t-\r\x85\p{Z}])`, " "},
		{always, `([\p{Cc}\p{Cf}])`, ""},
		doubted(always, `(`+spaceRules[0].pattern.String()+`|`+spaceRules[2].pattern.String()+`)`),

		{always, `(` + fullWidthNumber.String() + `)`, "$@1"},
		{always, `(\d)．(\d)`, "$1.$2"},
		{always, `(^|[ \p{Sc}])\.(\d)`, "$10.$2"},
		{always, `([1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?)($|[^\d.,]|[.,]$|[.,]\D)|\d+(?:[.,]\d+)*`, "$@1$2"},

		doubted(inChinese, `^\D*?([二两三四五六七八九十]|一[零一十百千万点])\D*$`),
		{inChinese, `[零一二两三四五六七八九十千万]百分之|百分之(?:` + hanBelow100 + `[零一二两三四五六七八九十百千万点]|(` + hanBelow100 + `|\d+(?:\.\d+)?))`, "$@1%"},
		{inChinese, `(` + hanBelow100 + `)分之(` + hanDigit + `)($|[^零一二两三四五六七八九十百千万点])|` + hanNumeral, "($@2/$@1)$3"},
		{inChinese, `^.*[绳线丝纸布带井叠].*|[波第]..?折|` + hanDigit + `点?折[扇痕]|(` + hanDigit + `)点?(` + hanDigit + `)折`, "$@1$@2%折"},
		{inChinese, `^.*[绳线丝纸布带井叠].*|[波第]..?折|` + hanDigit + `点?折[扇痕]|(` + hanDigit + `)点?折`, "$@10%折"},
		{inChinese, `[第统周期]` + hanDigit + `成|(` + hanDigit + `)成(` + hanDigit + `)`, "$@1$@2%成"},
		{inChinese, `[第统周期]` + hanDigit + `成|` + hanDigit + `成[不人功员品年本绩都长群双对]|(` + hanDigit + `)成`, "$@10%成"},
		doubted(inChinese, `(分之[\d零一二两三四五六七八九十]|`+hanDigit+`点?折)`),

		{inEnglish, `([‘’“”` + folded + `])`, "$@1"},
		{inEnglish, "( n't|``|'')", "$@1"},
		{inEnglish, `(?i)\d (?:a|` + small + `)\b|\b(a|` + small + `)(?: +|-)(` + part + `)s?( of| as)\b`, "($@1/$@2)$3"},
		{inEnglish, `(?i)\b` + tens + ` +` + units + `-\pL|\b(` + tens + `)(?: +|-)(` + units + `)\b`, "$1_$2"},
		{inEnglish, `(?i)\d(?: +|-)twice\b|\b(?:` + anyOf(pointers) + `(?: +|-)one|one(?: +|-)another|(zero|twice|` + small + `|` + tens + `(?:_` + units + `)?))\b`, "$@1"},

		{always, percentSign.String(), "$1%"},
		{always, fractionGlyph.String(), "$1($@2)"},
		{always, `([／⁄∕])`, "/"},
		{always, paddedFraction.String(), "($1/$2)"},
		{always, `[(（](\d+)/` + denominator + `[)）]`, "($1/$2)"},
		{inEnglish, noFraction + `|(\d+)/` + denominator + `|\d+`, "($1/$2)"},
		{inChinese | ifProper, noFraction + `|\d+/\d+[)）]?的商|()(\d+)/` + denominator + `|\d+`, "($2/$3)"},
		{ifProper, `[./]\d+ |(\b\d{1,3}) \((\d+)/(\d+)\)`, "$1($2/$3)"},
		{always, `([×÷−])`, "$@1"},
		{always, bracketedSignRules[0].pattern.String(), Sign + "$1"},

		// Without a verb before it, 两 is a count only in a text with a rate or with few numbers.
		doubted(inChinese|ifRaw, `^.*(?:`+enumeration.String()+`).*|^[^每\d]*\d[\d./(]*[^每\d./(][^每\d]*\d[^每]*$|[这那前后同每邻第]两|两`+hanUnit+
			`|[两二](?:[人车种队列面]|..?数)|([两二]`+hanMeasure+`)|`+hanNumeral),
		{inChinese | ifRaw, hanName + `|四周|十分|[这那]两|([二三四五六七八九]?十` + hanDigit + `?|[三四五六七八九])(` + hanMeasure + `)|(两)(` +
			hanUnit + `)|` + hanNumeral, "$@1$2$@3$4"},
		{inChinese | ifRaw, `[前后另这那\d]一半|(一半)`, "(1/2)"},
		doubted(inChinese|ifRaw, `(`+hanWhole+`又\(|`+hanWhole+`(?:个|小时|分钟?|[年天岁斤米吨倍圈元块])半|半个?(?:小时|分钟|公?斤|千克|[米吨升]))`),
		doubted(inChinese|ifRaw, `[三四五六]角[形板尺星]|(`+hanWhole+`[元块]`+tenth+`(?:[角毛钱一]|`+hanClause+`)|`+tenth+`[角毛]|\d[折成])`),
		doubted(inChinese|ifRaw, `(`+numberPattern+`[万亿]元).*\d元|\d元.*?(`+numberPattern+`[万亿]元)`),
		doubted(inChinese|ifRaw, numberPattern+`(?:千[米克]|[万亿]元)|(`+numberPattern+`[百千万亿]`+hanMeasure+`)`),
		doubted(inChinese|ifRaw, `[第初几《]`+hanNumeral+`|`+hanNumeral+`(?:年级|年.?.?.?班|角[形板尺星]|位小?数|月|世纪|届)|`+
			`(?:提前|负|零下)(`+hanNumeral+`)|[`+countingVerbs+`](一`+hanMeasure+hanClause+`|[两二]`+hanMeasure+`)|[这那]两|`+
			`[加减乘除以上去是为于多少](`+hanNumeral+`)`+hanClause+`|([一二两三四五六七八九十][零一二两三四五六七八九十百千万点]+)|`+
			`([三四五六七八九十]`+hanMeasure+`|[两二]`+hanUnit+`|[二两三四五六七八九十][的与和加减乘除])`),

		{inEnglish, `(?i)\b(?:first|second|last|other|each|every|1st|2nd|the|in|and|\d+)[ -](?:a[ -])?half|` +
			`\b(?:a )?half[ -](?:past|time|(?:- )?dollar|brother|sister|marathon|(?:a )?dozen)|\b((?:a )?half)\b`, "(1/2)"},
		doubted(inEnglish, `(?i)\b((?:double|triple|quadruple)[sd]?|thrice|half|\d+ and \(\d+/\d+|\d+ point \d+)\b|`+
			`\b((?:\d[\d.]*[ -]?)?(?:dozen|hundred|thousand|[mb]illion))s?\b|\d+ quarters?(?:$|[^s ]| [^oa])|\b((?:a|one|\d+)(?: +|-)`+part+`s?)\b`),
		doubted(ifRaw, `(?i)(\p{Sc} ?[\d.]+m|\b[\d.]+(?:k|bn))\b`),

		{ifRaw, `(?:(^|[(\[=*/+,:;~（，：；、。．＝～“"是为到至温了有得作拔从比在成与加去上以]|(?:[a-zA-Z]{2}|[,:=]) )[-–－]|零下|\b[Nn]egative )(` +
			numberPattern + `)`, "$1" + Sign + "$2"},
		doubted(ifRaw, `(?i)[\d%)）] *(?:[-–－]|minus)|[a-z][-–－]|((?:[-–－] ?|\bminus |\bnegative |负)(?:\p{Sc} ?)?`+numberPattern+`|below 0\b)`),
	}
	for _, s := range suspects {
		if s.harmless == nil || s.advice == aboutTimes {
			rules = append(rules, doubted(always, "("+s.pattern.String()+")"))
		}
	}
	return append(rules,
		Portable{toCut, `(` + Sign + `?` + number + `|[\pP\pS]|\p{Han}+)`, " $1 "},
		Portable{always, Sign + `(` + number + `)`, " (-$1) "},
	), dictionary
}

// portableDictionary also lists the characters that English has in another width.
func portableDictionary() (dictionary map[string]string, folded string) {
	dictionary = map[string]string{",": "", "a": "1", "twice": "2 times", "两": "2"}
	for r := range rune(0xffff) {
		if plain := width.Fold.String(string(r)); plain != string(r) {
			dictionary[string(r)], folded = plain, folded+string(r)
		} else if isFractionGlyph(r) {
			dictionary[string(r)] = norm.NFKD.String(string(r))
		}
	}
	for _, mark := range []string{"‘", "’", "“", "”", " n't", "``", "''", "×", "÷", "−"} {
		dictionary[mark] = operators.Replace(plainEnglishMarks(mark))
	}
	for value, word := range belowTwenty {
		dictionary[word] = strconv.Itoa(value)
	}
	for word, value := range parts {
		dictionary[word] = strconv.Itoa(value)
	}
	for digit := range 10 {
		english, chinese := strings.TrimPrefix("_"+belowTwenty[digit], "_zero"), strings.TrimPrefix(string(hanDigits[digit]), "零")
		dictionary[string(hanDigits[digit])], dictionary["十"+chinese] = fmt.Sprint(digit), fmt.Sprint(10+digit)
		for i, word := range fromTwenty {
			value := fmt.Sprint(20 + 10*i + digit)
			dictionary[word+english], dictionary[string(hanDigits[i+2])+"十"+chinese] = value, value
		}
	}
	return dictionary, folded
}
