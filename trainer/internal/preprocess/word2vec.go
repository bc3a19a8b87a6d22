package preprocess

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

// Word2Vec is the [preprocess.word2vec] table: the skip-gram model with negative sampling (Mikolov et al., 2013).
type Word2Vec struct {
	Enabled   bool `toml:"enabled" default:"false"`
	Epochs    int  `toml:"epochs" default:"5" min:"1" max:"1000"`
	Window    int  `toml:"window" default:"5" min:"1" max:"100"` // the most words of context on either side
	Negatives int  `toml:"negatives" default:"5" min:"1" max:"100"`
}

const (
	firstRate = 0.025
	lastRate  = firstRate / 10_000

	subsamplingThreshold = 1e-3
	noiseExponent        = 0.75
	noiseSlotsPerWord    = 64 // on average: enough for a rare word's share, and few enough to stay in cache
)

// Train learns from texts of ids below words, and returns the input vectors: [words, width], row-major.
// A word that no text has keeps its small random start. One thread does the work, so a seed fixes the result.
func (c Word2Vec) Train(ctx context.Context, texts [][]int, words, width int, seed uint64) ([]float32, error) {
	counts, total := make([]int, words), 0
	for _, word := range slices.Concat(texts...) {
		counts[word]++
		total++
	}
	l := &skipGram{
		Word2Vec: c, random: rand.New(rand.NewPCG(seed, 0)), noise: noiseTable(counts), width: width,
		inputs: make([]float32, words*width), outputs: make([]float32, words*width), step: make([]float32, width),
	}
	for i := range l.inputs {
		l.inputs[i] = (l.random.Float32() - 0.5) / float32(width)
	}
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
	return l.inputs, nil
}

type skipGram struct {
	Word2Vec
	random          *rand.Rand
	noise           []int32
	width           int
	inputs, outputs []float32 // [words, width]
	step            []float32 // [width]: what one pair adds to its input vector
}

// learnWindow draws how far the window reaches, which gives near words more weight.
func (l *skipGram) learnWindow(text []int, centre int, rate float32) {
	reach := 1 + l.random.IntN(l.Window)
	for i := max(centre-reach, 0); i <= min(centre+reach, len(text)-1); i++ {
		if i != centre {
			l.learnPair(text[i], text[centre], rate)
		}
	}
}

// learnPair climbs Eq. 4: log σ(output(neighbour)·input(word)) + Σ log σ(-output(noise)·input(word)).
func (l *skipGram) learnPair(word, neighbour int, rate float32) {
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
func (l *skipGram) learnLabel(input []float32, target int, label, rate float32) {
	output := l.row(l.outputs, target)
	gain := rate * (label - sigmoid(dot(input, output)))
	addScaled(l.step, gain, output)
	addScaled(output, gain, input)
}

func (l *skipGram) row(matrix []float32, word int) []float32 { return matrix[word*l.width:][:l.width] }

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

func dot(a, b []float32) float32 { return blas32.Implementation().Sdot(len(a), a, 1, b, 1) }

func addScaled(sum []float32, scale float32, addend []float32) {
	blas32.Implementation().Saxpy(len(sum), scale, addend, 1, sum, 1)
}

// keepChances thins out frequent words by the rule of the word2vec program, which is milder than its paper's Eq. 5.
func keepChances(counts []int, total int) []float64 {
	chances := make([]float64, len(counts))
	for word, count := range counts {
		rarity := subsamplingThreshold * float64(total) / float64(max(count, 1))
		chances[word] = min(math.Sqrt(rarity)+rarity, 1)
	}
	return chances
}

// noiseTable lists each word in proportion to count^0.75, so that drawing a negative is one look-up.
func noiseTable(counts []int) []int32 {
	var sum float64
	for _, count := range counts {
		sum += math.Pow(float64(count), noiseExponent)
	}
	slots := float64(noiseSlotsPerWord * len(counts))
	var table []int32
	var sumSoFar float64
	for word, count := range counts {
		sumSoFar += math.Pow(float64(count), noiseExponent)
		for float64(len(table))*sum < slots*sumSoFar {
			table = append(table, int32(word))
		}
	}
	return table
}
