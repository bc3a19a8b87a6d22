// Package export writes a model in the forms that run without mathtree: TorchScript, and plain Python made from that.
package export

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/internal/script"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
	"mathtree/trainer/internal/rank"
)

//go:embed *.tmpl
var templates embed.FS

// render joins the templates of those names.
func render(data map[string]any, names ...string) (source string) {
	data["MaxBatchProblems"], data["MaxBatchTokens"] = model.MaxBatchProblems, model.MaxBatchTokens
	for _, name := range names {
		template, err := templates.ReadFile(name + ".tmpl")
		if err != nil {
			panic(err)
		}
		source += script.Render(string(template), data)
	}
	return source
}

// Script has a method solve(tokens) that does what [model.Model.Solve] does. It is empty if a part has no script.
func Script(m *model.Model, search decoder.Search) script.Script {
	return scriptOf(m, search, m.Vocabulary.Unknowns > 0)
}

// scriptOf can solve systems if it is told to, so that any member of an ensemble can judge what another writes.
func scriptOf(m *model.Model, search decoder.Search, systems bool) script.Script {
	parts, lack := m.Scripts()
	if lack != nil {
		return script.Script{}
	}
	parts["text"] = m.Vocabulary.Script()
	var operators []string
	for operator := range expr.And + 1 {
		operators = append(operators, operator.String())
	}
	source := render(map[string]any{
		"Search": search, "Reader": "self", "Members": nil, "Classifies": m.Preprocess.Significance.Enabled,
		"IndexedNumbers": m.WordCount() - len(m.Vocabulary.Words), "Pretrained": m.Pretrained != nil,
		"PlainNumbers": m.PlainNumbers && (len(m.Traits) > 0 || m.Pretrained != nil),
		"Graph":        parts["graph"].Source != "",
		"EncodesAll":   strings.Contains(parts["encoder"].Source, "def encode_all("),
		"SearchesAll":  strings.Contains(parts["decoder"].Source, "def search_all("),
		"Traits":       len(m.Traits) > 0, "FirstTrait": m.WordCount(), "Ranks": preprocess.Ranks,
		"Relations": m.Preprocess.Relations, "Endings": preprocess.Endings, "Rounding": preprocess.Rounding,
		"PrefersRound": search.PreferRound > 1, "Preference": m.Answers.Preference(search.PreferRound),
		"NearlyZero": rank.NearlyZero, "TooLarge": rank.TooLarge, "Ranker": m.HasRanker() && search.PreferRound > 1,
		"RankerSize": rank.RankerSize, "QuestionWords": rank.QuestionWords,
		"Systems": systems, "MaxDegree": expr.MaxDegree, "MaxTerms": 200,
	}, "read", "systems", "traits", "relations", "round", "ranker", "solve", "choose")
	return script.Script{
		Source: source, Parts: parts, Indexes: map[string]string{"word_ids": "words", "trait_ids": "traits"},
		Lists: map[string][]string{
			"words": m.Vocabulary.Words, "traits": m.Traits, "clause_ends": preprocess.ClauseEnds,
			"symbols": m.Vocabulary.Symbols(), "operators": operators, "unknowns": expr.UnknownNames[:],
		},
	}
}

// A Member is a model of an ensemble.
type Member struct {
	Model  *model.Model
	Config config.Config
}

// MemberName is the submodule of an ensemble's member, counted from 0.
func MemberName(member int) string { return fmt.Sprint("member", member+1) }

// Ensemble is [Script] for several models. If one has no script, the whole has no solve of its own.
func Ensemble(members []Member, rule rank.Rule) script.Script {
	whole := script.Script{Parts: map[string]script.Script{}}
	var described []map[string]any
	models, rounder, preferRound, runs := 0, "", 1.0, true
	systems := slices.ContainsFunc(members, func(m Member) bool { return m.Model.Vocabulary.Unknowns > 0 })
	for i, member := range members {
		name, search, learns := MemberName(i), member.Config.Search, member.Config.Learns()
		own := scriptOf(member.Model, search, systems)
		whole.Parts[name], runs = own, runs && own.Source != ""
		described = append(described, map[string]any{"Name": name, "Search": search, "Learns": learns})
		if learns {
			models++
		}
		if search.PreferRound > preferRound {
			rounder, preferRound = name, search.PreferRound
		}
	}
	if runs {
		whole.Source = render(map[string]any{
			"Search": decoder.Search{}, "Reader": "self." + MemberName(0), "Members": described, "Models": models,
			"Rounder": rounder, "Sums": rule.Name == rank.Sum, "Threshold": rule.Threshold, "SameValue": rank.SameValue,
			"Systems": systems,
		}, "ensemble", "choose")
	}
	return whole
}
