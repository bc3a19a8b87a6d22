package variant

import (
	"math/big"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/expr"
)

// reverse states the answer, and asks for one of the given numbers, as RODA does.
func reverse(d Draft, s Source) (Draft, bool) {
	var askable []Token
	given, used := d.Text.values(), leaves(d.Equation)
	for _, t := range d.Text {
		if t.isNumber() && count(given, t.Value) == 1 && count(used, t.Value) == 1 && t.Value.Cmp(one) != 0 {
			askable = append(askable, t)
		}
	}
	answer := spelled(d.Answer, d.Text)
	if askable == nil || answer == nil || has(given, d.Answer) || has(used, d.Answer) {
		return d, false
	}
	asked, reword := pick(s, askable...), s.reverseEnglish
	if d.Text.isChinese() {
		reword = reverseChinese
	}
	text := reword(d.Text, asked, Token{answer.Text, answer.Value})
	holdsAsked := func(n *expr.Node) bool { return has(leaves(n), asked.Value) }
	reversed := Draft{text, d.Equation.Isolate(holdsAsked, answer), asked.Value}
	if _, err := reversed.Equation.Eval(); err != nil || text == nil || has(text.values(), asked.Value) {
		return d, false
	}
	reversed.Equation = reversed.Of(dataset.Problem{}).Normalised().Equation
	return reversed, true
}

// spelled writes a positive answer as its question asks, or is nil if no author would state it.
func spelled(answer *big.Rat, text Text) *expr.Node {
	question, value, suffix := merged(text[text.question():]), answer, ""
	if question.has("百分之几") {
		value, suffix = new(big.Rat).Mul(answer, big.NewRat(100, 1)), "%"
	}
	places, ends := value.FloatPrec()
	spelling := value.FloatString(places) + suffix
	switch isFraction := !ends || places > 3 || places > 0 && question.has("几分之几"); {
	case answer.Sign() <= 0, isFraction && (suffix != "" || !text.isChinese() || answer.Denom().BitLen() > 7):
		return nil
	case isFraction:
		spelling = "(" + answer.String() + ")"
	}
	number, _ := expr.ScanNumber(spelling)
	return number
}

func (s Source) reverseEnglish(text Text, asked, answer Token) Text {
	own, isStory := storyOf(text)
	measures := map[string]string{"long": "seconds minutes hours days weeks", "far": "inches feet meters miles kilometers"}
	if unit := text.index(measures[own.question.at(1).word()]); unit < len(text) { // "how long" is "how many hours"
		own.question = Join("how many", text[unit], own.question[2:])
	}
	if own.question.at(1).is("much") && text.has("cents") && !text.has("$ dollars") {
		own.question = Join("how many cents", own.question[2:].without("money"))
	}
	statement := s.state(own.question, answer)
	if !isStory || statement == nil {
		return nil
	}
	body := Join(own.body, statement)
	facts := s.facts(body)
	k := slices.IndexFunc(facts, func(f fact) bool { return body[f.at] == asked })
	lacksVerb := func(f fact) bool { return f.verb.Text == "" && s.verbIn(f.rest) == len(f.rest) }
	if k < 0 || lacksVerb(facts[k]) || body.at(facts[k].at+1).is("%") {
		return nil
	}
	f, last := facts[k], facts[slices.IndexFunc(facts, func(f fact) bool { return body[f.at] == answer })]
	question := s.ask(f, "")
	isSameCount := f.verb.is(have) && last.verb.is(have) && f.who.equals(last.who) && f.thing.equals(last.thing)
	if k == 0 && f.isState() && !f.isRelative() && (own.changes() || isSameCount) {
		question = Join(question, s.atFirst())
	}

	var told Text
	for _, sentence := range body.sentences() {
		at := slices.Index(sentence, asked)
		switch {
		case at < 0:
			told = Join(told, sentence)
		case len(sentence.values()) == 1 && !sentence.has(conjunctions) && s.chance(0.5): // the question says it all
		case f.money:
			told = Join(told, sentence[:at-1], "some money", sentence[at+1:])
		default:
			told = Join(told, sentence[:at], "some", sentence[at+1:])
		}
	}
	return s.tell(story{told, question}, text)
}

// reverseChinese needs no grammar, since a question has the order of its answer. The number's clause moves to the end.
func reverseChinese(text Text, asked, answer Token) Text {
	var clauses []Text
	for i, clause := range merged(text).sentences() {
		if n := len(clauses); i > 0 && clause[0].is("比 是 占 正好 恰好 相当于") && clause.values() != nil { // it has no subject
			clauses[n-1] = Join(clauses[n-1], clause)
		} else {
			clauses = append(clauses, clause)
		}
	}
	last := clauses[len(clauses)-1]
	k := slices.IndexFunc(clauses, func(clause Text) bool { return slices.Contains(clause, asked) })
	statement := stateChinese(last.without("求 问 请问 那么 则 "+stops), answer)
	if statement == nil || k == len(clauses)-1 {
		return nil
	}
	question := clauses[k][:len(clauses[k])-1].without("如果 若 已知")
	at, word := slices.Index(question, asked), "多少"
	if strings.HasSuffix(asked.Text, "%") {
		word = "百分之几"
	} else if strings.HasSuffix(asked.Text, ")") && !question.at(at+1).is("米 千米 吨 千克 小时 升 公顷") {
		word = "几分 之 几"
	}
	if question.at(at-1).is("第 ： :") || question.at(at+1).is("： :") {
		return nil
	}
	others := slices.Concat(slices.Delete(slices.Clone(clauses[:len(clauses)-1]), k, k+1)...)
	return Join(others, statement, "，", question[:at], word, question[at+1:], "？")
}

// stateChinese puts a number in the place of the word that asks, or after a last equals sign.
func stateChinese(question Text, number Token) Text {
	if question.last().is("= ＝") {
		return Join(question[:len(question)-1], "是", number)
	}
	for i, t := range question {
		for _, word := range []string{"百分之几", "几分之几", "多少", "几"} {
			if before, after, asks := strings.Cut(t.Text, word); asks {
				return Join(question[:i], before, number, after, question[i+1:])
			}
		}
	}
	return nil
}

// merged makes one token of each word that asks, however the text was cut.
func merged(t Text) (whole Text) {
	for _, token := range t {
		whole = append(whole, token)
		for from, word := len(whole)-1, ""; from >= max(len(whole)-4, 0); from-- {
			if word = whole[from].Text + word; (Token{Text: word}).is("百分之几 几分之几 多少 请问 那么 如果 已知") {
				whole = append(whole[:from], Token{Text: word})
				break
			}
		}
	}
	return whole
}
