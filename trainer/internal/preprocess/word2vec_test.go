package preprocess

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const (
	topics        = 10
	wordsPerTopic = 20
	testWords     = topics * wordsPerTopic
	testWidth     = 18
)

var usual = Word2Vec{Epochs: 5, Window: 5, Negatives: 5}

// topicalTexts each draw their words from one topic.
func topicalTexts(count int) [][]int {
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([][]int, count)
	for i := range texts {
		for range 10 {
			texts[i] = append(texts[i], i%topics*wordsPerTopic+random.IntN(wordsPerTopic))
		}
	}
	return texts
}

func train(t *testing.T, texts [][]int, seed uint64) []float32 {
	t.Helper()
	vectors, err := usual.Train(t.Context(), texts, testWords, testWidth, seed)
	if err != nil || len(vectors) != testWords*testWidth {
		t.Fatalf("%d numbers, %v", len(vectors), err)
	}
	return vectors
}

func cosine(a, b []float32) float64 {
	return float64(dot(a, b)) / math.Sqrt(float64(dot(a, a)*dot(b, b)))
}

func TestWordsOfOneTopicEndNearest(t *testing.T) {
	rows := slices.Collect(slices.Chunk(train(t, topicalTexts(3000), 1), testWidth))
	farthestWithin, nearestAcross := 1.0, -1.0
	for a := range rows {
		for b := range a {
			if a/wordsPerTopic == b/wordsPerTopic {
				farthestWithin = min(farthestWithin, cosine(rows[a], rows[b]))
			} else {
				nearestAcross = max(nearestAcross, cosine(rows[a], rows[b]))
			}
		}
	}
	if !(farthestWithin > nearestAcross+0.3) {
		t.Errorf("cosines: at least %.2f within a topic, up to %.2f across topics", farthestWithin, nearestAcross)
	}
}

func TestTheSeedFixesTheVectors(t *testing.T) {
	texts := topicalTexts(200)
	first := train(t, texts, 1)
	if !slices.Equal(first, train(t, texts, 1)) {
		t.Error("one seed gives two results")
	}
	if slices.Equal(first, train(t, texts, 2)) {
		t.Error("two seeds give one result")
	}
}

func TestUnseenWordsKeepTheirRandomStart(t *testing.T) {
	start, trained := train(t, nil, 1), train(t, topicalTexts(1000)[:topics-1], 1)
	unseen := (testWords - wordsPerTopic) * testWidth
	if slices.Contains(start, 0) || !slices.Equal(start[unseen:], trained[unseen:]) || slices.Equal(start, trained) {
		t.Error("want a random start that changes for the words of the texts alone")
	}
}

func TestTrainStopsWithTheCause(t *testing.T) {
	cause := errors.New("interrupted")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, cause)
	defer cancel()
	oneLongText := [][]int{slices.Concat(topicalTexts(20_000)...)}
	vectors, err := Word2Vec{Epochs: 1, Window: 100, Negatives: 100}.Train(ctx, oneLongText, testWords, testWidth, 1)
	if vectors != nil || !errors.Is(err, cause) {
		t.Errorf("the error is %v", err)
	}
}

func TestNoiseFollowsTheCountsToThePowerOfThreeQuarters(t *testing.T) {
	slots := make([]int, 4)
	for _, word := range noiseTable([]int{81, 0, 16, 1}) {
		slots[word]++
	}
	for word, share := range []float64{27.0 / 36, 0, 8.0 / 36, 1.0 / 36} {
		if want := share * noiseSlotsPerWord * 4; math.Abs(float64(slots[word])-want) >= 1 {
			t.Errorf("word %d has %d slots, want %.1f", word, slots[word], want)
		}
	}
}

func TestOnlyFrequentWordsAreThinned(t *testing.T) {
	chances := keepChances([]int{1000, 10}, 10_000)
	if math.Abs(chances[0]-0.11) > 1e-9 || chances[1] != 1 {
		t.Errorf("chances %v, want 0.11 and 1", chances)
	}
}
