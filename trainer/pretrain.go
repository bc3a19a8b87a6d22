package trainer

import (
	"context"
	"time"

	"mathtree/trainer/internal/batches"
)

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
