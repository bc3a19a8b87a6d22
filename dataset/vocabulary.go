package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/numerals"
	"mathtree/internal/script"
)

const (
	unknownWord = "<unk>"
	numberWord  = "<num>"

	unknownID = 0
	numberID  = 1
)

// Vocabulary is what a model can read and write. Do not modify it; it is then safe for concurrent use.
type Vocabulary struct {
	Words     []string `json:"words"`     // by id, starting with "<unk>" and "<num>"
	Constants []string `json:"constants"` // numbers that a model may use although the text lacks them
	// ChineseCounts says how often training saw each Chinese word. Raw text is cut by it. The rare words of a
	// user's own file are masked, as by WithoutRareWords.
	ChineseCounts map[string]int `json:"chinese_counts,omitempty"`
	// Habits is nil in a vocabulary that an earlier release stored.
	Habits *Habits `json:"habits,omitempty"`

	ids       map[string]int
	segmenter numerals.Segmenter
	constants []*expr.Node
}

// BuildVocabulary collects the frequent words, most frequent first, and the frequent constants,
// smallest first. It passes over problems with a Fault, which no model is trained on.
func BuildVocabulary(train []Problem, c Config) *Vocabulary {
	train = slices.DeleteFunc(slices.Clone(train), func(p Problem) bool { return p.Fault != nil })
	counts := countWords(train)
	words := append([]string{unknownWord, numberWord}, frequentWords(counts, c.MinWordCount)...)
	maps.DeleteFunc(counts, func(word string, _ int) bool { return !isChineseWord(word) })
	v := assembleVocabulary(words, frequentConstants(train, c.MinConstantCount), counts)
	if c.TrainsOnOwnFile() { // here and not on export, so that a model and its export cut a text alike
		v = v.WithoutRareWords()
	}
	v.Habits = v.learnHabits(nil, train, c)
	return v
}

// NewVocabulary makes a vocabulary of Words and Constants alone. It cuts raw Chinese less well than
// one with ChineseCounts, so restore a stored vocabulary with encoding/json.
func NewVocabulary(words, constants []string) (*Vocabulary, error) {
	return restoreVocabulary(words, constants, nil)
}

// UnmarshalJSON restores a whole vocabulary and checks it. The counts may be absent.
func (v *Vocabulary) UnmarshalJSON(data []byte) error {
	type plain Vocabulary // without this method
	var stored plain
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	restored, err := restoreVocabulary(stored.Words, stored.Constants, stored.ChineseCounts)
	if err == nil {
		restored.Habits = stored.Habits
		*v = *restored
	}
	return err
}

func restoreVocabulary(words, constants []string, counts map[string]int) (*Vocabulary, error) {
	for word, count := range counts {
		if count < 1 {
			return nil, fmt.Errorf("vocabulary: the count of %s is %d, and not at least 1", gold.Excerpt(word), count)
		}
	}
	if len(words) < 2 || words[unknownID] != unknownWord || words[numberID] != numberWord {
		return nil, fmt.Errorf("vocabulary: the words must start with %q and %q", unknownWord, numberWord)
	}
	var numbers []*expr.Node
	for _, spelling := range constants {
		number, err := expr.Parse(spelling)
		if err != nil || !number.IsNumber() || number.Text != spelling {
			return nil, fmt.Errorf("vocabulary: the constant %s is not a number such as 3.14", gold.Excerpt(spelling))
		}
		if indexByValue(numbers, number) >= 0 {
			return nil, fmt.Errorf("vocabulary: the value of the constant %s is listed twice", spelling)
		}
		numbers = append(numbers, number)
	}
	v := assembleVocabulary(slices.Clone(words), numbers, counts)
	for id, word := range words {
		if v.ids[word] != id {
			return nil, fmt.Errorf("vocabulary: the word %s is listed twice", gold.Excerpt(word))
		}
	}
	return v, nil
}

func assembleVocabulary(words []string, constants []*expr.Node, counts map[string]int) *Vocabulary {
	v := &Vocabulary{
		Words: words, Constants: make([]string, len(constants)), ChineseCounts: counts,
		ids: make(map[string]int, len(words)), constants: constants,
	}
	for i, constant := range constants {
		v.Constants[i] = constant.Text
	}
	for id, word := range words {
		v.ids[word] = id
	}
	if len(counts) == 0 {
		counts = countsFromRanks(words)
	}
	v.segmenter = numerals.NewSegmenter(counts)
	return v
}

// countsFromRanks guesses by Zipf's law, since words are listed most frequent first.
func countsFromRanks(words []string) map[string]int {
	counts := map[string]int{}
	for rank, word := range words {
		if isChineseWord(word) {
			counts[word] = 5 * len(words) / (rank + 1)
		}
	}
	return counts
}

// indexed returns v with its lookups, which a literal Vocabulary lacks.
func (v *Vocabulary) indexed() (*Vocabulary, error) {
	if v.ids != nil {
		return v, nil
	}
	return restoreVocabulary(v.Words, v.Constants, v.ChineseCounts)
}

func countWords(train []Problem) map[string]int {
	counts := map[string]int{}
	for _, p := range train {
		for _, word := range p.maskedWords() {
			counts[word]++
		}
	}
	delete(counts, unknownWord)
	delete(counts, numberWord)
	return counts
}

func frequentWords(counts map[string]int, minCount int) []string {
	isRare := func(word string) bool { return counts[word] < minCount }
	words := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), isRare)
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return words
}

func frequentConstants(train []Problem, minCount int) []*expr.Node {
	counts := map[string]int{}
	shortest := map[string]*expr.Node{} // 1 rather than 100%
	for _, p := range train {
		for _, number := range p.numbersMissingFromText() {
			value := number.Value.RatString()
			if counts[value]++; counts[value] == 1 || len(number.Text) < len(shortest[value].Text) {
				shortest[value] = number
			}
		}
	}
	maps.DeleteFunc(shortest, func(value string, _ *expr.Node) bool { return counts[value] < minCount })
	return slices.SortedFunc(maps.Values(shortest), func(a, b *expr.Node) int { return a.Value.Cmp(b.Value) })
}

// numbersMissingFromText lists each value once, because constants are counted by problem.
func (p Problem) numbersMissingFromText() []*expr.Node {
	var missing []*expr.Node
	seen := map[string]bool{}
	for node := range p.goldTree().Nodes {
		if node.IsNumber() && !p.mentions(node.Value) && !seen[node.Value.RatString()] {
			seen[node.Value.RatString()] = true
			missing = append(missing, node)
		}
	}
	return missing
}

func indexByValue(numbers []*expr.Node, number *expr.Node) int {
	return slices.IndexFunc(numbers, func(n *expr.Node) bool { return gold.Equal(n.Value, number.Value) })
}

// maskedWords is the text as the vocabulary sees it: lower case, with every number alike.
func (p Problem) maskedWords() []string {
	words := make([]string, len(p.Tokens))
	for i, token := range p.Tokens {
		words[i] = script.Lower(token)
	}
	for _, number := range p.Numbers {
		words[number.Position] = numberWord
	}
	return words
}
