package table

import (
	"slices"

	"mathtree/internal/settings"
)

// An Ensemble is a row that joins the runs of other rows, and so has no cells. Of one row, it joins the seeds.
type Ensemble struct {
	Members   settings.Texts `toml:"members" json:"members"`
	Rule      string         `toml:"rule" json:"rule" default:"sum" oneof:"sum,likeliest"`
	Threshold float64        `toml:"threshold" json:"threshold" default:"-1" min:"-1" max:"1"` // below 0, it is chosen on validation data
}

func (d *draft) checkMembers(r *rowDraft) error {
	members := r.Ensemble.Members
	if len(members) == 0 {
		return r.Errorf(`the row %s needs ensemble.members = ["A ROW", "ANOTHER"]`, r.Name)
	}
	for i, name := range members {
		if slices.Contains(members[:i], name) {
			return r.Errorf("the row %s names %s twice among its members", r.Name, name)
		}
		if err := d.checkAmong(r, name, (*rowDraft).trains); err != nil {
			return err
		}
	}
	return nil
}

// checkEnsemble says before hours of training what would keep the runs from being joined. It takes the variants of one
// point of the sweep.
func checkEnsemble(r *rowDraft, variants []Variant) error {
	if r.Ensemble == nil {
		return nil
	}
	var first Variant
	kinds, validated := map[bool]bool{}, true
	for _, member := range variants {
		if !slices.Contains(r.Ensemble.Members, member.Name) {
			continue
		} else if first.Cells == nil {
			first = member
		}
		c, shared := member.Cells[0].Config, first.Cells[0].Config.Data
		if c.Data.String() != shared.String() {
			return r.Errorf("the members of %s must share their problems, but %s has %s and %s has %s", r.Name, first.Name, shared, member.Name, c.Data)
		}
		kinds[c.Learns()], validated = true, validated && c.Data.Has("valid")
	}
	switch hybrid, given := len(kinds) == 2, r.Ensemble.Threshold >= 0; {
	case given && !hybrid:
		return r.Errorf("the threshold of %s has no effect unless its members are a retrieval model and a trained one; remove it", r.Name)
	case hybrid && !given && !validated:
		return r.Errorf("the row %s chooses its threshold on validation data; give each member data.holdout, or set ensemble.threshold", r.Name)
	}
	return nil
}
