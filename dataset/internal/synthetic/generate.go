// Package synthetic writes small word problems in English and Chinese, so that the project can be
// tried and tested without a download. The same problems come out on every machine.
package synthetic

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
)

// Story is one generated problem.
type Story struct{ ID, Text, Equation string }

// language holds the wording of every plot.
type language struct {
	code    string
	phrases map[string]string
	// cast picks what stays the same throughout a story: its people and its objects.
	cast func(*dice) map[string]string
}

var digitsAndMarks = regexp.MustCompile(`[^\pL]+`)

// Generate returns count stories, English and Chinese in turn. No two have the same words,
// whatever their numbers, so no split of them can test on a text that it trains on.
func Generate(count int) []Story {
	d := newDice()
	languages := []language{english, chinese}
	stories := make([]Story, 0, count)
	told := map[string]bool{}
	for len(stories) < count {
		l := languages[len(stories)%len(languages)]
		text, equation := tell(d, pickPlot(d), l)
		wording := strings.ToLower(digitsAndMarks.ReplaceAllString(text, ""))
		if !told[wording] {
			told[wording] = true
			id := fmt.Sprintf("synthetic-%s-%d", l.code, len(stories)/len(languages)+1)
			stories = append(stories, Story{id, text, equation})
		}
	}
	return stories
}

func tell(d *dice, p plot, l language) (text, equation string) {
	bindings, equation := drawNumbers(d, p.equation)
	maps.Copy(bindings, l.cast(d))
	w := writer{dice: d, bindings: bindings, phrases: l.phrases}
	return w.expand("<opening>" + p.outline), equation
}

// dice uses only PCG's raw output, which is specified, so no Go release can change the corpus.
type dice struct{ source *rand.PCG }

func newDice() *dice { return &dice{rand.NewPCG(23, 162)} }

func (d *dice) below(n int) int { return int(d.source.Uint64() % uint64(n)) }

// between includes both ends.
func (d *dice) between(low, high int) int { return low + d.below(high-low+1) }

func (d *dice) oneIn(n int) bool { return d.below(n) == 0 }

func (d *dice) pick(options []string) string { return options[d.below(len(options))] }

// pickTwo picks different options.
func (d *dice) pickTwo(options []string) (first, second string) {
	i := d.below(len(options))
	return options[i], options[(i+d.between(1, len(options)-1))%len(options)]
}
