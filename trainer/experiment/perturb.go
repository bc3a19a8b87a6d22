package experiment

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"mathtree/dataset"
	"mathtree/dataset/expr"
)

// A perturbation is one way to change a problem, to show what a model's accuracy rests on.
type perturbation struct {
	name    string
	perturb func(draft, *rand.Rand) (_ draft, applies bool)
}

// perturbations has every probe. Each keeps the answer, except that of the numbers, which computes it anew.
var perturbations = []perturbation{
	{"question_removed", removeQuestion},
	{"question_first", askFirst},
	{"numbers_changed", changeNumbers},
	{"needless_number", addNeedlessNumber},
	{"words_shuffled", shuffleWords},
}

// A draft is a problem whose tokens can move.
type draft struct {
	tokens   []token
	equation *expr.Node
	answer   *big.Rat
}

type token struct {
	text  string
	value *big.Rat // nil for a word
}

// apply perturbs a problem that is already cut into the model's words. What is drawn depends on the seed and the text alone.
func (p perturbation) apply(problem dataset.Problem, seed int) (_ dataset.Problem, applies bool) {
	if problem.Answer == nil || len(problem.Tokens) == 0 {
		return problem, false
	}
	d := draft{equation: problem.Equation, answer: problem.Answer}
	for _, text := range problem.Tokens {
		d.tokens = append(d.tokens, token{text: text})
	}
	for _, number := range problem.Numbers {
		d.tokens[number.Position].value = number.Value
	}
	d, applies = p.perturb(d, rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, p.name, seed, problem.Tokens)))))
	var tokens []string
	var numbers []dataset.Number
	for i, t := range d.tokens {
		if tokens = append(tokens, t.text); t.value != nil {
			numbers = append(numbers, dataset.Number{Position: i, Value: t.value})
		}
	}
	perturbed := problem.Retold(tokens, numbers)
	perturbed.Equation, perturbed.Answer = d.equation, d.answer
	return perturbed, applies && !slices.Equal(perturbed.Tokens, problem.Tokens)
}

func (t token) isOneOf(words string) bool {
	return slices.Contains(strings.Fields(words), strings.ToLower(t.text))
}

func (d draft) isChinese() bool {
	return slices.ContainsFunc(d.tokens, func(t token) bool { return strings.ContainsFunc(t.text, isHan) })
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

const (
	stops  = ". ? ! ． 。 ？ ！"
	pauses = ", ; ， ；"
)

// startsAfter lists where the parts of the text begin, of which each ends with one of the marks.
func (d draft) startsAfter(marks string) []int {
	starts := []int{0}
	for i := 1; i < len(d.tokens); i++ {
		isTitle := i > 1 && d.tokens[i-2].isOneOf("mr mrs ms dr")
		if d.tokens[i-1].isOneOf(marks) && !d.tokens[i].isOneOf(marks) && !isTitle {
			starts = append(starts, i)
		}
	}
	return starts
}

// question is where that starts: at the last word that asks or its clause, or else the last clause. It is 0 if nothing
// comes before.
func (d draft) question() int {
	asking := len(d.tokens) - 1
	for i, t := range d.tokens {
		if t.isOneOf("how what find calculate 求") || strings.Contains(t.text, "多少") {
			asking = i
		}
	}
	if d.tokens[asking].isOneOf("how what") { // often no mark parts it from "if he has 3"
		return asking
	}
	starts := d.startsAfter(stops + " " + pauses)
	after, _ := slices.BinarySearch(starts, asking+1)
	return starts[after-1]
}

func removeQuestion(d draft, _ *rand.Rand) (draft, bool) {
	d.tokens = d.tokens[:d.question()]
	return d, len(d.tokens) > 0
}

func askFirst(d draft, _ *rand.Rand) (draft, bool) {
	at := d.question()
	d.tokens = slices.Concat(d.tokens[at:], d.tokens[:at])
	return d, true
}

// No problem is about these, so they change no answer.
var (
	englishAsides = []string{"there are # clouds in the sky .", "a statue far away is # years old .", "a song on the radio has # words ."}
	chineseAsides = []string{"天空 中 有 # 朵 云 ，", "远处 的 一座 塔 有 # 年 历史 ，", "一首 歌 有 # 个 字 ，"}
)

func addNeedlessNumber(d draft, random *rand.Rand) (draft, bool) {
	asides, marks := englishAsides, stops
	if d.isChinese() {
		asides, marks = chineseAsides, stops+" "+pauses
	}
	value := big.NewRat(int64(3+random.IntN(97)), 1)
	for has(d.values(), value) || has(leaves(d.equation), value) || value.Cmp(d.answer) == 0 {
		value.Add(value, one)
	}
	var aside []token
	for word := range strings.FieldsSeq(asides[random.IntN(len(asides))]) {
		if aside = append(aside, token{text: word}); word == "#" {
			aside[len(aside)-1] = token{value.RatString(), value}
		}
	}
	question := d.question()
	places := slices.DeleteFunc(d.startsAfter(marks), func(start int) bool { return start > question })
	d.tokens = slices.Insert(d.tokens, places[random.IntN(len(places))], aside...)
	return d, true
}

// shuffleWords leaves the numbers where they are.
func shuffleWords(d draft, random *rand.Rand) (draft, bool) {
	var words []*token
	for i, t := range d.tokens {
		if t.value == nil {
			words = append(words, &d.tokens[i])
		}
	}
	random.Shuffle(len(words), func(i, j int) { *words[i], *words[j] = *words[j], *words[i] })
	return d, true
}
