package main

import (
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
)

// compareStep compares the loss and gradients of one batch. Dropout is off, since devices draw different masks.
func compareStep(found gaps, recipe, data, device string, overrides []string) error {
	// A model's own tokens could differ by a float tie, so they are not fed.
	overrides = append(slices.Concat(model.NoDropout(), overrides), "data.name="+data,
		"decoder.seq2tree.teacher_forcing=1", "decoder.sequence.teacher_forcing=1")
	keys, err := load(recipe, overrides)
	if err != nil || !keys.Learns() {
		return err
	}
	splits, err := dataset.Load(keys.Data)
	if err != nil {
		return err
	}
	vocabulary := dataset.BuildVocabulary(splits.Train, keys.Data)
	batch := mixedBatch(splits.Train, vocabulary)
	source, err := keys.Encoder.Source(nil)
	if err != nil {
		return err
	}
	basis := model.Survey(keys.Config, preprocess.Fitted{Vocabulary: vocabulary, Pretrained: source}, batch)

	var losses []float32
	var gradients []map[string][]float32
	for _, choice := range comparedDevices(device) {
		d, err := cgo.OpenDevice(choice)
		if err != nil || choice.BFloat16 && !d.HasBFloat16() {
			return err
		}
		m, err := model.New(d, keys.Config, basis, model.Draw{Seed: 1})
		if err != nil {
			return err
		}
		value, byName, err := m.Gradients(batch)
		if m.Free(); err != nil {
			return err
		}
		losses, gradients = append(losses, value), append(gradients, byName)
		if choice.BFloat16 {
			found[bfloat16] = model.RelativeError(model.Joined(byName), model.Joined(gradients[0]))
		} else if choice.Portable {
			found[loss], found[gradient] = model.RelativeError(losses[1:], losses[:1]), worstError(byName, gradients[0])
		}
	}
	return nil
}

// comparedDevices are the reference, and then the device in float32 and in bfloat16.
func comparedDevices(name string) []cgo.DeviceConfig {
	return []cgo.DeviceConfig{
		{Name: cpuName, SmoothReLU: true},
		{Name: name, SmoothReLU: true, Portable: true},
		{Name: name, SmoothReLU: true, Portable: true, BFloat16: true},
	}
}

// mixedBatch has problems that repeat a number, which take a path of their own, and ordinary ones.
func mixedBatch(problems []dataset.Problem, vocabulary *dataset.Vocabulary) (batch []dataset.Example) {
	room := map[bool]int{true: 4, false: 20}
	for _, problem := range problems {
		example, err := vocabulary.Encode(problem)
		repeats := false
		for _, tokens := range example.Target {
			repeats = repeats || len(tokens) > 1
		}
		if err == nil && room[repeats] > 0 {
			room[repeats]--
			batch = append(batch, example)
		}
	}
	return batch
}

func worstError(got, want map[string][]float32) (worst float64) {
	for name := range want {
		worst = max(worst, model.RelativeError(got[name], want[name]))
	}
	return worst
}
