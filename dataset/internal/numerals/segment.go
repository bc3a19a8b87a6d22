package numerals

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxWordLength is in characters.
const MaxWordLength = 12

const maxNewWordLength = 4

// A Segmenter cuts Chinese into words the way a training text was cut. It holds the log probability of each word.
// A word never seen is priced by its length, which is listed as a digit, and by its characters, each listed after a
// "?", with "?" alone for the rest. The nil Segmenter cuts Chinese into single characters.
type Segmenter map[string]float64

// Masked stands, among counts, for all the words of this one's length that are not to be named.
func Masked(word string) string { return strings.Repeat("?", utf8.RuneCountInString(word)) }

// NewSegmenter learns from how often each word was seen. Those seen once or masked are the sample of words never seen.
// With no word of several characters it returns nil.
func NewSegmenter(counts map[string]int) Segmenter {
	var total, onceCharacters float64
	onceByLength := [maxNewWordLength + 1]float64{1: 1} // so that any text can be cut
	m, longest := Segmenter{}, 0
	for word, count := range counts {
		length := utf8.RuneCountInString(word)
		total, longest = total+float64(count), max(longest, length)
		switch {
		case length > maxNewWordLength:
		case word == Masked(word):
			onceByLength[length] += float64(count)
		case count == 1:
			onceByLength[length]++
			onceCharacters += float64(length)
			for _, r := range word {
				m["?"+string(r)]++
			}
		}
	}
	if longest < 2 {
		return nil
	}
	const commonCharacters = 3000 // each gets one more count, as smoothing
	m["?"] = 0
	for character, count := range m {
		m[character] = math.Log(count+1) - math.Log(onceCharacters+commonCharacters)
	}
	for length, count := range onceByLength {
		m[strconv.Itoa(length)] = math.Log(count / total)
	}
	for word, count := range counts {
		if word != Masked(word) {
			m[word] = math.Log(float64(count) / total)
		}
	}
	return m
}

// Words makes a word of each punctuation mark and symbol, and of each run of letters but Chinese, which it cuts.
func (m Segmenter) Words(text string) (words []string) {
	isMark := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	for field := range strings.FieldsSeq(text) {
		for end := 0; field != ""; field = field[end:] {
			first, size := utf8.DecodeRuneInString(field)
			if end = strings.IndexFunc(field, func(r rune) bool { return isMark(r) || IsHan(r) != IsHan(first) }); end < 0 {
				end = len(field)
			}
			if end = max(end, size); IsHan(first) {
				words = append(words, m.cut(field[:end])...)
			} else {
				words = append(words, field[:end])
			}
		}
	}
	return words
}

// cut returns the likeliest words that make up text, by Viterbi's algorithm.
func (m Segmenter) cut(text string) (words []string) {
	var bounds []int
	for at := range text + " " {
		bounds = append(bounds, at)
	}
	// best[i] scores the first i characters, whose last word starts at character start[i].
	best, start := make([]float64, len(bounds)), make([]int, len(bounds))
	for end := 1; end < len(bounds); end++ {
		best[end], start[end] = math.Inf(-1), end-1
		for from := max(0, end-MaxWordLength); from < end && m != nil; from++ {
			if score := best[from] + m.score(text[bounds[from]:bounds[end]], end-from); score >= best[end] {
				best[end], start[end] = score, from
			}
		}
	}
	for end := len(bounds) - 1; end > 0; end = start[end] {
		words = append(words, text[bounds[start[end]]:bounds[end]])
	}
	slices.Reverse(words)
	return words
}

func (m Segmenter) score(word string, length int) float64 {
	if score, seen := m[word]; seen {
		return score
	} else if length > maxNewWordLength {
		return math.Inf(-1)
	}
	score := m[strconv.Itoa(length)]
	for _, r := range word {
		score += cmp.Or(m["?"+string(r)], m["?"])
	}
	return score
}

// LooksSegmented is not misled by a stray space or two: in Math23K about half of the pairs of characters are spaced.
// Nor by spaces that stand for commas, since a segmenter also parts numbers from words.
func LooksSegmented(text string) bool {
	joined, spaced := countPairs(text)
	return spaced[han+han] > 0 && 3*spaced[han+han] >= joined[han+han] && spaced[han+digit] >= joined[han+digit]
}

// HasChineseWord reports whether two Chinese characters stand side by side.
func HasChineseWord(text string) bool {
	joined, _ := countPairs(text)
	return joined[han+han] > 0
}

// The kinds of character. The sum of two tells which they are.
const digit, han = 1, 3

// countPairs counts, by their kinds, the neighbours that have nothing between them, and those that have spaces.
func countPairs(text string) (joined, spaced [2*han + 1]int) {
	previous, pairs := 0, &joined
	for _, r := range text {
		kind := 0
		switch {
		case unicode.IsSpace(r):
			pairs = &spaced
			continue
		case IsHan(r):
			kind = han
		case unicode.IsDigit(r):
			kind = digit
		}
		pairs[previous+kind]++
		previous, pairs = kind, &joined
	}
	return joined, spaced
}

// HasHan reports whether text holds a Chinese character.
func HasHan(text string) bool { return strings.ContainsFunc(text, IsHan) }

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool {
	return '一' <= r && r <= '鿿' || r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) // the usual block first
}
