package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"mathtree/internal/settings"
)

// Tune says how many of the combinations of tune.values a row tries.
type Tune struct {
	Draws int `toml:"draws" json:"draws" min:"0" max:"10000"` // 0 means all
	Seed  int `toml:"seed" json:"seed" min:"0"`
}

// An axis is the values to try for one key.
type axis struct {
	key    string
	values []entry
}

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
		axes = append(axes, axis{key, values})
	}
	return axes, nil
}

// choicesOf lists the settings that a row tries. One that is not tuned has a single choice, which sets nothing.
func (d *draft) choicesOf(r *rowDraft, overrides []string) (choices [][]entry) {
	axes, size := slices.Concat(d.axes, r.axes), 1
	for i := len(axes) - 1; i >= 0; i-- {
		overridden := slices.ContainsFunc(overrides, func(o string) bool { return settings.KeyOf(o) == axes[i].key })
		if overridden || !r.trains() || slices.ContainsFunc(axes[i+1:], func(later axis) bool { return later.key == axes[i].key }) {
			axes = slices.Delete(axes, i, i+1)
		} else {
			size = min(size*len(axes[i].values), maxCells+1)
		}
	}
	drawn, random := d.Tune.Draws > 0 && d.Tune.Draws < size, rand.New(rand.NewPCG(uint64(d.Tune.Seed), 0))
	if drawn {
		size = d.Tune.Draws
	}
	for seen := map[string]bool{}; len(choices) < size; {
		choice, rest := make([]entry, len(axes)), len(choices)
		for i, a := range slices.Backward(axes) {
			if choice[i], rest = a.values[rest%len(a.values)], rest/len(a.values); drawn {
				choice[i] = a.values[random.IntN(len(a.values))]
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
