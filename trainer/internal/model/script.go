package model

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"mathtree/cgo"
	"mathtree/dataset/expr"
	"mathtree/decoder"
)

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.ParseFS(sources, "*.tmpl"))

// Script is the model as a TorchScript module whose solve(tokens) does what [Model.Solve] does.
func (m *Model) Script(search decoder.Search) (cgo.Script, error) {
	var solve strings.Builder
	err := templates.ExecuteTemplate(&solve, "solve.tmpl", map[string]any{
		"Search": search, "Classifies": m.classifier != nil, "IndexedNumbers": m.wordCount() - len(m.Vocabulary.Words),
		"Traits": len(m.Traits) > 0, "FirstTrait": m.wordCount(), "Ranks": ranks, "Rounding": rounding,
		"PrefersRound": search.PreferRound > 1, "NearlyZero": nearlyZero, "TooLarge": tooLarge, "Operators": expr.OperatorCount,
	})
	var symbols []string
	for operator := range expr.Operator(expr.OperatorCount) {
		symbols = append(symbols, operator.String())
	}
	own := m.decoder.Script()
	script := cgo.Script{
		Parameters: m.AllWeights(),
		Lists: map[string][]string{
			"words":   m.Vocabulary.Words,
			"traits":  m.Traits,
			"symbols": slices.Concat(symbols, m.Vocabulary.Constants),
		},
		Integers: map[string][]int{},
		Indexes:  map[string]string{"word_ids": "words", "trait_ids": "traits"},
		Methods:  []cgo.Methods{{Module: "encoder", Source: m.encoder.Script()}, {Module: "decoder", Source: own.Source}},
	}
	for name, values := range own.Integers {
		script.Integers["decoder."+name] = values
	}
	if m.classifier != nil {
		script.Methods = append(script.Methods, m.classifier.Script()...)
	}
	script.Methods = append(script.Methods, cgo.Methods{Source: solve.String()})
	return script, err
}
