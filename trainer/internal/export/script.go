// Package export writes a model in the forms that run without mathtree.
package export

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/preprocess"
	"mathtree/trainer/internal/rank"
)

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"maxBatchProblems": func() int { return model.MaxBatchProblems },
	"maxBatchTokens":   func() int { return model.MaxBatchTokens },
}).ParseFS(sources, "*.tmpl"))

const isString = `
# TorchScript gets a string as the list of its characters, and so takes any such list for a string.
def is_string(self, tokens: List[str]) -> bool:
    return all([len(self.text.characters(token)) == 1 for token in tokens])
`

const isStringInPython = `
def is_string(self, tokens: List[str]) -> bool:
    return isinstance(tokens, str)
`

// Script is the model as a TorchScript module whose solve(tokens) does what [model.Model.Solve] does. If a part has no
// script, the module holds only the weights.
func Script(m *model.Model, search decoder.Search) (cgo.Script, error) {
	script, lack := m.Script()
	if lack != nil {
		return script, nil
	}
	var solve strings.Builder
	err := templates.ExecuteTemplate(&solve, "solve.tmpl", map[string]any{
		"Search": search, "Reader": "self", "IsString": isString, "Classifies": m.Preprocess.Significance.Enabled, "IndexedNumbers": m.WordCount() - len(m.Vocabulary.Words),
		"Pretrained": m.Pretrained != nil, "Graph": defines(script, "graph", "run"),
		"EncodesAll": defines(script, "encoder", "encode_all"), "SearchesAll": defines(script, "decoder", "search_all"),
		"Traits": len(m.Traits) > 0, "FirstTrait": m.WordCount(), "Ranks": preprocess.Ranks, "Rounding": preprocess.Rounding,
		"Relations": m.Preprocess.Relations, "Endings": preprocess.Endings,
		"PlainNumbers": m.PlainNumbers && (len(m.Traits) > 0 || m.Pretrained != nil), "Preference": m.Answers.Preference(search.PreferRound),
		"PrefersRound": search.PreferRound > 1, "NearlyZero": rank.NearlyZero, "TooLarge": rank.TooLarge, "Operators": expr.OperatorCount,
		"Ranker": m.HasRanker() && search.PreferRound > 1, "RankerSize": rank.RankerSize, "QuestionWords": rank.QuestionWords,
	})
	var symbols []string
	for operator := range expr.Operator(expr.OperatorCount) {
		symbols = append(symbols, operator.String())
	}
	script.Lists["words"], script.Indexes["word_ids"] = m.Vocabulary.Words, "words"
	script.Lists["traits"], script.Indexes["trait_ids"] = m.Traits, "traits"
	if m.Preprocess.Relations {
		script.Lists["clause_ends"] = preprocess.ClauseEnds
	}
	script.Lists["symbols"] = slices.Concat(symbols, m.Vocabulary.Constants)
	addText(&script, m.Vocabulary)
	script.Define("", solve.String())
	return script, err
}

func defines(script cgo.Script, module, method string) bool {
	return slices.ContainsFunc(script.Methods, func(m cgo.Methods) bool {
		return m.Module == module && strings.Contains(m.Source, "def "+method+"(")
	})
}

// addText adds the submodule that reads raw text.
func addText(script *cgo.Script, vocabulary *dataset.Vocabulary) {
	source, lists, integers := vocabulary.Script()
	text := cgo.Script{Lists: lists, Integers: integers, Indexes: map[string]string{}}
	for name := range lists {
		if table, isKeys := strings.CutSuffix(name, "_keys"); isKeys {
			text.Indexes[table+"_ids"] = name
		}
	}
	text.Define("", source)
	script.Nest("text", text)
}
