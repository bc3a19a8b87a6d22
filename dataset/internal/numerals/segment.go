package numerals

// This file cuts Chinese into words the way a training text was cut, from that text's word counts alone.

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxWordLength is in characters.
const MaxWordLength = 12

const maxNewWordLength = 4

// A Segmenter is a unigram model of words. The zero Model cuts text into single characters.
type Segmenter struct {
	words map[string]float64 // log probabilities, as are the others

	// A word never seen is priced by its length and its characters. Those seen once or masked are the sample of such words.
	newLength         [maxNewWordLength + 1]float64
	newCharacter      map[rune]float64
	unlistedCharacter float64
}

// Masked stands, among counts, for all the words of this one's length that are not to be named.
func Masked(word string) string { return strings.Repeat("?", utf8.RuneCountInString(word)) }

// NewSegmenter learns from how often each word was seen. With no word of several characters it returns the zero Model.
func NewSegmenter(counts map[string]int) Segmenter {
	var total, onceCharacters float64
	var onceByLength [maxNewWordLength + 1]float64
	m := Segmenter{words: make(map[string]float64, len(counts)), newCharacter: map[rune]float64{}}
	longest := 0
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
				m.newCharacter[r]++
			}
		}
	}
	if longest < 2 {
		return Segmenter{}
	}
	for word, count := range counts {
		if word != Masked(word) {
			m.words[word] = math.Log(float64(count) / total)
		}
	}
	onceByLength[1]++ // so that any text can be cut
	for length, count := range onceByLength {
		m.newLength[length] = math.Log(count / total)
	}
	const commonCharacters = 3000 // each gets one more count, as smoothing
	m.unlistedCharacter = -math.Log(onceCharacters + commonCharacters)
	for r, count := range m.newCharacter {
		m.newCharacter[r] = math.Log(count+1) + m.unlistedCharacter
	}
	return m
}

// ByCharacter reports whether m cuts all text into single characters.
func (m *Segmenter) ByCharacter() bool { return m.words == nil }

// Cut returns the likeliest words that make up text, by Viterbi's algorithm.
func (m *Segmenter) Cut(text string) []string {
	var bounds []int
	for at := range text {
		bounds = append(bounds, at)
	}
	bounds = append(bounds, len(text))

	// best[i] scores the first i characters, whose last word starts at character start[i].
	best, start := make([]float64, len(bounds)), make([]int, len(bounds))
	for end := 1; end < len(bounds); end++ {
		best[end], start[end] = math.Inf(-1), end-1
		for from := max(0, end-MaxWordLength); from < end && !m.ByCharacter(); from++ {
			if score := best[from] + m.score(text[bounds[from]:bounds[end]], end-from); score >= best[end] {
				best[end], start[end] = score, from
			}
		}
	}
	var words []string
	for end := len(bounds) - 1; end > 0; end = start[end] {
		words = append(words, text[bounds[start[end]]:bounds[end]])
	}
	slices.Reverse(words)
	return words
}

// Scores is m as one table, for a script. Beside the words, it has each length of a new word as a digit, each character
// of one after a "?", and "?" for the other characters.
func (m *Segmenter) Scores() map[string]float64 {
	if m.ByCharacter() {
		return nil
	}
	scores := maps.Clone(m.words)
	scores["?"] = m.unlistedCharacter
	for length, score := range m.newLength {
		scores[strconv.Itoa(length)] = score
	}
	for r, score := range m.newCharacter {
		scores["?"+string(r)] = score
	}
	return scores
}

func (m *Segmenter) score(word string, length int) float64 {
	if score, seen := m.words[word]; seen {
		return score
	}
	if length > maxNewWordLength {
		return math.Inf(-1)
	}
	score := m.newLength[length]
	for _, r := range word {
		if own, listed := m.newCharacter[r]; listed {
			score += own
		} else {
			score += m.unlistedCharacter
		}
	}
	return score
}
