package bert

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	continuation = "##" // begins a piece that does not begin its word
	longestWord  = 100  // characters; a longer word is unknown
)

// wordPiece is BERT's way: tidy the text, cut it at spaces and punctuation, and spell each word with the longest pieces.
type wordPiece struct {
	Lowercase    bool `json:"lowercase"`
	StripAccents bool `json:"strip_accents"`
	SplitChinese bool `json:"split_chinese"`
}

func (w wordPiece) encode(text string, vocabulary map[string]int, unknown int) (ids []int) {
	tidy := make([]byte, 0, 64)
	for _, r := range text {
		tidy = w.appendTidy(tidy, r)
	}
	for word := range strings.FieldsSeq(string(tidy)) {
		if spelling := spell(word, vocabulary); spelling != nil {
			ids = append(ids, spelling...)
		} else {
			ids = append(ids, unknown)
		}
	}
	return ids
}

// appendTidy appends what becomes of a character, with spaces round it if it is a word by itself.
func (w wordPiece) appendTidy(tidy []byte, r rune) []byte {
	switch {
	case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
		return append(tidy, ' ')
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		return tidy
	}
	parts := string(r)
	if w.StripAccents && r >= utf8.RuneSelf {
		parts = norm.NFD.String(parts)
	}
	if w.Lowercase {
		parts = strings.ToLower(strings.ReplaceAll(parts, "İ", "i\u0307")) // the one capital that becomes two characters
	}
	for _, part := range parts {
		switch {
		case w.StripAccents && unicode.Is(unicode.Mn, part):
		case isPunctuation(part) || w.SplitChinese && unicode.Is(chinese, r):
			tidy = append(utf8.AppendRune(append(tidy, ' '), part), ' ')
		default:
			tidy = utf8.AppendRune(tidy, part)
		}
	}
	return tidy
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// chinese is what Hugging Face's tokenizers takes for Chinese characters, which is not quite [unicode.Han].
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// spell takes the longest piece that fits, again and again. It gives nil if that does not reach the end of the word.
func spell(word string, vocabulary map[string]int) (ids []int) {
	if utf8.RuneCountInString(word) > longestWord {
		return nil
	}
	for prefix, end := "", len(word); end > 0; {
		if id, ok := vocabulary[prefix+word[:end]]; ok {
			ids, prefix, word = append(ids, id), continuation, word[end:]
			end = len(word)
		} else {
			end--
		}
	}
	if word != "" {
		return nil
	}
	return ids
}
