package table

import (
	"fmt"
	"slices"
	"strings"
)

// check finds the mistakes that no single entry shows.
func (d *draft) check(path string) error {
	switch {
	case !slices.ContainsFunc(d.rows, (*rowDraft).trains):
		return fmt.Errorf(`%s: there is nothing to train; add a [rows.NAME] with recipe = "FILE"`, path)
	case (d.Sweep.Key == "") != (d.sweepValues == nil):
		return fmt.Errorf("%s: [sweep] needs both a key and its values", path)
	case d.Cases > 0 && !slices.ContainsFunc(d.rows, func(r *rowDraft) bool { return r.Against != "" }):
		return fmt.Errorf(`%s: cases compare two rows; give one of them against = "THE OTHER"`, path)
	}
	for _, r := range d.rows {
		if err := d.checkRow(r); err != nil {
			return err
		}
	}
	for _, g := range d.groups {
		if g.MaxOperators >= 0 && g.MaxOperators < g.MinOperators {
			return g.first.Errorf("the group %s holds nothing; raise its max_operators to its min_operators", g.name)
		}
		for _, e := range g.published {
			if err := d.checkAmong(e, e.Name(), (*rowDraft).isMeasured); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) checkRow(r *rowDraft) error {
	if r.Ensemble != nil {
		if err := d.checkMembers(r); err != nil {
			return err
		}
	}
	switch {
	case !r.isMeasured() && (r.Published == nil || r.Against != "" || len(r.set)+len(r.smallSet) > 0):
		return r.first.Errorf(`the row %s needs recipe = "FILE", unless it only gives a published figure`, r.Name)
	case r.Published != nil && d.sweepValues != nil:
		return r.first.Errorf("one published figure cannot stand for the whole sweep of %s; remove it", r.Name)
	case r.Against == "":
		return nil
	case r.Against == r.Name:
		return r.against.Errorf("the row %s is set against itself; name another", r.Name)
	}
	return d.checkAmong(r.against, r.Against, (*rowDraft).isMeasured)
}

func (d *draft) checkAmong(at entry, name string, fits func(*rowDraft) bool) error {
	var names []string
	for _, r := range d.rows {
		if fits(r) {
			names = append(names, r.Name)
		}
	}
	if slices.Contains(names, name) {
		return nil
	}
	return at.Errorf("%q is no row that the table trains; those are %s", name, strings.Join(names, ", "))
}
