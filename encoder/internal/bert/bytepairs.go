package bert

import (
	"container/heap"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bytePairs is RoBERTa's way: cut the text into runs of one kind of character, and merge each run's bytes in pairs.
type bytePairs struct {
	Merges      []string `json:"merges"` // two pieces with a space between; the earlier are merged first
	PrefixSpace bool     `json:"prefix_space"`

	ranks map[string]int
}

func (b *bytePairs) index(vocabulary map[string]int) error {
	for i, merge := range b.Merges {
		left, right, _ := strings.Cut(merge, " ")
		for _, piece := range []string{left, right, left + right} {
			if _, ok := vocabulary[piece]; !ok || piece == "" {
				return fmt.Errorf("merge %d, %q, needs the piece %q, which the vocabulary lacks", i+1, merge, piece)
			}
		}
	}
	b.ranks = positions(b.Merges)
	return nil
}

func (b *bytePairs) encode(text string, vocabulary map[string]int) (ids []int) {
	if b.PrefixSpace && text != "" && text[0] != ' ' {
		text = " " + text
	}
	for text != "" {
		end := endOfRun(text)
		parts := make([]string, 0, 32)
		for i := range end {
			if _, ok := vocabulary[alphabet[text[i]]]; ok {
				parts = append(parts, alphabet[text[i]])
			}
		}
		for _, piece := range b.merge(parts) {
			ids = append(ids, vocabulary[piece])
		}
		text = text[end:]
	}
	return ids
}

// merge joins the pair of neighbours with the lowest rank, leftmost first, until no pair has one.
func (b *bytePairs) merge(parts []string) []string {
	// A part that has joined the one before it stays in its place, empty.
	neighbour := func(i, step int) int {
		for i += step; i >= 0 && i < len(parts) && parts[i] == ""; {
			i += step
		}
		return i
	}
	turnOf := func(left int) (turn int, ok bool) {
		if right := neighbour(left, 1); left >= 0 && right < len(parts) {
			turn, ok = b.ranks[parts[left]+" "+parts[right]]
		}
		return turn*len(parts) + left, ok
	}
	var turns queue
	offer := func(left int) {
		if turn, ok := turnOf(left); ok {
			heap.Push(&turns, turn)
		}
	}
	for left := range parts {
		offer(left)
	}
	for turns.Len() > 0 {
		turn := heap.Pop(&turns).(int)
		left := turn % len(parts)
		if now, ok := turnOf(left); ok && now == turn { // or else one of the two has changed since
			right := neighbour(left, 1)
			parts[left], parts[right] = parts[left]+parts[right], ""
			offer(neighbour(left, -1))
			offer(left)
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// A queue keeps the time of a huge word from growing with the square of its length.
type queue struct{ sort.IntSlice }

func (q *queue) Push(turn any) { q.IntSlice = append(q.IntSlice, turn.(int)) }

func (q *queue) Pop() (turn any) {
	turn, q.IntSlice = q.IntSlice[q.Len()-1], q.IntSlice[:q.Len()-1]
	return turn
}

// alphabet is how the pieces write each byte: as itself if that shows, or else as the next character from U+0100 on.
var alphabet = func() (letters [256]string) {
	spare := rune(len(letters))
	for i := range letters {
		r := rune(i)
		if r == ' ' || !unicode.IsPrint(r) {
			r, spare = spare, spare+1
		}
		letters[i] = string(r)
	}
	return letters
}()

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

// The kinds of character.
const (
	space = iota
	letter
	digit
	other
)

func kindOf(r rune) int {
	switch {
	case unicode.IsSpace(r):
		return space
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	}
	return other
}

// endOfRun measures the text's first run: a contraction, or characters of one kind and any one space before them.
func endOfRun(text string) int {
	for _, contraction := range contractions {
		if strings.HasPrefix(text, contraction) {
			return len(contraction)
		}
	}
	rest := text
	if len(text) > 1 {
		rest = strings.TrimPrefix(text, " ")
	}
	first, _ := utf8.DecodeRuneInString(rest)
	kind := kindOf(first)
	rest = strings.TrimLeftFunc(rest, func(r rune) bool { return kindOf(r) == kind })
	end := len(text) - len(rest)
	if _, last := utf8.DecodeLastRuneInString(text[:end]); kind == space && rest != "" && last < end {
		return end - last // the last of several spaces goes with what follows
	}
	return end
}
