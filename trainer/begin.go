package trainer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rundir"
)

// startLearner is the learner of a new run, which starts from the checkpoint of train.init_from if there is one.
// The header then learns what that trained on.
func startLearner(
	device *cgo.Device, header *checkpoint.Header, splits *dataset.Splits, searching func(done, total int) error,
) (*model.Learner, *batches.Corpus, error) {
	keys := header.Config
	for part, problems := range map[string][]dataset.Problem{"validation": splits.Valid, "test": splits.Test} {
		if len(problems) > 0 && !slices.ContainsFunc(problems, canBeScored) {
			return nil, nil, fmt.Errorf("no problem of the %s part can be scored: %w", part, problems[0].ScoringFault())
		}
	}
	if keys.Train.InitFrom == "" {
		return batches.NewLearner(device, keys, splits, batches.Origin{Searching: searching})
	}
	parent, err := open(rundir.CheckpointAt(keys.Train.InitFrom), device)
	if err != nil {
		return nil, nil, fmt.Errorf("train.init_from: %w", err)
	}
	defer parent.Close()
	if parent.models.Rule != nil {
		return nil, nil, settings.Wrongf("train.init_from: %s is an ensemble; name one of the checkpoints that it was made of",
			keys.Train.InitFrom)
	}
	header.TrainedOn, header.ParentUnknown = parent.history().all, parent.history().partial
	header.ParentRules = parent.Rules()
	return batches.NewLearner(device, keys, splits, batches.Origin{Parent: parent.first().Model, Searching: searching})
}

// pretrain does what a new run needs before its first step, and saves it so that it is done once.
func (r *run) pretrain(ctx context.Context) error {
	keys, seed := r.header.Config.Preprocess, r.header.Config.Train.Seed
	done, fromScratch := false, r.header.Config.Train.InitFrom == ""
	for _, stage := range []struct {
		wanted bool
		name   string
		work   func() error
	}{
		{fromScratch && keys.VectorsFile != "", "word vectors", r.loadVectors},
		{fromScratch && keys.Word2Vec.Enabled, "word2vec", func() error {
			return r.learner.TrainVectors(ctx, r.corpus.Examples, batches.Random(seed, batches.Word2VecStream, 0).Uint64())
		}},
		{keys.Significance.Enabled, "significant numbers", func() error {
			return r.learner.TrainClassifier(ctx, r.corpus.Examples, batches.Random(seed, batches.SignificanceStream, 0))
		}},
		{r.learner.Reviser() != nil, "first revision", func() error {
			return r.corpus.BetweenEpochs(ctx, r.learner.Model, 0, &r.header.Position.Candidates)
		}},
	} {
		if !stage.wanted {
			continue
		}
		r.log.Info().Str("stage", stage.name).Msg("pretraining")
		started := time.Now()
		if err := stage.work(); err != nil {
			return err
		}
		r.log.Info().Str("stage", stage.name).Float64("seconds", time.Since(started).Seconds()).Msg("pretrained")
		done = true
	}
	if !done {
		return nil
	}
	return r.save(r.saver.writeLast)
}

func (r *run) loadVectors() error {
	found, err := r.learner.LoadVectors(r.header.Config.Train.EmbeddingScale)
	if err == nil {
		r.log.Info().Int("found", found).Int("words", len(r.learner.Vocabulary.Words)).Msg("word vectors loaded")
	}
	return err
}
