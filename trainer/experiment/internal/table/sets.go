package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
)

// A point is what every row is repeated at: a value of the sweep, or a data set. A plain table has one, which is empty.
type point struct {
	value string
	keys  []entry
	set   *setDraft
}

type setDraft struct {
	settings.Origin
	Label string           `toml:"label"`
	Set   settings.Entries `toml:"set"`
	Cited settings.Entries `toml:"published"`

	published map[string]float64 // by the name of a row
}

func (d *draft) findPoints() error {
	for _, s := range d.Sets {
		keys := s.Set
		if !hasKey(keys, "data.name") && !hasKey(keys, "data.train") && dataset.IsSet(s.TableName()) {
			keys = slices.Concat(settings.Overrides([]string{"data.name=" + s.TableName()}), keys)
		} else if len(keys) == 0 {
			return s.Errorf(`%s is no named set; say what it is, as with set.data.train = "FILE"`, s.TableName())
		}
		label := cmp.Or(s.Label, s.TableName())
		if slices.ContainsFunc(d.points, func(p point) bool { return p.value == label }) {
			return s.Errorf("two sets have the label %q; change one", label)
		} else if err := settings.Apply(&config.Config{}, keys); err != nil {
			return err
		}
		d.points = append(d.points, point{label, keys, s})
	}
	if d.Sweep.Key == "" && d.Sets == nil {
		d.points = []point{{}}
	}
	if d.Sweep.Key == "" {
		return nil
	}
	values, err := d.SweepValues.Each(d.Sweep.Key)
	for _, e := range values {
		d.points = append(d.points, point{value: fmt.Sprint(e.Value()), keys: []entry{e}})
	}
	if err == nil && values == nil {
		return d.SweepValues.Errorf("the sweep has no values; list some")
	}
	return err
}

// at gives the row as it is at a point, and whether it is there at all.
func (r *rowDraft) at(p point) (_ Variant, present bool) {
	v := Variant{Row: r.Row, Value: p.value}
	if p.set == nil {
		return v, true
	}
	name := p.set.TableName()
	v.Set, v.Run, v.Predictions = p.value, strings.ReplaceAll(v.Run, "{set}", name), strings.ReplaceAll(v.Predictions, "{set}", name)
	figure, cited := p.set.published[r.Name]
	if cited {
		v.Published = &figure
	}
	if r.OnlySets != nil && !slices.Contains(r.OnlySets, name) {
		v.Run, v.Predictions, v.Against = "", "", ""
		return v, cited
	}
	return v, cited || r.isMeasured()
}

// checkSets sees that a row's figures can each be told to a set.
func (d *draft) checkSets(r *rowDraft) error {
	for _, name := range r.OnlySets {
		if !slices.ContainsFunc(d.Sets, func(s *setDraft) bool { return s.TableName() == name }) || r.Run+r.Predictions == "" {
			return r.Errorf("in the row %s, sets must name some of the table's [sets.NAME], and is only for a run or predictions", r.Name)
		}
	}
	switch path := r.Run + r.Predictions; {
	case d.Sets == nil:
	case r.Published != nil:
		return r.Errorf("give the figure of %s under its set, as published.%[1]s", r.Name)
	case path != "" && !strings.Contains(path, "{set}") && len(d.Sets) > 1 && len(r.OnlySets) != 1:
		return r.Errorf(`%s cannot serve every set; write {set} in its name, or give the row sets = ["NAME"]`, path)
	}
	return nil
}

// checkData refuses a key that would leave a column with other problems than its heading says.
func (r *rowDraft) checkData(p point) error {
	files := map[string]string{"data.train": r.base.Data.Train, "data.test": r.base.Data.Test}
	for _, key := range []string{"data.name", "data.train", "data.test"} {
		setTwice := hasKey(p.keys, key) && hasKey(r.Set, key)
		hidesTheSet := hasKey(p.keys, "data.name") && !hasKey(p.keys, key) && files[key] != ""
		if p.set != nil && (setTwice || hidesTheSet) {
			return r.Errorf("the row %s or its recipe has its own %s, which clashes with the set %s; remove it", r.Name, key, p.value)
		}
	}
	return nil
}
