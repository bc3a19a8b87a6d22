package preprocess

import (
	"fmt"
	"math"
)

const (
	subsamplingThreshold = 1e-3
	noiseExponent        = 0.75
	noiseSlotsPerWord    = 64 // on average: enough for a rare word's share, and few enough to stay in cache
)

func countWords(texts [][]int, words int) (counts []int, total int, err error) {
	counts = make([]int, words)
	for i, text := range texts {
		for _, word := range text {
			if word < 0 || word >= words {
				return nil, 0, fmt.Errorf("skip-gram: text %d has the id %d, outside 0 to %d", i+1, word, words-1)
			}
			counts[word]++
		}
		total += len(text)
	}
	return counts, total, nil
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
