package config

import (
	"slices"
	"strings"
	"testing"

	"mathtree/internal/settings"
)

func TestWhichKeysAreIdle(t *testing.T) {
	const pretrained = "encoder.name=pretrained encoder.pretrained.model=bert "
	for _, c := range []struct{ key, idleWith, usedWith string }{
		{"decoder.seq2tree.parent_feed", "", "decoder.name=seq2tree"},
		{"decoder.t-rnn.answer.width", "decoder.name=seq2tree", "decoder.name=t-rnn"},
		{"decoder.transformer.heads", "encoder.name=transformer", "decoder.name=transformer"},
		{"decoder.template.hops", "decoder.name=template", "decoder.name=template decoder.template.pooling=self_attention"},
		{"decoder.retrieval.ngrams", "decoder.name=retrieval decoder.retrieval.similarity=cosine", "decoder.name=retrieval"},
		{"encoder.convs2s.span", "", "encoder.name=convs2s"},
		{"encoder.cell", "encoder.name=transformer", ""},
		{"encoder.layers", pretrained, pretrained + "encoder.pretrained.recurrent=true"},
		{"encoder.layer_dropout", "encoder.layers=1", "encoder.layers=1 encoder.name=convs2s"},
		{"encoder.pretrained.learning_rate", pretrained + "encoder.pretrained.tuned_layers=0", pretrained},
		{"encoder.graph.dropout", "", "encoder.graph.cells=true"},
		{"preprocess.word2vec.window", "", "preprocess.word2vec.enabled=true"},
		{"preprocess.word2vec.enabled", "decoder.name=retrieval", ""},
		{"preprocess.significance.hidden", "", "preprocess.significance.enabled=true"},
		{"ranker.problems", "", "ranker.enabled=true search.prefer_round=2"},
		{"search.beam", "decoder.name=template", "decoder.name=template search.prefer_round=2"},
		{"train.muon.matrix_rate", "", "train.optimiser=muon"},
		{"train.learning_rate", "decoder.name=retrieval", "train.optimiser=muon"},
		{"data.name", "data.train=a.csv", "data.test=a.csv"},
		{"data.holdout", "", "data.name=svamp"},
		{"data.valid_share", "data.train=a.csv data.split=folds", "data.train=a.csv data.test=b.csv"},
		{"data.split_seed", "data.name=mawps", "data.train=a.csv data.split=folds"},
		{"data.fields.text", "", "data.test=a.csv"},
	} {
		for overrides, want := range map[string]bool{c.idleWith: true, c.usedWith: false} {
			keys, err := Load("", strings.Fields(overrides))
			if err != nil || (keys.Idle(c.key) != "") != want {
				t.Errorf("with %q, %s is idle %q; error %v", overrides, c.key, keys.Idle(c.key), err)
			}
		}
	}
}

// A rule would outlive its key's renaming in silence.
func TestRulesNameKeysThatExist(t *testing.T) {
	c, err := Load("", nil)
	if err != nil {
		t.Fatal(err)
	}
	keys := settings.Keys(c)
	for _, rule := range slices.Concat(c.modelRules(""), c.dataRules()) {
		for name := range strings.FieldsSeq(rule.keys) {
			if !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key+".", name+".") }) {
				t.Errorf("there is no %s", name)
			}
		}
	}
}

// FuzzOverride holds that whatever --set accepts can be stored in a checkpoint and read back.
func FuzzOverride(f *testing.F) {
	for _, seed := range []string{
		"train.epochs=3", "train.learning_rate = 1e-3", `data.train=[a.csv, "b c.csv"]`, `data.train=["a", 1]`, "data.train=[]", "decoder.name=retrieval",
		"data.fields.text='\x01é'", "train.tf32=true", "encoder={a={b=[[1]]}}", "train.seed=" + strings.Repeat("[", 1000), "=", "data.test=\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, override string) {
		c, err := Load("", []string{override})
		if err != nil {
			return
		}
		if again, err := Parse("stored", c.String()); err != nil || again != c {
			t.Errorf("it reads back with %v, and the error %v", settings.Diff(c, again), err)
		}
	})
}
