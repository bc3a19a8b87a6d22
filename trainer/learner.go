package trainer

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/folder"
	"mathtree/trainer/internal/model"
)

// newLearner is a model that has yet to see the training part, and that part as its examples.
func newLearner(device *cgo.Device, keys config.Config, splits *dataset.Splits) (*model.Learner, *corpus, error) {
	if keys.Train.InitFrom != "" {
		return newHeir(device, keys, splits)
	}
	return drawLearner(device, keys, splits, model.Basis{Vocabulary: dataset.BuildVocabulary(splits.Train, keys.Data)})
}

// drawLearner has random weights.
func drawLearner(device *cgo.Device, keys config.Config, splits *dataset.Splits, from model.Basis) (*model.Learner, *corpus, error) {
	c, err := newCorpus(splits, from.Vocabulary, keys.Preprocess)
	if err != nil {
		return nil, nil, err
	}
	basis := model.Survey(keys.Config, from, c.examples)

	debug.FreeOSMemory() // what reading the data left behind, before the tensors come on top of it
	m, err := model.New(device, keys.Config, basis, uint64(keys.Train.Seed))
	if err != nil {
		return nil, nil, err
	}
	if err := m.ScaleEmbeddings(keys.Train.EmbeddingScale); err != nil {
		m.Free()
		return nil, nil, err
	}
	learner, err := model.NewLearner(m, keys.Train.Config)
	return learner, c, err
}

// newHeir starts from the checkpoint of train.init_from.
func newHeir(device *cgo.Device, keys config.Config, splits *dataset.Splits) (*model.Learner, *corpus, error) {
	parent, err := open(folder.CheckpointAt(keys.Train.InitFrom), device)
	if err != nil {
		return nil, nil, fmt.Errorf("train.init_from: %w", err)
	}
	defer parent.Close()
	from := parent.model.Basis
	if from.Vocabulary, err = from.Vocabulary.Extend(splits.Train, keys.Data); err != nil {
		return nil, nil, err
	}
	learner, c, err := drawLearner(device, keys, splits, from)
	if err != nil {
		return nil, nil, err
	}
	if err := learner.Inherit(parent.model); err != nil {
		learner.Free()
		return nil, nil, configError{fmt.Errorf("train.init_from: %s: %w", keys.Train.InitFrom, err)}
	}
	learner.Inherited.MayHaveLeaked = splitsDiffer(parent.header, keys.Data, splits.Hashes)
	return learner, c, nil
}

// splitsDiffer reports whether a checkpoint has met one of these files, and cut it up in another way.
func splitsDiffer(parent checkpoint.Header, data dataset.Config, hashes map[string]string) bool {
	shared := false
	for _, hash := range parent.Data {
		shared = shared || slices.Contains(slices.Collect(maps.Values(hashes)), hash)
	}
	then := parent.Config.Data
	then.MinWordCount, then.MinConstantCount, then.TrainLimit = data.MinWordCount, data.MinConstantCount, data.TrainLimit
	return shared && then != data
}
