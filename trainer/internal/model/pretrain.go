package model

import (
	"context"
	"math"
	"math/rand/v2"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset"
	"mathtree/trainer/internal/preprocess"
)

const embeddingName = "encoder.embedding.weight"

// TrainClassifier fits the classifier of significant numbers, which the model must have.
func (m *Model) TrainClassifier(ctx context.Context, train []dataset.Example, random *rand.Rand) error {
	return withAdvice(m.classifier.Train(ctx, m.Device, m.Weights, train, random),
		"the classifier of numbers ran out of memory; lower preprocess.significance.hidden, in a new folder")
}

// TrainVectors sets the word embeddings by word2vec on the texts as the encoder will see them.
func (m *Model) TrainVectors(ctx context.Context, train []dataset.Example, seed uint64) error {
	var texts [][]int
	for _, view := range m.TrainingViews(train) {
		texts = append(texts, view.Words)
	}
	shape := m.Weights[embeddingName].Shape()
	table, err := m.Preprocess.Word2Vec.Train(ctx, texts, shape[0], shape[1], seed)
	if err != nil {
		return err
	}
	return cgo.Run(m.Device, func(s *cgo.Scope) { m.setVectors(s, table) })
}

// setVectors replaces the encoder's embeddings. Traits start as zeros, so that they do not blur the words' vectors.
func (m *Model) setVectors(s *cgo.Scope, table []float32) {
	embedding := m.Weights[embeddingName]
	shape := embedding.Shape()
	clear(table[m.WordCount()*shape[1]:])
	embedding.Assign(s.Floats(table, shape...))
}

// LoadVectors sets the word embeddings from preprocess.vectors_file, and counts the words found. The others keep their
// random vectors, scaled from drawnSize to the size of the file's.
func (m *Model) LoadVectors(drawnSize float64) (found int, err error) {
	embedding := m.Weights[embeddingName]
	shape := embedding.Shape()
	read, err := preprocess.ReadVectors(m.Preprocess.VectorsFile, m.Vocabulary.Words, shape[1])
	if err != nil {
		return 0, err
	}
	if m.training[embeddingName].Frozen() {
		drawnSize = 1 // it was not scaled
	}
	var squares float64
	for word := range shape[0] {
		for _, value := range read[word] {
			squares += float64(value) * float64(value)
		}
	}
	return len(read), cgo.Run(m.Device, func(s *cgo.Scope) {
		table := embedding.In(s).Scale(math.Sqrt(squares/float64(len(read)*shape[1])) / drawnSize).Floats()
		for word, vector := range read {
			copy(table[word*shape[1]:], vector)
		}
		m.setVectors(s, table)
	})
}

// ScaleEmbeddings multiplies every embedding that learns and was drawn from N(0, 1) by a factor.
func (m *Model) ScaleEmbeddings(factor float64) error {
	return cgo.Run(m.Device, func(s *cgo.Scope) {
		for name, weight := range m.Weights {
			if training := m.training[name]; training.Role == nn.Lookup && !training.Frozen() && !training.Pretrained {
				weight.Assign(weight.In(s).Scale(factor))
			}
		}
	})
}
