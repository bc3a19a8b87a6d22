package expr

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	scaleWords    = `pi|hundred|thousand|[mb]illion|trillion|dozen|per ?cent`
	fractionWords = `half|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\w+teenth|twelfth|hundredth|thousandth`
	numberWords   = `zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|` +
		`(?:twen|thir|for|fif|six|seven|eigh|nine)ty`
	operatorWords = `and|or|to|plus|minus|over|divided|multiplied|squared|cubed|factorial`
)

var (
	// What may follow the last number: the remainder of 7/2=3 r1, or a unit, with or without brackets.
	afterResult = regexp.MustCompile(`^(?:(?:[rR]|…+|\.{3,}) ?\d+)? *(?:[\pL°℃][\pL ./'²³]*|\(\pL[\pL\d ./'²³-]*\))?$`)
	// Dropping these as a unit would change the meaning of x=2x or x=2pi.
	factor = regexp.MustCompile(`(?i)^\(?(?:[xyzk]\b|π|pi\b)`)
	// Brackets mark a unit, as in 3 (quarters), but not every word can be one.
	valueInBrackets = regexp.MustCompile(`(?i)^\((?:` + scaleWords + `|` + operatorWords + `)\b`)
	valueInEnglish  = regexp.MustCompile(`(?i)^(?:` + operatorWords + `|bn|mn|mil|lakhs?|crores?)\b|` +
		`\b(?:(?:` + scaleWords + `|quarter)s?|(?:` + fractionWords + `)(?:s|\.?$)|halves|` + numberWords + `)\b`)
	// 千 is kilo in 千米, and 平方 is part of a unit unless it stands alone.
	valueInChinese = regexp.MustCompile(
		`^(?:[十百万亿折成加减乘除]|千(?:$|[^米克瓦卡焦帕]))|[半零一二两三四五六七八九十]$|^.?半|分之|(?:^|的)[平立]方$`)
	unitsLikeValues = strings.NewReplacer("加仑", "升", "百分点", "点", "成人", "人")
)

// dropUnit accepts what is left after the last number, unless the value may depend on it.
func (p *parser) dropUnit() {
	switch rest := strings.TrimSpace(p.rest); {
	case rest == "":
	case !afterResult.MatchString(rest) || factor.MatchString(rest):
		p.expected("an operator")
	case changesValue(rest):
		p.fail(fmt.Errorf("%.30q may change the value; write all of it in digits and operators, and a unit in brackets",
			rest))
	}
}

func changesValue(words string) bool {
	if strings.HasPrefix(words, "(") {
		return valueInBrackets.MatchString(words)
	}
	return valueInEnglish.MatchString(words) || valueInChinese.MatchString(unitsLikeValues.Replace(words))
}
