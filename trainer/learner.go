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
	"mathtree/trainer/internal/rundir"
)

// startLearner is the learner of a new run, which starts from the checkpoint of train.init_from if there is one.
func startLearner(device *cgo.Device, keys config.Config, splits *dataset.Splits) (*model.Learner, *batches.Corpus, error) {
	for part, problems := range map[string][]dataset.Problem{"validation": splits.Valid, "test": splits.Test} {
		if len(problems) > 0 && !slices.ContainsFunc(problems, canBeScored) {
			return nil, nil, fmt.Errorf("no problem of the %s part can be scored: %w", part, problems[0].ScoringFault())
		}
	}
	if keys.Train.InitFrom == "" {
		return batches.NewLearner(device, keys, splits, batches.Origin{})
	}
	parent, err := open(rundir.CheckpointAt(keys.Train.InitFrom), device)
	if err != nil {
		return nil, nil, fmt.Errorf("train.init_from: %w", err)
	}
	defer parent.Close()
	if parent.models.Rule != nil {
		return nil, nil, settings.Wrongf("train.init_from: %s is an ensemble; name one of the checkpoints that it was made of", keys.Train.InitFrom)
	}
	learner, c, err := batches.NewLearner(device, keys, splits, batches.Origin{Parent: parent.first().Model})
	if err == nil {
		c.Inherited, c.ParentUnknown = parent.history().all, parent.history().partial
	}
	return learner, c, err
}
