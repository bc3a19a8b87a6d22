package table

import (
	"cmp"
	"fmt"
	"slices"

	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
)

// checkNew refuses a key that can affect none of the runs that it is meant for. A row's keys, the sweep's and the tuned
// ones are meant for each row. Those of [set] and of the command line need only serve one.
func (d *draft) checkNew(overrides []string) error {
	var all, overridden []config.Config
	for _, r := range d.Rows {
		if !r.trains() {
			continue
		}
		for _, c := range r.overridden {
			if err := c.CheckNew(r.recipePath, r.recipeEntries); err != nil {
				return r.Errorf("the row %s: %w", r.Name, err)
			}
		}
		// A table is not at fault for a key that only an override has made idle.
		own := slices.Concat(r.overridden, r.written)
		points, _ := d.sweepPoints() // as expand has
		for _, e := range slices.Concat(r.Set, r.choices[0], points[0]) {
			if when := idleIn(own, e.Key()); when != "" {
				return e.Errorf("in the row %s, %s has no effect %s; remove it, or give it only to rows that use it", r.Name, e.Key(), when)
			}
		}
		all, overridden = append(all, own...), append(overridden, r.overridden...)
	}
	for _, e := range d.Set {
		// A file that the table extends serves other tables too.
		if when := idleIn(all, e.Key()); when != "" && e.File() == d.Files[0] {
			return e.Errorf("no row uses %s, which has no effect %s; remove it", e.Key(), when)
		}
	}
	for _, override := range overrides {
		key := settings.KeyOf(override)
		if when := idleIn(overridden, key); when != "" {
			return fmt.Errorf("--set %s: no row uses %s, which has no effect %s; remove it", override, key, when)
		}
	}
	return nil
}

// idleIn is [config.Config.Idle] of the first config, unless the key can affect any.
func idleIn(configs []config.Config, key string) (when string) {
	for _, c := range configs {
		own := c.Idle(key)
		if own == "" {
			return ""
		}
		when = cmp.Or(when, own)
	}
	return when
}
