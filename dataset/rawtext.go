package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mathtree/dataset/expr"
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
	v, err := v.indexed()
	if err != nil {
		return Problem{}, err
	}
	p, err := readWith(v.Habits.settings(), text)
	if err = cmp.Or(err, v.Habits.refusal(p)); err != nil {
		return Problem{}, err
	}
	return v.reread(p), nil
}

// Reread returns the problems with their texts read as ParseText would read them. A file is read without a vocabulary,
// which leaves raw Chinese in single characters, so every problem should pass through here before Encode.
// One that ParseText would refuse becomes a bad record. A named set keeps its numbers, and so does any problem if v has no Habits.
func (v *Vocabulary) Reread(problems []Problem) []Problem {
	problems = slices.Clone(problems)
	if v, err := v.indexed(); err == nil { // Encode reports a malformed vocabulary
		for i, p := range problems {
			if v.Habits != nil && p.set == "" {
				p = v.Habits.admit(p)
			}
			problems[i] = v.reread(p)
		}
	}
	return problems
}

func (v *Vocabulary) reread(p Problem) Problem {
	text := p.raw
	if text == "" && v.segmenter.ByCharacter() && slices.ContainsFunc(p.Tokens, numerals.HasHan) {
		text = p.spacedText()
	}
	again, err := tokenize(text, rawWords(&v.segmenter))
	if err != nil { // there is no raw text, or its characters are past the limit that its words were within
		return p
	}
	for i, token := range again.Tokens {
		again.Tokens[i] = v.knownForm(token)
	}
	p.Tokens, p.Numbers = again.Tokens, again.Numbers
	return p
}

// spacedText is a text that gives p's numbers again.
func (p Problem) spacedText() string {
	tokens := slices.Clone(p.Tokens)
	for _, number := range p.Numbers {
		if magnitude, negative := expr.CutSign(tokens[number.Position]); negative {
			tokens[number.Position] = numerals.Sign + magnitude
		}
	}
	return strings.Join(tokens, " ")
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

var singleCharacters numerals.Segmenter

// readText reads the text of a record. Reading 1 has the plain rules alone.
func (c Config) readText(text string, knownSegmented bool) (Problem, error) {
	settings := settingOfMark(c.DecimalMark)
	if c.reading() > 1 {
		settings |= numerals.Typed
	}
	if knownSegmented {
		settings |= numerals.Segmented
	}
	return readWith(settings, text)
}

// readWith is the one way from a text to its tokens. Raw Chinese falls into single characters.
func readWith(settings numerals.Settings, text string) (p Problem, err error) {
	if len(text) > maxFieldBytes {
		return Problem{}, fmt.Errorf("the text: %w", errTooLong)
	}
	plain := settings.Plain(text)
	if looksSegmented(plain) {
		settings |= numerals.Segmented
	}
	if text = settings.Quantities(plain); settings&numerals.Segmented != 0 {
		p, err = readSegmented(text)
	} else if p, err = tokenize(text, rawWords(&singleCharacters)); err == nil {
		if p.raw = text; strings.Contains(text, numerals.Sign) {
			p.notes.withDashes = (settings | numerals.NoNegatives).Quantities(plain)
		}
	}
	if p.reading = 1; settings&numerals.Typed != 0 {
		p.reading = LatestReading
	}
	if err != nil {
		return p, err
	}
	p.notes.misses = settings.Missed(text)
	if err := p.notes.refusal(func(kind string) bool { return kind == numerals.Unreadable }); err != nil {
		return Problem{reading: p.reading, notes: p.notes}, err
	}
	return p, nil
}

// looksSegmented is not misled by a stray space or two: in Math23K about half of the pairs of characters are spaced.
// Nor by spaces that stand for commas, since a segmenter also parts numbers from words.
func looksSegmented(text string) bool {
	joined, spaced := hanPairs(text)
	if spaced == 0 || 3*spaced < joined {
		return false
	}
	joined, spaced = countPairs(text, func(a, b rune) bool {
		return numerals.IsHan(a) && unicode.IsDigit(b) || unicode.IsDigit(a) && numerals.IsHan(b)
	})
	return spaced >= joined
}

func hanPairs(text string) (joined, spaced int) {
	return countPairs(text, func(a, b rune) bool { return numerals.IsHan(a) && numerals.IsHan(b) })
}

// countPairs counts the neighbouring characters of a kind that have nothing between them, and those that have spaces.
func countPairs(text string, isPair func(a, b rune) bool) (joined, spaced int) {
	previous, afterSpace := ' ', false
	for _, r := range text {
		if unicode.IsSpace(r) {
			afterSpace = true
			continue
		}
		if pair := isPair(previous, r); pair && afterSpace {
			spaced++
		} else if pair {
			joined++
		}
		previous, afterSpace = r, false
	}
	return joined, spaced
}

// rawWords makes a token of each punctuation mark and symbol, and leaves each run of Chinese to the segmenter.
func rawWords(chinese *numerals.Segmenter) wordSplitter {
	return func(stretch string) iter.Seq[string] {
		var words []string
		for field := range strings.FieldsSeq(stretch) {
			for field != "" {
				run := firstRun(field)
				if field = field[len(run):]; isChineseWord(run) {
					words = append(words, chinese.Cut(run)...)
				} else {
					words = append(words, run)
				}
			}
		}
		return slices.Values(words)
	}
}

// firstRun returns the mark, the Chinese characters or the other letters that field starts with.
func firstRun(field string) string {
	first, size := utf8.DecodeRuneInString(field)
	if isMark(first) {
		return field[:size]
	}
	han := numerals.IsHan(first)
	if end := strings.IndexFunc(field, func(r rune) bool { return numerals.IsHan(r) != han || isMark(r) }); end >= 0 {
		return field[:end]
	}
	return field
}

func isMark(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }

func isChineseWord(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !numerals.IsHan(r) })
}
