package trainer

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"mathtree/dataset"
)

//go:embed card.md.tmpl
var cardSource string

var cardTemplate = template.Must(template.New("card").Funcs(template.FuncMap{
	"percent": func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
	"code": func(text string) string {
		return "`" + strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " ") + "`"
	},
	"base": filepath.Base,
}).Parse(cardSource))

type cardScore struct {
	Part string
	Score
	*Leaks
}

// card is the README of an exported folder. It scores the model afresh, so that its figures are those of the search that is
// exported. It names no path of this machine.
func (s *Solver) card() ([]byte, error) {
	var scores []cardScore
	var unread []string
	for _, part := range []string{"valid", "test"} {
		name := strings.Replace(part, "valid", "validation", 1)
		if !s.first().Config.Data.Has(part) {
			continue
		}
		problems, err := s.Split(part)
		if err != nil {
			unread = append(unread, name)
			continue
		}
		evaluation, err := s.score(context.Background(), problems)
		if err != nil {
			return nil, err
		}
		leaks, _ := s.Leaks(evaluation) // the card leaves out what an old checkpoint cannot tell
		scores = append(scores, cardScore{name, evaluation.Score, leaks})
	}

	language, example := "en", "Mia has 17 apples. She buys 8 more. How many apples does she have now?"
	if v := s.first().Model.Vocabulary; 2*len(v.ChineseCounts) > len(v.Words) {
		language, example = "zh", "小明有17个苹果，又买了8个，他现在一共有多少个苹果？"
	}
	solutions, err := s.Solve(example)
	if err != nil {
		return nil, err
	}
	models := s.forExport()
	var credits []dataset.Receipt
	var data []string
	for _, member := range models.Members {
		named := member.Config.Data
		for _, credit := range named.Credits() {
			if !slices.ContainsFunc(credits, func(r dataset.Receipt) bool { return r.Name == credit.Name }) {
				credits = append(credits, credit)
			}
		}
		files := named.TrainList()
		_, named.Valid = filepath.Split(named.Valid)
		_, named.Test = filepath.Split(named.Test)
		for i := range files {
			files[i] = filepath.Base(files[i])
		}
		named.Train = strings.Join(files, "\n")
		data = append(data, named.String())
	}
	var card strings.Builder
	err = cardTemplate.Execute(&card, map[string]any{
		"Members": models.Members, "Rule": models.Rule, "Data": data, "Credits": credits, "Scores": scores, "Unread": unread,
		"Language": language, "Example": example, "Solution": solutions[0], "Device": map[bool]string{true: "CPU", false: "GPU"}[s.Device() == "cpu"],
	})
	return []byte(card.String()), err
}
