package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mathtree/configs"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/config"
)

type entry = settings.Entry

// A draft is a table's file, sorted out but not yet expanded.
type draft struct {
	Table
	set, smallSet []entry // config keys for every row
	smallGrid     []entry
	sweepValues   *entry
	axes          []axis
	rows          []*rowDraft
	groups        []*groupDraft
}

type rowDraft struct {
	Row
	first, against entry
	recipe         *entry
	set, smallSet  []entry
	axes           []axis

	// The rest is filled as the table expands.
	choices       [][]entry
	recipePath    string
	recipeEntries []entry
	base          config.Config // the recipe, with the table's and the row's keys
	// The config of each variant, before and after the command line has had its say.
	written, overridden []config.Config
}

func (r *rowDraft) trains() bool { return r.recipe != nil }

func (r *rowDraft) isMeasured() bool {
	return r.trains() || r.Ensemble != nil || r.Run != "" || r.Predictions != ""
}

type groupDraft struct {
	Group
	name      string
	first     entry
	published []entry
}

// A reader takes one entry, and readers choose among several by the entry's name.
type (
	reader  func(entry) error
	readers map[string]reader
)

// fill reads the entries that have a reader, and takes any other as a setting of the struct.
func fill(into any, special readers) reader {
	return func(e entry) error {
		if read, found := special[e.Name()]; found {
			return read(e)
		}
		known := slices.Collect(maps.Keys(special))
		for _, key := range settings.Keys(into) {
			name, _, _ := strings.Cut(key, ".")
			known = append(known, name)
		}
		if !slices.Contains(known, e.Name()) {
			return e.Unknown(slices.Compact(slices.Sorted(slices.Values(known))))
		}
		return settings.Apply(into, []entry{e})
	}
}

// inside reads a TOML table, and gives each of its entries to read.
func inside(read reader) reader {
	return func(e entry) error {
		inner, ok, err := e.Inner()
		if !ok {
			return err
		}
		return read(inner)
	}
}

// keysOf collects the keys of a TOML table for later, and checks them now against a struct of type T.
func keysOf[T any](list *[]entry) reader {
	return inside(func(e entry) error {
		*list = append(*list, e)
		return settings.Apply(new(T), []entry{e})
	})
}

func keep(into **entry) reader {
	return func(e entry) error {
		*into = &e
		return nil
	}
}

func percent(into **float64) reader {
	return func(e entry) error {
		value, err := e.Percent()
		*into = &value
		return err
	}
}

func texts(into *[]string) reader {
	return func(e entry) (err error) {
		*into, err = e.Strings()
		return err
	}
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
	d := &draft{}
	d.noteFiles(path, entries)
	if err := settings.Defaults(&d.Table); err != nil {
		return nil, err
	}
	small := readers{"set": keysOf[config.Config](&d.smallSet), "grid": keysOf[Grid](&d.smallGrid)}
	read := fill(&d.Table, readers{
		"notes":  texts(&d.Notes),
		"tests":  texts(&d.Tests),
		"by":     texts(&d.By),
		"tune":   inside(fill(&d.Tune, readers{"values": axesOf(&d.axes)})),
		"set":    keysOf[config.Config](&d.set),
		"small":  inside(fill(&struct{}{}, small)),
		"sweep":  inside(fill(&d.Sweep, readers{"values": keep(&d.sweepValues)})),
		"rows":   inside(d.readRow),
		"groups": inside(d.readGroup),
	})
	for _, e := range entries {
		if isRecipeKey(e.Name()) {
			return nil, e.Errorf("%s belongs to a recipe; in a table, put such keys under [set], or values to try under [tune.values]", e.Name())
		}
		if err := read(e); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *draft) noteFiles(path string, entries []entry) {
	d.Files = append(d.Files, path)
	for _, e := range entries {
		if !slices.Contains(d.Files, e.File()) {
			d.Files = append(d.Files, e.File())
		}
	}
}

func isRecipeKey(name string) bool {
	inTable := func(key string) bool { return strings.HasPrefix(key, name+".") }
	return slices.ContainsFunc(settings.Keys(config.Config{}), inTable)
}

func (d *draft) row(name string) *rowDraft {
	if at := slices.IndexFunc(d.rows, func(r *rowDraft) bool { return r.Name == name }); at >= 0 {
		return d.rows[at]
	}
	return nil
}

func (d *draft) readRow(e entry) error {
	r := d.row(e.Name())
	if r == nil {
		r = &rowDraft{Row: Row{Name: e.Name(), Label: e.Name()}, first: e}
		d.rows = append(d.rows, r)
	}
	return inside(fill(&r.Row, readers{
		"recipe":    keep(&r.recipe),
		"published": percent(&r.Published),
		"set":       keysOf[config.Config](&r.set),
		"small":     inside(fill(&struct{}{}, readers{"set": keysOf[config.Config](&r.smallSet)})),
		"tune":      inside(fill(&struct{}{}, readers{"values": axesOf(&r.axes)})),
		"ensemble": inside(func(e entry) error {
			if r.Ensemble == nil {
				r.Ensemble = &Ensemble{}
				if err := settings.Defaults(r.Ensemble); err != nil {
					return err
				}
			}
			return fill(r.Ensemble, readers{"members": texts(&r.Ensemble.Members)})(e)
		}),
		"against": func(e entry) error {
			r.against = e
			return settings.Apply(&r.Row, []entry{e})
		},
	}))(e)
}

func (d *draft) readGroup(e entry) error {
	at := slices.IndexFunc(d.groups, func(g *groupDraft) bool { return g.name == e.Name() })
	if at < 0 {
		added := &groupDraft{name: e.Name(), first: e}
		if err := settings.Defaults(&added.Group); err != nil {
			return err
		}
		added.Label, added.Published = e.Name(), map[string]float64{}
		at, d.groups = len(d.groups), append(d.groups, added)
	}
	g := d.groups[at]
	return inside(fill(&g.Group, readers{
		"keywords":        texts(&g.Keywords),
		"published_share": percent(&g.PublishedShare),
		"published": inside(func(e entry) (err error) {
			g.published = append(g.published, e)
			g.Published[e.Name()], err = e.Percent()
			return err
		}),
	}))(e)
}
