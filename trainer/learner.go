package trainer

import (
	"fmt"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
	"mathtree/trainer/internal/rundir"
)

// newLearner is a model that has yet to see the training part, and that part as its examples.
func newLearner(device *cgo.Device, keys config.Config, splits *dataset.Splits) (*model.Learner, *batches.Corpus, error) {
	for part, problems := range map[string][]dataset.Problem{"validation": splits.Valid, "test": splits.Test} {
		if len(problems) > 0 && !slices.ContainsFunc(problems, canBeScored) {
			return nil, nil, fmt.Errorf("no problem of the %s part can be scored: %w", part, problems[0].ScoringFault())
		}
	}
	if keys.Train.InitFrom != "" {
		return newHeir(device, keys, splits)
	}
	return batches.NewLearner(device, keys, splits, preprocess.Fitted{Vocabulary: dataset.BuildVocabulary(splits.Train, keys.Data)})
}

// newHeir starts from the checkpoint of train.init_from.
func newHeir(device *cgo.Device, keys config.Config, splits *dataset.Splits) (*model.Learner, *batches.Corpus, error) {
	parent, err := open(rundir.CheckpointAt(keys.Train.InitFrom), device)
	if err != nil {
		return nil, nil, fmt.Errorf("train.init_from: %w", err)
	}
	defer parent.Close()
	if parent.models.Rule != nil {
		return nil, nil, settings.Wrongf("train.init_from: %s is an ensemble; name one of the checkpoints that it was made of", keys.Train.InitFrom)
	}
	from := parent.first().Model.Fitted
	if from.Vocabulary, err = from.Vocabulary.Extend(splits.Train, keys.Data); err != nil {
		return nil, nil, err
	}
	learner, c, err := batches.NewLearner(device, keys, splits, from)
	if err != nil {
		return nil, nil, err
	}
	if err := learner.Inherit(parent.first().Model); err != nil {
		learner.Free()
		return nil, nil, settings.Wrongf("train.init_from: %s: %w", keys.Train.InitFrom, err)
	}
	c.Inherited, c.LeaksUnknown = parent.trainedOn()
	return learner, c, nil
}
