package synthetic

import (
	"fmt"
	"strconv"
	"strings"

	"mathtree/dataset/expr"
)

// plot is a kind of problem, in no language: its outline names phrases that each language words.
type plot struct {
	weight            int
	equation, outline string
}

var plots = []plot{
	// Getting and losing things. An aside may bring in a number that is not needed.
	{12, "<a>+<b>", "<hasThenGains><askNow>"},
	{12, "<a>-<b>", "<hasThenLoses><askLeft>"},
	{4, "<a>+<b>-<c>", "<has a><gainsThenLoses><askLeft>"},
	{4, "<a>-<b>+<c>", "<has a><loses b><gains c><askNow>"},
	{3, "<a>+<b>+<c>", "<has a><gains b><gains c><askNow>"},
	{3, "<a>-<b>-<c>", "<has a><losesTwice><askLeft>"},
	{1, "<a>+<b>-<c>-<m>", "<has a><gainsThenLoses><loses m><askLeft>"},
	{1, "<a>+<b>-<b>", "<has a><gains b><loses b><askLeft>"},
	{2, "<a>+<b>", "<hasSome><loses b><hasNow a><askAtFirst>"},
	{2, "<a>-<b>", "<has a><losesSome><hasNow b><askLost>"},
	{2, "<a>-<b>", "<has b><wants a><askNeeded>"},
	{3, "<a>+<b>", "<twoColours><askAll>"},
	{3, "<a>-<b>", "<someLeave>"},
	{3, "<a>+<b>", "<moreArrive>"},

	// Two people.
	{5, "<a>+<b>", "<has a><friendHas b><aside><askTogether>"},
	{3, "<a>-<b>", "<has a><friendHas b><askHowManyMore>"},
	{3, "<a>+<b>", "<has a><friendHasMore b><askFriend>"},
	{3, "<a>-<b>", "<has a><friendHasFewer b><askFriend>"},
	{3, "<a>*<m>", "<has a><friendHasTimes m><askFriend>"},
	{1, "<a>*<m>+<a>", "<has a><friendHasTimes m><askTogether>"},

	// Equal groups.
	{8, "<n>*<b>", "{<hasBoxes n><eachHolds b>|<hasBoxes n><eachHolds b>|<eachHolds b><hasBoxes n>}<aside><askAll>"},
	{1, "<n>*<n>", "<hasBoxes n><eachHolds n><askAll>"},
	{2, "<n>*<b>-<c>", "<hasBoxes n><eachHolds b><loses c><askLeft>"},
	{2, "<n>*<b>+<c>", "<hasBoxes n><eachHolds b><gains c><askNow>"},
	{2, "<n>*<b>", "<daily>"},
	{2, "<n>*<m>", "<eachChildGets>"},
	{6, "<total>/<n>", "<has total><aside><shares n><askEach>"},
	{3, "<total>/<n>", "<areShared><askEach>"},
	{3, "<total>/<m>", "<has total><packs m><askBoxes>"},
	{2, "<total>/<n>", "<has total><fillsBoxes n><askEachBox>"},
	{3, "(<a>+<b>)/<n>", "<has a><gains b><shares n><askEach>"},
	{2, "(<a>-<b>)/<n>", "<has a><loses b><sharesRest n><askEach>"},
	{1, "<m>*<b>/<n>", "<hasBoxes m><eachHolds b><shares n><askEach>"},

	// Money.
	{4, "<price>*<n>", "{<costs price><buys n>|<buys n><costs price>}<askCost>"},
	{2, "<total>-<price>*<n>", "<costs price><buys n><pays total><askChange>"},
	{2, "<total>/<n>", "<paysFor><askPrice>"},
	{1, "<total>/<n>*<k>", "<paysFor><askCostOf k>"},
	{2, "<a>-<b>", "<spends>"},
	{2, "<total>*(1-<percent>)", "<discount>"},
	{1, "<total>*(1+<percent>)", "<priceRise>"},

	// Parts of a whole.
	{2, "<total>*<percent>", "<has total><partIsRed percent><askRed>"},
	{2, "<total>*<fraction>", "<has total><partIsRed fraction><askRed>"},
	{2, "<total>*(1-<fraction>)", "<has total><losesPart fraction><askLeft>"},
	{1, "<total>*(1-<percent>)", "<has total><losesPart percent><askLeft>"},

	// Motion, shapes and powers.
	{2, "<a>*<n>", "<distance>"},
	{2, "<total>/<n>", "<speed>"},
	{2, "<a>*<b>", "<rectangle><askArea>"},
	{2, "<b>*<b>", "<square b><askArea>"},
	{2, "3.14*<b>", "<diameter b><askCircumference>"},
	{2, "3.14*<b>*<b>", "<radius b><askArea>"},
	{1, "<m>^<exponent>", "<power>"},
}

func pickPlot(d *dice) plot {
	total := 0
	for _, p := range plots {
		total += p.weight
	}
	i := 0
	for roll := d.below(total); roll >= plots[i].weight; i++ {
		roll -= plots[i].weight
	}
	return plots[i]
}

// drawNumbers binds every number that a plot may mention, and fills in its equation.
// It draws again until the story makes sense.
func drawNumbers(d *dice, template string) (numbers map[string]string, equation string) {
	for {
		numbers = rollNumbers(d)
		equation = writer{dice: d, bindings: numbers}.expand(template)
		if makesSense(equation) {
			return numbers, equation
		}
	}
}

var fractions = strings.Fields("(1/2) (1/3) (2/3) (1/4) (3/4) (1/5) (2/5) (3/5) (1/6) (3/8)")

// rollNumbers makes the counts differ, so that a number stands twice only where a plot says so.
func rollNumbers(d *dice) map[string]string {
	taken := map[int]bool{}
	count := func(low, high int) string {
		for {
			if n := d.between(low, high); !taken[n] {
				taken[n] = true
				return strconv.Itoa(n)
			}
		}
	}
	return map[string]string{
		"exponent": count(2, 3), "m": count(2, 12), "n": count(2, 12), "k": count(2, 12), "spare": count(5, 15),
		"a": count(5, 90), "b": count(2, 50), "c": count(2, 40), "total": count(12, 300),
		"price":    fmt.Sprintf("%d.%d", d.between(1, 19), d.between(1, 9)),
		"percent":  fmt.Sprintf("%d%%", 5*d.between(1, 16)),
		"fraction": d.pick(fractions),
	}
}

// makesSense demands a positive value at every step, divisions that come out even,
// and a whole answer unless the story measures in decimals.
func makesSense(equation string) bool {
	tree, err := expr.Parse(equation)
	if err != nil {
		panic(fmt.Sprintf("synthetic: a plot has the broken equation %q: %v", equation, err))
	}
	return stepsMakeSense(tree, !strings.Contains(equation, "."))
}

func stepsMakeSense(n *expr.Node, mustBeWhole bool) bool {
	if n.IsNumber() {
		return true
	}
	value, err := n.Eval()
	if err != nil || value.Sign() <= 0 || !value.IsInt() && (mustBeWhole || n.Operator == expr.Divide) {
		return false
	}
	return stepsMakeSense(n.Left, false) && stepsMakeSense(n.Right, false)
}
