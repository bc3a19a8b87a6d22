package preprocess

// This file trains word vectors, or reads them from a file, for an embedding to start from.

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"
)

// SkipGram is word2vec's skip-gram model with negative sampling (Mikolov et al., 2013).
type SkipGram struct {
	Epochs    int `toml:"epochs" default:"5" min:"1" max:"1000"`
	Window    int `toml:"window" default:"5" min:"1" max:"100"` // the most words of context on either side
	Negatives int `toml:"negatives" default:"5" min:"1" max:"100"`
}

const (
	firstRate = 0.025
	lastRate  = firstRate / 10_000
)

// Train learns from texts of ids below words, and returns the input vectors: [words, width], row-major.
// A word that no text has keeps its small random start. One thread does the work, so a seed fixes the result.
func (c SkipGram) Train(ctx context.Context, texts [][]int, words, width int, seed uint64) ([]float32, error) {
	if err := c.check(words, width); err != nil {
		return nil, err
	}
	counts, total, err := countWords(texts, words)
	if err != nil {
		return nil, err
	}
	l := newLearner(c, counts, width, seed)
	chances := keepChances(counts, total)
	var kept []int
	read := 0
	for range c.Epochs {
		for _, text := range texts {
			kept = kept[:0]
			for _, word := range text {
				if l.random.Float64() < chances[word] {
					kept = append(kept, word)
				}
			}
			for centre := range kept {
				if ctx.Err() != nil {
					return nil, context.Cause(ctx)
				}
				progress := float64(read+centre*len(text)/len(kept)) / (float64(c.Epochs) * float64(total))
				l.learnWindow(kept, centre, float32(firstRate+(lastRate-firstRate)*progress))
			}
			read += len(text)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return l.inputs, nil
}

func (c SkipGram) check(words, width int) error {
	if min(c.Epochs, c.Window, c.Negatives, words, width) < 1 {
		return fmt.Errorf("skip-gram: %+v, the %d words and the width %d must all be at least 1", c, words, width)
	}
	return nil
}

type learner struct {
	SkipGram
	random          *rand.Rand
	noise           []int32
	width           int
	inputs, outputs []float32 // [words, width]
	step            []float32 // [width]: what one pair adds to its input vector
}

func newLearner(c SkipGram, counts []int, width int, seed uint64) *learner {
	l := &learner{
		SkipGram: c,
		random:   rand.New(rand.NewPCG(seed, 0)),
		noise:    noiseTable(counts),
		width:    width,
		inputs:   make([]float32, len(counts)*width),
		outputs:  make([]float32, len(counts)*width),
		step:     make([]float32, width),
	}
	for i := range l.inputs {
		l.inputs[i] = (l.random.Float32() - 0.5) / float32(width)
	}
	return l
}

// learnWindow draws how far the window reaches, which gives near words more weight.
func (l *learner) learnWindow(text []int, centre int, rate float32) {
	reach := 1 + l.random.IntN(l.Window)
	for i := max(centre-reach, 0); i <= min(centre+reach, len(text)-1); i++ {
		if i != centre {
			l.learnPair(text[i], text[centre], rate)
		}
	}
}

// learnPair climbs Eq. 4: log σ(output(neighbour)·input(word)) + Σ log σ(-output(noise)·input(word)).
func (l *learner) learnPair(word, neighbour int, rate float32) {
	input := l.row(l.inputs, word)
	clear(l.step)
	l.learnLabel(input, neighbour, 1, rate)
	for range l.Negatives {
		if noise := int(l.noise[l.random.IntN(len(l.noise))]); noise != neighbour {
			l.learnLabel(input, noise, 0, rate)
		}
	}
	addScaled(input, 1, l.step)
}

// learnLabel is one step of logistic regression. It moves the target's output vector, and adds to l.step.
func (l *learner) learnLabel(input []float32, target int, label, rate float32) {
	output := l.row(l.outputs, target)
	gain := rate * (label - sigmoid(dot(input, output)))
	addScaled(l.step, gain, output)
	addScaled(output, gain, input)
}

func (l *learner) row(matrix []float32, word int) []float32 { return matrix[word*l.width:][:l.width] }

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

func dot(a, b []float32) float32 { return blas32.Implementation().Sdot(len(a), a, 1, b, 1) }

func addScaled(sum []float32, scale float32, addend []float32) {
	blas32.Implementation().Saxpy(len(sum), scale, addend, 1, sum, 1)
}
