package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Tune says how many of the combinations of tune.values a row tries.
type Tune struct {
	Draws int `toml:"draws" json:"draws" min:"0" max:"10000"` // 0 means all
	Seed  int `toml:"seed" json:"seed" min:"0"`
}

// An axis is the values to try for one key.
type axis []entry

// Other keys of [data] would change which problems validate.
var tunableData = []string{"data.train_limit", "data.min_word_count", "data.min_constant_count"}

func axesOf(entries []entry) (axes []axis, _ error) {
	for _, e := range entries {
		key := e.Key()
		if key == "" {
			continue
		}
		values, err := e.Each(key)
		switch {
		case err != nil:
			return nil, err
		case len(values) == 0:
			return nil, e.Errorf("%s has no values to try; list some", key)
		case strings.HasPrefix(key, "data.") && !slices.Contains(tunableData, key):
			return nil, e.Errorf("%s changes the problems, so validation cannot choose it; give it a [sweep], or rows of its own", key)
		}
		axes = append(axes, values)
	}
	return axes, nil
}

// choicesOf lists the settings that a row tries. One that is not tuned has a single choice, which sets nothing.
func (d *draft) choicesOf(r *rowDraft) (choices [][]entry) {
	var axes []axis
	for _, a := range slices.Concat(d.axes, r.axes) {
		if r.trains() && !hasKey(d.overrides, a[0].Key()) {
			axes = append(slices.DeleteFunc(axes, func(earlier axis) bool { return earlier[0].Key() == a[0].Key() }), a)
		}
	}
	size := 1
	for _, a := range axes {
		size = min(size*len(a), maxCells+1)
	}
	drawn, random := d.Tune.Draws > 0 && d.Tune.Draws < size, rand.New(rand.NewPCG(uint64(d.Tune.Seed), 0))
	if drawn {
		size = d.Tune.Draws
	}
	for seen := map[string]bool{}; len(choices) < size; {
		choice, rest := make([]entry, len(axes)), len(choices)
		for i, a := range slices.Backward(axes) {
			if choice[i], rest = a[rest%len(a)], rest/len(a); drawn {
				choice[i] = a[random.IntN(len(a))]
			}
		}
		if name := fmt.Sprintf("%q", settingsOf(choice)); !seen[name] {
			choices, seen[name] = append(choices, choice), true
		}
	}
	return choices
}

func settingsOf(entries []entry) (written []string) {
	for _, e := range entries {
		written = append(written, e.Setting())
	}
	return written
}
