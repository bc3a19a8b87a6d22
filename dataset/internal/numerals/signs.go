package numerals

// Sign stands before a negative number in respelled text. Plain leaves none of its own.
const Sign = "−"

// This is how a token spells a negative number, so it is one wherever it stands.
var bracketedSignRules = []rule{on("(-", `\(-(`+numberPattern+`%?)\)`, write(Sign+"$1"))}

const (
	negative = "$2" + Sign + "$3"
	// After other words, "minus" or a dash that stands alone takes one thing from another.
	leadsToValue = `is|are|was|were|be|to|of|at|from|reads|shows|reached`
)

var (
	afterOperand = before(`(?:[\d%)）\]°℃]|\b[b-zA-HJ-Z]) +`)
	// As in "apples -5 dollars", but not in "is -5", "scored -5" or "Monday -5 degrees".
	mayBeDash = allOf(before(`(?i)[a-z]:? `), not(after(` ?(?:°|℃|degree)`),
		before(`(?i)(?:\b(?:`+leadsToValue+`|and|or|by|than|between|with|has|have|had|got|equals|add|plus|minus|times|subtract|multiply|divide|number)|[a-z][a-df-z]ed) `)))
)

var signRules = []rule{
	// It tells a sign from the likes of 8-5, 3-5 days, B-52, 被减数-5 and 胜3场负2场.
	on("-|–|－|minus|negative|负|零下", `([-–－] ?|(?i:\bminus |\bnegative )|负|零下)(\p{Sc} ?)?(`+numberPattern+`)`,
		write(negative, is("$1", `(?i)negative|零下`)),
		write(negative, is("$1", `负`), not(before(`[胜平背肩\d]`), after(`[场局盘]`))),
		write(negative, is("$1", ` `), before(`(?i)\b(?:`+leadsToValue+`) `)),
		write(negative, is("$1", `(?i)minus`), before(`\n`)),
		keep(is("$1", `[ 负]`), allOf(under(NoNegatives), mayBeDash)),
		write(negative, after(`[℃°]`), before(`[^\P{Han}度]`)),
		write(negative, before(`[\n (\[=*/+,:;~\p{Sc}（，：；、。．＝～“"是为到至温了有得作拔从比在成与加去上以]`), not(afterOperand))),
	on("below", `(`+numberPattern+`(?: degrees?| ?°[CF]?)) below 0\b`, keep(before(Sign)), write(Sign+"$1")),
}
