package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"mathtree/configs"
	"mathtree/internal/tinybert"
	"mathtree/trainer"
	"mathtree/trainer/internal/config"
)

// A recipe is the name or path of one, with overrides, of which the later win.
type recipe struct {
	name      string
	overrides []string
}

func (r recipe) with(overrides ...string) recipe {
	return recipe{r.name, slices.Concat(r.overrides, overrides)}
}

func (r recipe) keys() config.Config {
	return must(config.Load(must(configs.Recipes.Find(r.name)), r.overrides))
}

func (r recipe) config() *trainer.Config { return must(trainer.LoadConfig(r.name, r.overrides...)) }

func (r recipe) train(options trainer.Options) trainer.Result {
	return must(trainer.Train(context.Background(), r.config(), options))
}

// withTinyBERT writes a model of a kind in a folder, to take the place of any pretrained one.
func (r recipe) withTinyBERT(dir, kind string) recipe {
	check(tinybert.Write(dir, kind))
	return r.with("encoder.pretrained.model=" + dir)
}

// short is one epoch of a narrow model, so that the rounding of a GPU's unordered sums has little time to grow.
// The recipe's overrides still hold.
func (r recipe) short() recipe {
	return recipe{r.name, []string{
		"data.name=synthetic", "encoder.embedding=64", "encoder.hidden=48", "preprocess.word2vec.epochs=1",
		"preprocess.significance.hidden=32", "preprocess.significance.epochs=1",
		"train.epochs=1", "train.batch_size=64", "train.learning_rate=0.003", "train.tf32=false",
	}}.with(r.overrides...)
}

// small is the overrides of --small.
var small = []string{
	"data.name=synthetic", "data.train_limit=384", "encoder.embedding=12", "encoder.hidden=16",
	"preprocess.significance.hidden=8", "train.batch_size=16", "train.learning_rate=0.03", "search.max_nodes=7",
	"decoder.t-rnn.answer.hidden=8", "encoder.transformer.heads=2", "decoder.transformer.heads=2",
	"decoder.transformer.layers=1",
}

// recipe is one for the kit's device and size.
func (k *kit) recipe(name string) recipe {
	r := recipe{name, []string{"train.device=" + k.Device}}
	if k.Small {
		return r.with(small...)
	}
	return r
}

// brief is for a model that need not learn enough to write expressions.
func (k *kit) brief(r recipe) recipe {
	if k.Small {
		return r.with("data.train_limit=64", "search.max_nodes=3")
	}
	return r
}

// toTime is a recipe on the kit's data. One random BERT serves all the rows of a command.
func (k *kit) toTime(r recipe) recipe {
	r, bert := k.brief(r).with("data.name="+k.Data), filepath.Join(os.TempDir(), "random-bert")
	if !r.keys().Encoder.IsPretrained() {
		return r
	}
	if _, absent := os.Stat(bert); absent != nil && k.Small {
		check(tinybert.Write(bert, tinybert.BERT))
	} else if absent != nil {
		check(tinybert.WriteFullSize(bert))
	}
	return r.with("encoder.pretrained.model=" + bert)
}
