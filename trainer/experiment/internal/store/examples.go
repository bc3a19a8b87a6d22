package store

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rundir"
)

// Splits loads the parts that a run has, once it has begun.
func (r Run) Splits(c config.Config) (*dataset.Splits, error) {
	return r.header(c).Splits(c.Data, r.Dir)
}

// header is that of a checkpoint, or if both are gone, what meta.json has of it.
func (r Run) header(c config.Config) checkpoint.Header {
	for _, name := range []string{rundir.Best, rundir.Last} {
		if saved, err := checkpoint.Open(r.Path(name)); err == nil {
			saved.Close()
			return saved.Members[0].Header
		}
	}
	p, _ := rundir.ReadProvenance(r.Dir) // Inspect tells of damage
	return checkpoint.Header{Config: c, Data: p.Hashes, Cut: dataset.Cut{Digest: p.Examples}}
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

// CheckExamples refuses runs whose examples, parts or warm-up are no longer today's, beside newer runs that have
// today's. All others count, and the notes say what they are.
func CheckExamples(entries []Entry) (notes []string, _ error) {
	loads := memo[reading, examples]{}
	var origins []origin
	for _, e := range entries {
		origins = append(origins, originOf(e, loads))
	}
	var outdated, older, refused []string
	for _, o := range origins {
		besideNewer := func(same func(origin) bool) bool {
			return slices.ContainsFunc(origins, func(other origin) bool { return !other.released && !other.outdated && same(other) })
		}
		sameData := func(other origin) bool { return other.Config.Data.MainName() == o.Config.Data.MainName() }
		readOtherwise := func(other origin) bool { return other.Config.Data == o.Config.Data && other.digest != o.digest }
		warmsUp := func(other origin) bool { return sameData(other) && other.Config.Train.WarmupSteps > 0 }
		switch {
		case o.doubt != nil && besideNewer(sameData):
			return nil, fmt.Errorf("cannot tell whether the runs of %s have the same examples as the newer ones: %w", o.Row, o.doubt)
		case o.outdated && (besideNewer(sameData) || slices.ContainsFunc(origins, readOtherwise)),
			o.warmedUpTooLong() && besideNewer(warmsUp):
			refused = append(refused, o.Row)
		case o.outdated:
			outdated = append(outdated, o.Row)
		case o.followsOlderRules() && besideNewer(sameData):
			older = append(older, o.Row)
		}
	}
	if refused = distinct(refused); refused != nil {
		return nil, settings.Wrongf("an earlier build read or cut the data otherwise, or warmed up for longer, "+
			"so its runs cannot be pooled or compared with newer ones; train them again with reproduce --redo %s, "+
			"or finish the table with that build", strings.Join(refused, " --redo "))
	}
	if outdated = distinct(outdated); outdated != nil {
		notes = append(notes, "The examples have changed: an earlier build read or cut the data of "+strings.Join(outdated, ", ")+
			" otherwise, and the figures are of those runs as they were.")
	}
	if older = distinct(older); older != nil {
		notes = append(notes, "An earlier release trained runs of "+strings.Join(older, ", ")+", on the same examples. "+
			"Unlike newer runs, they follow its rules for round answers and for numbers such as 12.0.")
	}
	return notes, nil
}

func distinct(rows []string) []string { return slices.Compact(slices.Sorted(slices.Values(rows))) }

// warmedUpTooLong finds a released run whose warm-up a new one would cut short.
func (o origin) warmedUpTooLong() bool {
	if !o.released {
		return false
	}
	epochs, _ := rundir.ReadLines[checkpoint.Epoch](o.Run.Path(rundir.Metrics))
	return len(epochs) > 0 && o.Config.Train.WarmupSteps > model.LongestWarmup(epochs[0].Step*o.Config.Train.Epochs)
}

// followsOlderRules finds a released run that prefers round answers, or sees how a number is spelled.
func (o origin) followsOlderRules() bool {
	c := o.Config
	seesSpelling := c.Preprocess.NumberTraits || c.Encoder.IsPretrained() && c.Encoder.Pretrained.Numbers == "digits"
	return o.released && (c.Search.PreferRound > 1 || seesSpelling)
}

// A reading is a way to load data: today's, or that of a kind of released run.
type reading struct {
	data             dataset.Config
	released, scored bool // a run's predictions tell more of how it read
}

type examples struct {
	digest  string
	changed bool // from what the run had, or in what a new vocabulary admits
}

func originOf(e Entry, loads memo[reading, examples]) origin {
	header, data := e.Run.header(e.Config), e.Config.Data
	o := origin{Entry: e, released: e.Run.hasBegun() && header.IsReleased()}
	if data.IsPublishedSplit() {
		return o
	}
	load := func(as reading) (_ examples, err error) {
		var splits *dataset.Splits
		if as.released {
			splits, err = header.Splits(as.data, e.Run.Dir)
		} else {
			splits, err = dataset.Load(as.data)
		}
		if err != nil {
			return examples{}, err
		}
		return examples{splits.Cut().Digest, splits.Changed || leavesOutUnread(splits, as.data)}, nil
	}
	switch today, err := loads.get(reading{data: data}, load); {
	case err != nil && o.released:
		o.doubt = err
	case err != nil || !e.Run.hasBegun():
		o.digest = today.digest
	case o.released:
		data.Reading = max(header.Config.Data.Reading, 1)
		had, _ := loads.get(reading{data, true, e.Run.has(rundir.Result)}, load) // lost parts have no digest
		o.digest, o.outdated = had.digest, had.changed || today.changed || had.digest != today.digest
	default:
		o.digest, o.outdated = header.Cut.Digest, header.Cut.Digest != today.digest
	}
	return o
}

// leavesOutUnread reports whether a new run would lose a text such as "8:30", which the releases took as it stands.
func leavesOutUnread(s *dataset.Splits, data dataset.Config) bool {
	isBad := func(p dataset.Problem) bool { return p.Fault != nil }
	isSettled := func(p dataset.Problem) bool { return isBad(p) || !p.HasUnread() }
	unread := slices.DeleteFunc(slices.Concat(s.Train, s.Valid, s.Test), isSettled)
	return len(unread) > 0 && slices.ContainsFunc(dataset.BuildVocabulary(s.Train, data).Reread(unread), isBad)
}
