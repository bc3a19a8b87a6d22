package table

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/configs"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
)

// maxCells keeps a slip in a grid from filling the memory.
const maxCells = 10_000

// Load reads a table, at its small budget if asked. An override is of a config key, or of one in [grid], [tune] or [slurm].
func Load(path string, small bool, overrides []string) (Table, error) {
	d, err := parse(path)
	if err != nil {
		return Table{}, err
	}
	if err := d.check(path); err != nil {
		return Table{}, err
	}
	d.Title = cmp.Or(d.Title, strings.TrimSuffix(filepath.Base(path), ".toml"))
	d.Sweep.Label = cmp.Or(d.Sweep.Label, d.Sweep.Key)
	if small {
		if err := d.shrink(path); err != nil {
			return Table{}, err
		}
	}
	configOverrides, err := d.override(overrides)
	if err != nil {
		return Table{}, err
	}
	if err := d.expand(configOverrides); err != nil {
		return Table{}, err
	}
	d.Refusal = d.checkNew(configOverrides)
	return d.Table, nil
}

// shrink takes the small budget, and notes what it changes.
func (d *draft) shrink(path string) error {
	d.Small, d.Set = true, slices.Concat(d.Set, d.SmallSet)
	d.noteBudget("", d.SmallSet)
	d.noteBudget("grid.", d.SmallGrid)
	for _, r := range d.Rows {
		r.Set = slices.Concat(r.Set, r.SmallSet)
		d.noteBudget("for "+r.Label+", ", r.SmallSet)
	}
	if len(d.Budget) == 0 {
		return fmt.Errorf("%s: there is no small budget; put its keys under [small.set], or leave out --small", path)
	}
	return settings.Apply(&d.Grid, d.SmallGrid)
}

func (d *draft) noteBudget(prefix string, entries []entry) {
	for _, e := range entries {
		if key := e.Key(); key != "" {
			beaten := func(earlier string) bool { return strings.HasPrefix(earlier, prefix+key+" =") }
			d.Budget = append(slices.DeleteFunc(d.Budget, beaten), prefix+e.Setting())
		}
	}
}

// override applies the overrides of the table's own keys, and returns the others.
func (d *draft) override(overrides []string) (others []string, _ error) {
	for _, override := range overrides {
		key := settings.KeyOf(override)
		section, _, _ := strings.Cut(key, ".")
		if section != "grid" && section != "slurm" && section != "tune" {
			others = append(others, override)
		} else if err := settings.Override(&d.Table, []string{override}); err != nil {
			return nil, err
		}
		if section != "slurm" && !slices.Contains(config.MachineKeys, key) {
			d.Overrides = append(d.Overrides, override)
			d.Budget = slices.DeleteFunc(d.Budget, func(s string) bool { return strings.HasPrefix(s, key+" = ") })
		}
	}
	// The scratch struct has both kinds of key, so that a slip in either gets a suggestion.
	var scratch struct {
		config.Config
		Grid Grid `toml:"grid"`
	}
	return others, settings.Override(&scratch, others)
}

func (d *draft) expand(overrides []string) error {
	points, err := d.sweepPoints()
	if err != nil {
		return err
	}
	least := 0 // so that a large table is refused before any config is made
	for _, r := range d.Rows {
		r.choices = d.choicesOf(r, overrides)
		runs := 1
		if r.trains() {
			runs = len(r.choices) * d.Grid.Seeds
		}
		if least += runs * len(points); least > maxCells {
			return tooLarge(r)
		}
	}
	cells := 0
	for _, point := range points {
		for _, r := range d.Rows {
			for _, choice := range r.choices {
				variant := Variant{Row: r.Row, Choice: settingsOf(choice)}
				if point != nil {
					variant.Value = fmt.Sprint(point[0].Value())
				}
				if r.trains() {
					if variant.Cells, err = d.cellsOf(r, slices.Concat(choice, point), overrides); err != nil {
						return err
					}
				}
				if len(choice) > 0 && !variant.Cells[0].Config.Data.Has("valid") {
					return r.Errorf("the row %s is tuned on a validation part, which %s lacks; set data.holdout, as to 0.1", r.Name, variant.Cells[0].Config.Data)
				}
				if cells += len(variant.Cells); cells > maxCells {
					return tooLarge(r)
				}
				d.Variants = append(d.Variants, variant)
			}
		}
	}
	for _, v := range d.Variants {
		if v.Ensemble != nil {
			r := d.Rows[slices.IndexFunc(d.Rows, func(r *rowDraft) bool { return r.Name == v.Name })]
			if err := d.checkEnsemble(r, v.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func tooLarge(r *rowDraft) error {
	return r.Errorf("by here the table has over %d runs; split it, or lower grid.seeds or tune.draws", maxCells)
}

// sweepPoints gives what each point of the sweep sets. Without a sweep there is one point, which sets nothing.
func (d *draft) sweepPoints() (points [][]entry, _ error) {
	if d.SweepValues.Value() == nil {
		return [][]entry{nil}, nil
	}
	values, err := d.SweepValues.Each(d.Sweep.Key)
	if err == nil && len(values) == 0 {
		err = d.SweepValues.Errorf("the sweep has no values; list some")
	}
	return slices.Collect(slices.Chunk(values, 1)), err
}

func (d *draft) cellsOf(r *rowDraft, point []entry, overrides []string) (cells []Cell, _ error) {
	c, err := d.configOf(r, point, overrides)
	if err != nil {
		return nil, err
	}
	folds := max(1, c.Data.FoldCount()-c.Data.Fold)
	if d.Grid.Folds > 0 {
		folds = min(folds, d.Grid.Folds)
	}
	for seed := range d.Grid.Seeds {
		for fold := 0; fold < folds && len(cells) <= maxCells; fold++ {
			cell := Cell{Config: Config{c}}
			cell.Config.Train.Seed += seed
			cell.Config.Data.Fold += fold
			cells = append(cells, cell)
		}
	}
	return cells, nil
}

// readRecipe reads a row's once, however many variants it has.
func (d *draft) readRecipe(r *rowDraft) (err error) {
	if r.recipePath != "" {
		return nil
	}
	at := r.Find("recipe")
	r.recipePath = configs.Beside(at.File(), r.Recipe)
	if r.recipeEntries, err = settings.Read(r.recipePath); errors.Is(err, fs.ErrNotExist) {
		return at.Errorf("%w; a relative path starts at this file's folder", err)
	} else if err != nil {
		return err
	}
	d.noteFiles(r.recipePath, r.recipeEntries)
	return settings.Fill(&r.base, slices.Concat(r.recipeEntries, d.Set, r.Set), nil)
}

func (d *draft) configOf(r *rowDraft, point []entry, overrides []string) (c config.Config, _ error) {
	if err := d.readRecipe(r); err != nil {
		return c, err
	}
	c = r.base
	if err := settings.Apply(&c, point); err != nil {
		return c, err
	}
	r.written = append(r.written, c)
	if err := settings.Override(&c, overrides); err != nil {
		return c, err
	}
	r.overridden = append(r.overridden, c)
	if err := c.Settle(); err != nil {
		return c, r.Errorf("the row %s: %w", r.Name, err)
	}
	if !c.Data.Has(d.Part) {
		return c, r.Errorf("the row %s has no %s part to score in %s; change the split, or the table's part",
			r.Name, d.Part, c.Data)
	}
	return c, nil
}
