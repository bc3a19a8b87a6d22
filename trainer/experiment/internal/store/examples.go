package store

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/folder"
)

// Splits loads the parts that the run has, or for a new one those that it will get.
func (r Run) Splits(c config.Config) (*dataset.Splits, error) {
	if !r.hasBegun() {
		return dataset.Load(c.Data)
	}
	return r.header(c).Splits(c.Data)
}

// header is that of a checkpoint, or if both are gone, what meta.json has of it.
func (r Run) header(c config.Config) checkpoint.Header {
	for _, name := range []string{folder.Best, folder.Last} {
		if saved, err := checkpoint.Open(r.Path(name)); err == nil {
			saved.Close()
			return saved.Header
		}
	}
	var record Record
	_ = folder.ReadJSON(r.Path(folder.Meta), &record) // Audit tells of damage
	return checkpoint.Header{Config: c, Data: record.Hashes, Cut: dataset.Cut{Digest: record.Examples}}
}

// An Entry is a run of a table's row.
type Entry struct {
	Row    string
	Run    Run
	Config config.Config
}

// An origin is what a run learns from, beside what a new one would.
type origin struct {
	Entry
	released bool   // begun by one of the first two releases
	digest   string // of its examples, where they may not be today's
	outdated bool
	doubt    error // why it cannot be told whether a released run is outdated
}

// CheckExamples refuses runs whose examples or parts are no longer today's, if newer runs have the same data. Where
// they stand alone they count, and the notes say what they are.
func CheckExamples(entries []Entry) (notes []string, _ error) {
	loads := loader{}
	var origins []origin
	for _, e := range entries {
		origins = append(origins, loads.originOf(e))
	}
	var outdated, refused []string
	for _, o := range origins {
		besideNewer := func(same func(origin) bool) bool {
			return slices.ContainsFunc(origins, func(other origin) bool { return !other.released && !other.outdated && same(other) })
		}
		sameData := func(other origin) bool { return other.Config.Data.MainName() == o.Config.Data.MainName() }
		readOtherwise := func(other origin) bool { return other.Config.Data == o.Config.Data && other.digest != o.digest }
		switch {
		case o.doubt != nil && besideNewer(sameData):
			return nil, fmt.Errorf("cannot tell whether the runs of %s have the same examples as the newer ones: %w", o.Row, o.doubt)
		case o.outdated && (besideNewer(sameData) || slices.ContainsFunc(origins, readOtherwise)),
			o.released && o.followsOlderRules() && besideNewer(func(other origin) bool { return other.Row == o.Row }):
			refused = append(refused, o.Row)
		case o.outdated:
			outdated = append(outdated, o.Row)
		}
	}
	if refused = distinct(refused); refused != nil {
		return nil, config.Wrongf("an earlier build read, cut or learned the data otherwise, so its runs cannot be pooled or compared with "+
			"newer ones; train them again with reproduce --redo %s, or leave the table as it was", strings.Join(refused, " --redo "))
	}
	if outdated = distinct(outdated); outdated != nil {
		notes = append(notes, "The examples have changed: an earlier build read or cut the data of "+strings.Join(outdated, ", ")+
			" otherwise, and the figures are of those runs as they were.")
	}
	return notes, nil
}

func distinct(rows []string) []string { return slices.Compact(slices.Sorted(slices.Values(rows))) }

// followsOlderRules finds the keys whose meaning has changed since those releases: the preference for round answers,
// how a number is shown to the model, and the longest warm-up.
func (o origin) followsOlderRules() bool {
	c, steps := o.Config, 0
	if epochs, _ := folder.ReadLines[checkpoint.Epoch](o.Run.Path(folder.Metrics)); len(epochs) > 0 {
		steps = epochs[0].Step * c.Train.Epochs
	}
	return c.Search.PreferRound > 1 || c.Preprocess.NumberTraits || 3*c.Train.WarmupSteps > steps ||
		c.Encoder.IsPretrained() && c.Encoder.Pretrained.Numbers == "digits"
}

// A loader reads each split once for today's rules, and once for each earlier reading.
type loader map[dataset.Config]loaded

type loaded struct {
	digest  string
	changed bool // from what the run had, or in what a new vocabulary admits
	heldOut []dataset.Problem
	err     error
}

func (l loader) load(data dataset.Config, load func(dataset.Config) (*dataset.Splits, error)) loaded {
	if _, known := l[data]; !known {
		if splits, err := load(data); err != nil {
			l[data] = loaded{err: err}
		} else {
			l[data] = loaded{splits.Cut().Digest, splits.Changed || leavesOutUnread(splits, data), slices.Concat(splits.Valid, splits.Test), nil}
		}
	}
	return l[data]
}

// leavesOutUnread reports whether a new run would lose a text such as "8:30", which the releases took as it stands.
func leavesOutUnread(s *dataset.Splits, data dataset.Config) bool {
	unread := slices.DeleteFunc(slices.Concat(s.Train, s.Valid, s.Test), func(p dataset.Problem) bool { return p.Fault != nil || p.Unread() == nil })
	return len(unread) > 0 &&
		slices.ContainsFunc(dataset.BuildVocabulary(s.Train, data).Reread(unread), func(p dataset.Problem) bool { return p.Fault != nil })
}

func (l loader) originOf(e Entry) origin {
	o, data := origin{Entry: e}, e.Config.Data
	if !e.Run.hasBegun() {
		if !data.IsPublishedSplit() {
			o.digest = l.load(data, dataset.Load).digest
		}
		return o
	}
	header := e.Run.header(e.Config)
	if o.released = header.Cut.Digest == ""; data.IsPublishedSplit() {
		return o
	}
	today := l.load(data, dataset.Load)
	if today.err != nil {
		if o.released {
			o.doubt = today.err
		}
		return o
	}
	if o.digest = header.Cut.Digest; o.released {
		data.Reading = max(header.Config.Data.Reading, 1)
		had := l.load(data, header.Splits)
		outcomes, _ := folder.ReadLines[trainer.Outcome](e.Run.Path(e.Run.predictions()))
		o.digest, o.outdated = had.digest, had.changed || today.changed || data.HasOwnFiles() && !trainer.ReadAlike(outcomes, had.heldOut)
	}
	o.outdated = o.outdated || o.digest != today.digest
	return o
}
