package dataset

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"mathtree/dataset/internal/numerals"
)

// ParseText reads a problem as a user types it. It splits punctuation off words, writes numbers such as 1,200 and
// "forty-two" in plain digits, and cuts Chinese as v's training text was cut. Chinese that already has spaces between
// its words keeps them, unless v was trained on single characters. The problem has no equation and no answer.
// A quantity that is not read as one number is an error, unless v's [Habits] take it as it stands.
func (v *Vocabulary) ParseText(text string) (Problem, error) {
	if !utf8.ValidString(text) {
		return Problem{}, errors.New("the text is not UTF-8; convert it, for example with iconv")
	}
	p, err := readText(text, v.Habits.settings())
	if err = cmp.Or(err, v.Habits.refusal(p)); err != nil {
		return Problem{}, err
	}
	return v.reread(p), nil
}

// Reread returns the problems with their texts read as ParseText would read them. A file is read without a vocabulary,
// which leaves raw Chinese in single characters, so every problem should pass through here before Encode.
// One that ParseText would refuse becomes a bad record. A named set keeps its numbers, and so does any problem if v
// has no Habits.
func (v *Vocabulary) Reread(problems []Problem) []Problem {
	problems = slices.Clone(problems)
	for i, p := range problems {
		if v.Habits != nil && p.set == "" {
			if err := v.Habits.refusal(p); err != nil {
				p = p.Refused(err)
			} else if !v.Habits.Negatives && p.raw != "" {
				p.raw = cmp.Or(p.withDashes, p.raw)
			}
		}
		problems[i] = v.reread(p)
	}
	return problems
}

func (v *Vocabulary) reread(p Problem) Problem {
	text := p.raw
	if text == "" && v.segmenter == nil && slices.ContainsFunc(p.Tokens, numerals.HasHan) {
		text = p.spacedText()
	}
	again, err := tokenize(text, v.segmenter.Words)
	if err != nil { // there is no raw text, or its characters are past the limit that its words were within
		return p
	}
	for i, token := range again.Tokens {
		again.Tokens[i] = v.knownForm(token)
	}
	p.Tokens, p.Numbers = again.Tokens, again.Numbers
	return p
}

// Each string lists marks that do the same job. Math23K, for one, has neither 。 nor an ASCII comma.
var markForms = []string{"．。.｡", "，,", "？?﹖", "！!", "：:﹕", "；;", "（(", "）)", "＝=﹦", "＋+", "－-", "“\"", "’'"}

// knownForm swaps a punctuation mark that the model never saw for one that it did.
func (v *Vocabulary) knownForm(token string) string {
	if v.ids[token] != unknownID || utf8.RuneCountInString(token) != 1 {
		return token
	}
	for _, forms := range markForms {
		if !strings.Contains(forms, token) {
			continue
		}
		for form := range strings.SplitSeq(forms, "") {
			if v.ids[form] != unknownID {
				return form
			}
		}
	}
	return token
}
