package model

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/encoder"
	"mathtree/internal/settings"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/preprocess"
)

// ownWords is an encoder that has only what it must, and notes its last batch.
type ownWords struct {
	encoder.Words `toml:"-"`
	width         int
	texts         []encoder.Text
}

func (ownWords) New(b nn.Builder, sizes encoder.Sizes) encoder.Reader {
	return &ownWords{Words: encoder.NewWords(b.Under("own"), sizes), width: sizes.Embedding}
}

func (w *ownWords) Width() int { return w.width }

func (w *ownWords) Plan(texts []encoder.Text) encoder.Plan {
	w.texts = texts
	return w.Words.Plan(texts)
}

// planless is a decoder that cannot be trained.
type planless struct {
	decoder.Decoder `toml:"-"`
}

func (p planless) New(nn.Builder, decoder.Sizes) decoder.Decoder { return p }

func init() {
	if err := errors.Join(settings.Register(Encoders{}, "own", ownWords{}), settings.Register(Decoders{}, "planless", planless{})); err != nil {
		panic(err)
	}
}

var onOwnWords = []string{"encoder.name=own"}

func TestEveryDecoderLearnsOnStatesAlone(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:8], vocabulary)
	for _, name := range []string{"gts", "seq2tree", "sequence", "template"} {
		learner := newLearner(t, configWithoutDropout(t, onOwnWords, []string{"encoder.embedding=24", "decoder.name=" + name}), vocabulary, batch, false)
		losses := learn(t, learner, slices.Repeat([][]dataset.Example{batch}, 20), 0.02)
		if losses[19] > losses[0]/2 {
			t.Errorf("%s has the losses %v", name, losses)
		}
		if found := solve(t, learner.Model, batch, decoder.Search{Beam: 2, MaxNodes: 9}); len(found[0].Tokens) == 0 {
			t.Errorf("%s finds nothing", name)
		}
		cost, err := learner.Count(learner.Plan(batch, Step{Number: 21}))
		if testkit.Check(t, err); cost.Uploads != 1 || cost.Downloads != 0 {
			t.Errorf("a step of %s costs %+v", name, cost)
		}
		_, lack := learner.Scripts()
		testkit.WantError(t, lack, `there is no script for the encoder "own"`)
	}
}

func TestAnEncoderSeesTokensAndTheValuesOfShownNumbers(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	train := examplesOf(splits.Train[:8], vocabulary)
	m := newLearner(t, configWithoutDropout(t, small, onOwnWords), vocabulary, train, false).Model
	example := dataset.Example{Tokens: []string{"3", "of", "0.5", "8"}, Words: []int{1, 2, 1, 1}, Numbers: []int{0, 2, 3}, Values: []float64{3, 0.5, 8}}
	shown, _ := m.Show(example, []bool{false, true, true})
	m.read([]dataset.Example{example}, []decoder.Problem{shown})
	want := encoder.Text{Tokens: example.Tokens, Words: []int{0, 2, 1, 1}, Numbers: []int{2, 3}, Values: []float64{0.5, 8}}
	if got := m.encoder.(*ownWords).texts[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("it sees %v, want %v", got, want)
	}
}

func TestAPartThatLacksWhatTheConfigNeeds(t *testing.T) {
	_, vocabulary := testkit.Data(t, "synthetic")
	device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu"})
	testkit.Check(t, err)
	for override, want := range map[string]string{
		"decoder.name=planless":            `the decoder "planless" is no decoder.Trainable; give it the method Plan`,
		"preprocess.word2vec.enabled=true": `the encoder "own" has no encoder.Words`,
	} {
		_, err := New(device, configWithoutDropout(t, small, onOwnWords, []string{override}), preprocess.Fitted{Vocabulary: vocabulary}, Draw{Seed: 1})
		testkit.WantError(t, err, want)
	}
}

// mute is a decoder that predicts nothing.
type mute struct{ decoder.Prototype }

func (mute) Solve(encoder.Memory, []decoder.Problem, decoder.Search) []decoder.Prediction { return nil }

func TestADecoderMustAnswerEachProblem(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:2], vocabulary)
	m := newLearner(t, configWithoutDropout(t, small), vocabulary, batch, false).Model
	m.decoder = mute{}
	_, err := m.Solve(batch, decoder.Search{Beam: 1, MaxNodes: 9})
	testkit.WantError(t, err, "gave 0 predictions for 2 problems")
}

// layered puts a layer on the recurrent encoder, and so inherits a script that lacks it.
type layered struct {
	Fault            string `toml:"fault"`
	encoder.Scripted `toml:"-"`
	extra            nn.Linear
}

func (l layered) New(b nn.Builder, sizes encoder.Sizes) encoder.Reader {
	l.Scripted = encoder.Config{Cell: cgo.GRU, Embedding: 4, Hidden: 4, Layers: 1}.New(b, sizes).(encoder.Scripted)
	l.extra = nn.NewLinear(b.Under("layer"), 4, 4) // the script has self.layer1
	return l
}

func (l layered) Plan(texts []encoder.Text) encoder.Plan {
	return l.Scripted.Plan(texts).Then(func(x cgo.Tensor) cgo.Tensor {
		x = l.extra.Apply(x)
		return map[string]cgo.Tensor{"": x, "rows": cgo.Cat(0, x, x), "width": cgo.Cat(1, x, x)}[l.Fault]
	})
}

func init() {
	if err := settings.Register(Encoders{}, "layered", layered{}); err != nil {
		panic(err)
	}
}

func TestAnEncodersMistakesAreNamed(t *testing.T) {
	splits, vocabulary := testkit.Data(t, "synthetic")
	batch := examplesOf(splits.Train[:2], vocabulary)
	for fault, want := range map[string]string{"rows": "keep one row a token", "width": "but its Width is 4"} {
		config := configWithoutDropout(t, []string{"encoder.name=layered", "encoder.layered.fault=" + fault})
		learner := newLearner(t, config, vocabulary, batch, false)
		_, _, err := learner.Gradients(batch)
		testkit.WantError(t, err, want)
		_, err = learner.Scripts()
		testkit.WantError(t, err, `no script for the encoder "layered" that names its weight layer.bias`)

		config.Decoder.Name = "retrieval"
		testkit.WantError(t, config.Validate(false), "would not use the encoder")
	}
}
