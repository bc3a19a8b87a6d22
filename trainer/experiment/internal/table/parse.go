package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mathtree/configs"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
)

type entry = settings.Entry

func hasKey(entries []entry, key string) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.Key() == key })
}

// A draft is a table's file, read but not yet expanded. Its tags, with those of the structs inside, are the file's keys.
type draft struct {
	Table
	configKeys
	SmallGrid   settings.Entries           `toml:"small.grid"`
	SweepValues entry                      `toml:"sweep.values"`
	Rows        settings.Named[rowDraft]   `toml:"rows"`
	Sets        settings.Named[setDraft]   `toml:"sets"`
	GroupDrafts settings.Named[groupDraft] `toml:"groups"`

	overrides []entry // of config keys, from the command line
	points    []point
}

// configKeys are what a table gives to every row, or a row to itself.
type configKeys struct {
	Set      settings.Entries `toml:"set"`
	SmallSet settings.Entries `toml:"small.set"`
	Tuned    settings.Entries `toml:"tune.values"`

	axes []axis // of Tuned
}

func (k *configKeys) hasKeys() bool { return len(k.Set)+len(k.SmallSet)+len(k.axes) > 0 }

type rowDraft struct {
	settings.Origin
	Row
	configKeys
	Recipe   string         `toml:"recipe" pattern:"." expect:"a file's name"`
	Cited    float64        `toml:"published" min:"0" max:"100"`
	Joined   Ensemble       `toml:"ensemble"`
	OnlySets settings.Texts `toml:"sets"`

	// The rest is filled as the table expands.
	choices       [][]entry
	recipePath    string
	recipeEntries []entry
	base          config.Config // the recipe, with the table's and the row's keys
	// The config of each variant, before and after the command line has had its say.
	written, overridden []config.Config
}

func (r *rowDraft) trains() bool { return r.Recipe != "" }

func (r *rowDraft) isMeasured() bool {
	return r.trains() || r.Ensemble != nil || r.Run != "" || r.Predictions != ""
}

type groupDraft struct {
	settings.Origin
	Group
	CitedShare float64          `toml:"published_share" min:"0" max:"100"`
	Cited      settings.Entries `toml:"published"`
}

func parse(path string) (*draft, error) {
	path, err := configs.Tables.Find(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the table %w", err)
	}
	entries, err := settings.Read(path)
	if err != nil {
		return nil, err
	}
	recipeKeys := settings.Keys(config.Config{})
	for _, e := range entries {
		if slices.ContainsFunc(recipeKeys, func(key string) bool { return strings.HasPrefix(key, e.Name()+".") }) {
			return nil, e.Errorf("%s belongs to a recipe; in a table, put such keys under [set], or values to try under "+
				"[tune.values]", e.Name())
		}
	}
	d := &draft{}
	if err := settings.Fill(d, entries); err != nil {
		return nil, err
	}
	d.noteFiles(path, entries)
	err = cmp.Or(d.settle(), settings.Apply(&Grid{}, d.SmallGrid))
	for _, r := range d.Rows {
		r.Name, r.Label = r.TableName(), cmp.Or(r.Label, r.TableName())
		r.Published, r.Ensemble = given(r.Find("published"), &r.Cited), given(r.Find("ensemble"), &r.Joined)
		err = cmp.Or(err, r.settle())
	}
	for _, g := range d.GroupDrafts {
		g.Label, g.PublishedShare = cmp.Or(g.Label, g.TableName()), given(g.Find("published_share"), &g.CitedShare)
		g.Published = map[string]float64{}
		err = cmp.Or(err, d.readCited(g.Cited, g.Published, (*rowDraft).isMeasured))
		d.Groups = append(d.Groups, g.Group)
	}
	for _, s := range d.Sets {
		s.published = map[string]float64{}
		err = cmp.Or(err, d.readCited(s.Cited, s.published, func(*rowDraft) bool { return true }))
	}
	return d, err
}

// given is nil for a key that the file lacks.
func given[T any](e *entry, value *T) *T {
	if e == nil {
		return nil
	}
	return value
}

// settle checks the keys, even those that this call will not use, and finds the axes.
func (k *configKeys) settle() (err error) {
	k.axes, err = axesOf(k.Tuned)
	return cmp.Or(settings.Apply(&config.Config{}, slices.Concat(k.Set, k.SmallSet)), err)
}

// readCited takes the published figures of a group or a set, whose keys are the names of rows.
func (d *draft) readCited(cited []entry, into map[string]float64, fits func(*rowDraft) bool) error {
	for _, e := range cited {
		var row rowDraft
		if err := cmp.Or(settings.Apply(&row, []entry{e.As("published")}), d.checkAmong(e, e.Key(), fits)); err != nil {
			return err
		}
		into[e.Key()] = row.Cited
	}
	return nil
}

func (d *draft) noteFiles(path string, entries []entry) {
	d.Files = append(d.Files, path)
	for _, e := range entries {
		if !slices.Contains(d.Files, e.File()) {
			d.Files = append(d.Files, e.File())
		}
	}
}
