package export

import (
	"fmt"
	"strings"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rank"
)

// A Member is a model of an ensemble, or the only one.
type Member struct {
	Model  *model.Model
	Config config.Config
}

// MemberName is the submodule of an ensemble's member, counted from 0.
func MemberName(member int) string { return fmt.Sprint("member", member+1) }

// Ensemble is [Script] for several models. If one has no script, the module has no solve of its own.
func Ensemble(members []Member, rule rank.Rule) (cgo.Script, error) {
	var script cgo.Script
	var described []map[string]any
	models, rounder, preferRound, runs := 0, "", 1.0, true
	for i, member := range members {
		name, search, learns := MemberName(i), member.Config.Search, member.Config.Learns()
		own, err := Script(member.Model, search)
		if err != nil {
			return script, err
		}
		script.Nest(name, own)
		described, runs = append(described, map[string]any{"Name": name, "Search": search, "Learns": learns}), runs && own.Methods != nil
		if learns {
			models++
		}
		if search.PreferRound > preferRound {
			rounder, preferRound = name, search.PreferRound
		}
	}
	if !runs {
		return script, nil
	}
	var source strings.Builder
	err := templates.ExecuteTemplate(&source, "ensemble.tmpl", map[string]any{
		"Members": described, "Models": models, "Rounder": rounder, "Search": decoder.Search{}, "Reader": "self." + MemberName(0),
		"Sums": rule.Name == rank.Sum, "Threshold": rule.Threshold, "SameValue": rank.SameValue,
	})
	script.Define("", source.String())
	return script, err
}
