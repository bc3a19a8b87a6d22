package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/decoder"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/preprocess"
)

// An Inheritance is what a model took from another.
type Inheritance struct {
	Weights, NewWords int
	Fresh             []string // the weights that stay as drawn
	Unused            []string // the parent's weights that have no place here
	OtherEncoder      bool     // of another kind, or on another pretrained model
}

// Inherit copies the weights of a parent whose vocabulary m's extends. Another kind of decoder passes on nothing,
// and another kind of encoder only its embeddings. A new word starts as the unknown word and a new trait as zeros,
// which is how the parent read them. Other new rows stay as drawn.
func (m *Model) Inherit(parent *Model) error {
	own, theirs := m.Weights, maps.Clone(parent.Weights)
	ownLabels, theirLabels := m.rowLabels(), parent.rowLabels()
	other := map[string]bool{
		"decoder": !sameKind(m.config.Decoder.Choice, parent.config.Decoder.Choice, "decoder.", own, theirs),
		"encoder": !sameKind(m.config.Encoder.Choice, parent.config.Encoder.Choice, "encoder.", own, theirs) ||
			m.Pretrained != nil && (parent.Pretrained == nil || m.Pretrained.Revision != parent.Pretrained.Revision),
	}
	m.Inherited = Inheritance{NewWords: len(m.Vocabulary.Words) - len(parent.Vocabulary.Words)}
	m.Inherited.OtherEncoder = other["encoder"]
	for _, name := range slices.Sorted(maps.Keys(own)) {
		source, found := theirs[name]
		if part, _, _ := strings.Cut(name, "."); !found || other[part] && name != embeddingName {
			m.Inherited.Fresh = append(m.Inherited.Fresh, name)
			continue
		}
		_, ownLabelled := ownLabels[name]
		_, labelled := theirLabels[name]
		labelled = labelled && ownLabelled
		has, needs := source.Shape(), own[name].Shape()
		if !slices.Equal(has[1:], needs[1:]) || !labelled && has[0] != needs[0] {
			return fmt.Errorf("its %s has shape %v, and this config's %v; use the sizes and switches that it was trained with",
				name, has, needs)
		}
		if err := cgo.Run(m.Device, func(s *cgo.Scope) {
			if labelled {
				source = inheritRows(own[name].In(s), source, ownLabels[name], theirLabels[name])
			}
			own[name].Assign(source)
		}); err != nil {
			return err
		}
		m.Inherited.Weights++
		delete(theirs, name)
	}
	m.Inherited.Unused = slices.Sorted(maps.Keys(theirs))
	for _, key := range parent.Preprocess.TraitKeys() {
		if !slices.Contains(m.Preprocess.TraitKeys(), key) {
			m.Inherited.Unused = append(m.Inherited.Unused, "the rows of "+key)
		}
	}
	return nil
}

// sameKind reports whether two encoders, or two decoders, can share the weights under a prefix. Under different names
// they can if one is a user's, and wraps the other: all the weights of one are among those of the other.
func sameKind(a, b settings.Choice, prefix string, ofA, ofB nn.Weights) bool {
	within := func(inner, outer nn.Weights) bool {
		for name := range inner {
			if _, found := outer[name]; !found && strings.HasPrefix(name, prefix) {
				return false
			}
		}
		return true
	}
	return a.Name == b.Name || (a.Registered() || b.Registered()) && (within(ofA, ofB) || within(ofB, ofA))
}

func inheritRows(drawn, source cgo.Tensor, labels, sourceLabels []string) cgo.Tensor {
	rowOf := map[string]int{}
	for row, label := range sourceLabels {
		rowOf[label] = len(labels) + row
	}
	var rows cgo.Index
	for row, label := range labels {
		if inherited, found := rowOf[label]; found {
			row = inherited
		} else if strings.HasPrefix(label, wordLabel) {
			row = len(labels) + preprocess.UnknownWord
		} else if strings.HasPrefix(label, traitLabel) {
			row = len(labels) + len(sourceLabels)
		}
		rows.Add(row)
	}
	if rows.Len() == 0 {
		return drawn
	}
	drawn.Scope().Upload(&rows)
	return cgo.Cat(0, drawn, source, drawn.Narrow(0, 0, 1).Scale(0)).Rows(rows.Tensor)
}

const wordLabel, traitLabel = "word ", "trait "

// rowLabels covers the weights whose rows follow from the training data.
func (m *Model) rowLabels() map[string][]string {
	var words []string
	for _, word := range m.Vocabulary.Words {
		words = append(words, wordLabel+word)
	}
	labels := map[string][]string{preprocess.ClassifierName + "." + embeddingName: words}
	for slot := range m.WordCount() - len(words) {
		words = append(words, fmt.Sprint("slot ", slot))
	}
	labels["decoder.reader.embedding.weight"] = words // T-RNN's own
	for _, trait := range m.Traits {
		words = append(words, traitLabel+trait)
	}
	labels[embeddingName] = words
	if m.Pretrained != nil {
		const shifts = "encoder.bert.shifts.weight"
		labels[shifts] = []string{"any other piece"}
		for _, piece := range m.Pretrained.Tuned {
			labels[shifts] = append(labels[shifts], fmt.Sprint(piece))
		}
	}
	if labelled, ok := m.decoder.(decoder.Labelled); ok {
		for name, rows := range labelled.RowLabels() {
			labels["decoder."+name] = rows
		}
	}
	return labels
}
