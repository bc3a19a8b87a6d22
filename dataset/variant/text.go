package variant

import (
	"math/big"
	"slices"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/numerals"
)

// A Token is a word, a mark or a number.
type Token struct {
	Text  string
	Value *big.Rat // nil unless it is a number
}

// A Text is tokens in order.
type Text []Token

// Join makes a new text of tokens, texts, and strings of words with spaces between them.
func Join(parts ...any) (t Text) {
	for _, part := range parts {
		switch part := part.(type) {
		case Token:
			t = append(t, part)
		case Text:
			t = append(t, part...)
		default:
			for word := range strings.FieldsSeq(part.(string)) {
				t = append(t, Token{Text: word})
			}
		}
	}
	return t
}

func (t Token) word() string { return strings.ToLower(t.Text) }

func (t Token) leaf() *expr.Node { return &expr.Node{Text: t.Text, Value: t.Value} }

func (t Token) isNumber() bool { return t.Value != nil }

// is reports whether the token is one of some words, which are in small letters with spaces between them.
func (t Token) is(words string) bool {
	for word, from := t.word(), 0; word != ""; {
		at := strings.Index(words[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || words[start-1] == ' ') && (end == len(words) || words[end] == ' ') {
			return true
		}
		from = end
	}
	return false
}

// at is the empty token outside the text.
func (t Text) at(i int) Token {
	if i < 0 || i >= len(t) {
		return Token{}
	}
	return t[i]
}

func (t Text) last() Token { return t.at(len(t) - 1) }

// index is the place of the first of some words, or else the text's length.
func (t Text) index(words string) (i int) {
	for i < len(t) && !t[i].is(words) {
		i++
	}
	return i
}

func (t Text) has(words string) bool { return t.index(words) < len(t) }

func (t Text) without(words string) Text {
	return slices.DeleteFunc(slices.Clone(t), func(token Token) bool { return token.is(words) })
}

func (t Text) equals(other Text) bool {
	return slices.EqualFunc(t, other, func(a, b Token) bool { return strings.EqualFold(a.Text, b.Text) })
}

func (t Text) values() (values []*big.Rat) {
	for _, token := range t {
		if token.isNumber() {
			values = append(values, token.Value)
		}
	}
	return values
}

func (t Text) isChinese() bool {
	return slices.ContainsFunc(t, func(token Token) bool { return numerals.HasHan(token.Text) })
}

const (
	stops  = ". ? ! ． 。 ？ ！"
	pauses = ", ; ， ；"
)

// endsAt reports whether a token is one of the marks, and not the point of a title.
func (t Text) endsAt(i int, marks string) bool {
	return t.at(i).is(marks) && !t.at(i-1).is("mr mrs ms dr")
}

// cutAfter gives the parts of the text, of which each ends with one of the marks.
func (t Text) cutAfter(marks string) (parts []Text) {
	start := 0
	for i := range t {
		if i == len(t)-1 || t.endsAt(i, marks) && !t[i+1].is(marks) {
			parts, start = append(parts, t[start:i+1:i+1]), i+1
		}
	}
	return parts
}

// sentences are clauses in Chinese, whose commas do the work of full stops.
func (t Text) sentences() []Text {
	if t.isChinese() {
		return t.cutAfter(stops + " " + pauses)
	}
	return t.cutAfter(stops)
}

// question is where that starts: at the last word that asks or its clause, or else the last clause. It is 0 if nothing
// comes before.
func (t Text) question() (start int) {
	asking := len(t) - 1
	for i, token := range t {
		if token.is("how what find calculate 求") || strings.Contains(token.Text, "多少") {
			asking = i
		}
	}
	if t[asking].is("how what") { // often no mark parts it from "if he has 3"
		return asking
	}
	for _, clause := range t.cutAfter(stops + " " + pauses) {
		if start+len(clause) > asking {
			break
		}
		start += len(clause)
	}
	return start
}

// withSentence puts one more anywhere before the question.
func (t Text) withSentence(sentence Text, s Source) Text {
	places, question := []int{0}, t.question()
	for _, own := range t.sentences() {
		if next := places[len(places)-1] + len(own); next <= question {
			places = append(places, next)
		}
	}
	at := pick(s, places...)
	return Join(t[:at], sentence, t[at:])
}
